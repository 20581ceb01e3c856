"""Disordered gas that the tests of several modules start from."""

import numpy as np

from harness import EVERYTHING, write_ic


def cloud(directory, dimension, count=300, box=0.0):
    """Disordered gas of unequal masses; without a box, it has a free surface all around."""
    rng = np.random.default_rng(dimension)
    used = np.arange(3) < dimension
    path = write_ic(
        directory / "ic.hdf5",
        rng.random((count, 3)) * used,
        box=box,
        Velocities=rng.normal(size=(count, 3)) * used,
        Masses=rng.uniform(0.5, 2, count) / count,
        InternalEnergy=rng.uniform(0.5, 2, count),
    )
    return {"initial_conditions.file": path, "kernel.dim": dimension, **EVERYTHING}
