"""Disordered gas that the tests of several modules start from."""

import numpy as np

from harness import EVERYTHING, write_ic

MIXED_WALLS = {
    "boundaries": ["no_slip", "free_slip_low", "reflecting"],
    "size": 1,
    "restitution": 0.7,
}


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


def stirred_gas(dimension, per_side):
    """A jittered lattice in the unit box, with uneven energies and velocities."""
    random = np.random.default_rng(1)
    sites = np.indices([per_side] * dimension).reshape(dimension, -1).T
    positions, velocities = np.zeros((2, len(sites), 3))
    positions[:, :dimension] = (sites + random.uniform(0.2, 0.8, sites.shape)) / per_side
    velocities[:, :dimension] = random.normal(0, 0.2, sites.shape)
    return positions, velocities, 1 + 20 * np.exp(-30 * (positions**2).sum(axis=1))


def write_gas(directory, dimension, gas):
    positions, velocities, energies = gas
    return write_ic(
        directory / "ic.hdf5",
        positions,
        header={"Dimension": dimension},
        Velocities=velocities,
        InternalEnergy=energies,
        Masses=0.01,
    )
