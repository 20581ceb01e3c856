"""Expanding boxes in Mpc, 1e10 Msun and km/s, and their theory by SciPy."""

import numpy as np
from scipy.integrate import quad, solve_ivp

from harness import NO_GAS, write_ic

UNITS = {"length": "Mpc", "mass": "1e10 Msun", "velocity": "km/s"}
MEGAPARSEC = 3.0856775814913674e24
G = 1.3271244e26 * 1e10 / MEGAPARSEC / 1e10
HUBBLE = 0.7
H0 = 100 * HUBBLE
FLAT = {"omega_matter": 0.3, "omega_lambda": 0.7}


def expansion_rate(a, omega_matter, omega_lambda, omega_radiation=0):
    curvature = 1 - omega_matter - omega_lambda - omega_radiation
    return H0 * np.sqrt(
        omega_radiation / a**4 + omega_matter / a**3 + curvature / a**2 + omega_lambda
    )


def time_integral(power, first, last, model):
    """The integral of dt / a^power between two scale factors."""
    return quad(
        lambda a: 1 / (a ** (power + 1) * expansion_rate(a, **model)), first, last, epsrel=1e-12
    )[0]


def growth(a, model):
    """The growing mode, and its derivative by ln a."""

    def slopes(log_a, state):
        rate = expansion_rate(np.exp(log_a), **model)
        pull = 1.5 * model["omega_matter"] * H0**2 / np.exp(log_a)
        return [state[1] / (np.exp(2 * log_a) * rate), pull * state[0] / rate]

    early = 1e-7
    start = [early, early**3 * expansion_rate(early, **model)]
    size, momentum = solve_ivp(slopes, np.log([early, a]), start, rtol=1e-10, atol=0).y[:, -1]
    return size, momentum / (a * a * expansion_rate(a, **model))


def matter_in(side, model):
    return model["omega_matter"] * 3 * H0**2 / (8 * np.pi * G) * np.prod(np.broadcast_to(side, 3))


def expanding_box(directory, side, start, model, gas=None, others=None):
    """Writes the particles, with their peculiar velocities, and returns the parameters."""
    gas = dict(gas or {"Coordinates": NO_GAS})
    header = {"Time": start, "Redshift": 1 / start - 1, "Scale-factor": start, "Code": "SWIFT"}
    path = write_ic(
        directory / "ic.hdf5", gas.pop("Coordinates"), box=side, header=header, others=others, **gas
    )
    return {
        "initial_conditions.file": path,
        "units": UNITS,
        "cosmology": {"hubble": HUBBLE, **model},
    }
