"""A blast between two walls, whose shell becomes resistive as it is compressed."""

import h5py
import numpy as np

from case import Case, assert_steps_differ
from harness import lattice, write_ic


def magnetized_blast(directory):
    positions = lattice(9)
    hot = np.linalg.norm(positions - 0.25, axis=1) < 0.15
    energy = np.where(hot, 30, 0.01)
    path = write_ic(directory / "ic.hdf5", positions, box=1.0, InternalEnergy=energy)
    with h5py.File(path, "a") as file:
        file["PartType0/MagneticField"] = 0.05 * np.sin(2 * np.pi * np.roll(positions, 1, axis=1))


def check(result):
    assert_steps_differ(result)
    assert result.snapshot()["Density"].max() > 1.2
    assert result.table("timings")["resistivity_seconds"].sum() > 0


CASES = {
    "magnetized_blast": Case(
        {
            "box.boundaries": ["free_slip", "no_slip", "periodic"],
            "mhd": {
                "permeability": 1,
                "resistivity": [1e-4, 0.1],
                "resistivity_densities": [1.05, 1.2],
            },
            "time.end": 0.12,
        },
        magnetized_blast,
        check,
        quick=True,
        sanitize=["three_ranks"],
        emulate=["emulated"],
    ),
}
