"""Settings of gravity, external fields with their potentials, and bodies in orbit."""

import numpy as np
from scipy.spatial.transform import Rotation

from harness import EVERYTHING, NO_GAS, run, write_ic

SOFTENING = 1e-3
STARS = 4
TILT = Rotation.from_rotvec([0.4, -1.1, 0.7])
G, MASS, RADIUS, CENTER = 2.0, 3.0, 0.7, np.array([1.0, -2.0, 0.5])
POTENTIALS = {
    "point_mass": lambda r: -G * MASS / r,
    "plummer": lambda r: -G * MASS / np.hypot(r, RADIUS),
    "hernquist": lambda r: -G * MASS / (r + RADIUS),
    "nfw": lambda r: -G * MASS * np.log1p(r / RADIUS) / r,
}


def gravity(**settings):
    return {"gravity": {"self": True, "constant": 1, "softening": SOFTENING, **settings}}


def field_of(name):
    radius = {} if name == "point_mass" else {"radius": RADIUS}
    return {"type": name, "mass": MASS, "center": CENTER, **radius}


def pull(name, r):
    """The slope of the potential, by differences."""
    return (POTENTIALS[name](1.0001 * r) - POTENTIALS[name](0.9999 * r)) / (2e-4 * r)


def run_stars(directory, positions, velocities, settings, **options):
    stars = {"Coordinates": positions, "Velocities": velocities}
    path = write_ic(directory / "ic.hdf5", NO_GAS, others={4: stars})
    return run(directory, {"initial_conditions.file": path, **EVERYTHING, **settings}, **options)


def binary(ratio, eccentricity, mass=1.0, axis=1.0):
    """At its apocenter, for G = 1."""
    masses = mass * np.array([1, ratio]) / (1 + ratio)
    shares = np.array([[-masses[1]], [masses[0]]]) / mass
    speed = np.sqrt(mass / axis * (1 - eccentricity) / (1 + eccentricity))
    return {
        "Masses": masses,
        "Coordinates": shares * TILT.apply([axis * (1 + eccentricity), 0, 0]),
        "Velocities": shares * TILT.apply([0, speed, 0]),
    }


def planet_in_disk(directory, count=400):
    rng = np.random.default_rng(2)
    radii, angles = np.sqrt(rng.uniform(0.5, 4, count)), rng.uniform(0, 2 * np.pi, count)
    x, y, z = np.cos(angles), np.sin(angles), 0.05 * rng.normal(size=count)
    path = write_ic(
        directory / "ic.hdf5",
        TILT.apply(radii[:, None] * np.c_[x, y, z]),
        Velocities=TILT.apply(np.c_[-y, x, 0 * z] / np.sqrt(radii)[:, None]),
        Masses=1e-3 / count,
        InternalEnergy=3e-3,
        others={STARS: binary(1e-3, 0)},
    )
    return {"initial_conditions.file": path, **gravity(softening=0.08), **EVERYTHING}
