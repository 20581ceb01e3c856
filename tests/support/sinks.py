"""Sinks and gas for them to take, with G = 1."""

import h5py
import numpy as np

from harness import EVERYTHING, NO_GAS, lattice, run, write_ic

SINK = 5
UNIT_G = {"gravity.constant": 1}
SELF_GRAVITY = {"gravity": {"constant": 1, "self": True, "adaptive_softening": True}}


def isothermal(sound_speed):
    return {"eos": {"type": "isothermal", "sound_speed": sound_speed}}


def sinks(positions, velocities=0.0, masses=1.0, **more):
    """As `others` of write_ic."""
    positions = np.atleast_2d(np.asarray(positions, float))
    return {SINK: {"Coordinates": positions, "Velocities": velocities, "Masses": masses, **more}}


def binary(axis, eccentricity=0.0, masses=(0.5, 0.5)):
    """At its apocenter, around the origin."""
    total = sum(masses)
    speed = np.sqrt(total / axis * (1 - eccentricity) / (1 + eccentricity))
    shares = np.array([-masses[1], masses[0]])[:, None] / total
    return shares * [axis * (1 + eccentricity), 0, 0], shares * [0, speed, 0], np.array(masses)


def ball(per_side, seed=1):
    """A jittered lattice in the unit sphere."""
    jitter = np.random.default_rng(seed).uniform(-0.2, 0.2, (per_side**3, 3)) / per_side
    points = 2 * (lattice(per_side) + jitter) - 1
    return points[np.linalg.norm(points, axis=1) < 1]


def turning(positions, rate):
    return np.cross([0, 0, rate], positions)


def run_with(directory, others, settings, gas=NO_GAS, ranks=1, status=0, **datasets):
    path = write_ic(directory / "ic.hdf5", gas, others=others, **datasets)
    parameters = {"initial_conditions.file": path, "sinks": {}, **UNIT_G, **EVERYTHING, **settings}
    return run(directory, parameters, ranks=ranks, status=status)


def totals(result, index):
    """Mass, momentum, and angular momentum with spins, of all that a snapshot holds."""
    mass, momentum, turn = 0, np.zeros(3), np.zeros(3)
    with h5py.File(result.snapshots[index]) as file:
        for group in (file[name] for name in file if name.startswith("PartType")):
            m, x, v = (group[name][:] for name in ("Masses", "Coordinates", "Velocities"))
            mass, momentum = mass + m.sum(), momentum + m @ v
            turn += m @ np.cross(x, v) + (group["Spin"][:].sum(axis=0) if "Spin" in group else 0)
    return mass, momentum, turn


def two_cores(directory):
    """Two clumps that each form a sink, and then fall together."""
    core = 0.3 * ball(9) * np.linalg.norm(ball(9), axis=1, keepdims=True) ** 0.5
    positions = np.vstack([core - [0.4, 0, 0], 0.9 * core + [0.4, 0, 0]])
    return write_ic(directory / "ic.hdf5", positions, Velocities=turning(positions, 0.15))


TWO_CORES = {
    **SELF_GRAVITY,
    **isothermal(0.35),
    "sinks": {"accretion_radius": 0.06, "creation_density": 150, "merger_radius": 0.15},
    "time.end": 0.9,
}
