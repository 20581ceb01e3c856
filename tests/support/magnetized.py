"""Gas with a magnetic field, to start a run from."""

import h5py
import numpy as np

from harness import EVERYTHING, write_ic


def grid(per_side, dimension):
    points = (np.indices([per_side] * dimension).reshape(dimension, -1).T + 0.5) / per_side
    return np.pad(points, ((0, 0), (0, 3 - dimension)))


def magnetized(directory, dimension, positions, field, box=1.0, **gas):
    """The settings of a run in code units that starts from these particles."""
    path = write_ic(directory / "ic.hdf5", positions, box=box, **gas)
    with h5py.File(path, "a") as file:
        file["PartType0/MagneticField"] = np.broadcast_to(field, positions.shape).astype(float)
    source = {"initial_conditions.file": path, "kernel.dim": dimension, "mhd.permeability": 1}
    return EVERYTHING | source
