"""A blob of water, and the settings under which the tests run it."""

import numpy as np

REST_DENSITY, SOUND_SPEED, SPACING, SUPPORT = 1000.0, 10.0, 0.1, 0.28
WATER = {
    "hydro.scheme": "liquid",
    "eos": {"rest_density": REST_DENSITY, "sound_speed": SOUND_SPEED},
    "output": {"fields": "all", "precision": "double"},
}
WENDLAND = {"kernel": {"family": "wendland_c2", "h": SUPPORT / 2}}
MULLER = {
    "kernel": {"family": "poly6", "gradient_family": "spiky", "h": SUPPORT},
    "eos.type": "linear",
    "liquid": {"density": "summation", "pressure_form": "muller", "viscosity": 30},
}
BASIN = {
    "box": {"boundaries": ["free_slip", "periodic", "no_slip_low"], "size": [1, 0.7, 1]},
    "gravity.external": {"type": "uniform", "acceleration": [0, 0, -10]},
    "time.end": 0.06,
    "output.snapshot_interval": 0.03,
}


def blob(dimension, per_side, speed=1.0, density_noise=0.01):
    """A shaken cube of liquid with a corner at the origin."""
    random = np.random.default_rng(dimension)
    sites = np.indices([per_side] * dimension).reshape(dimension, -1).T
    positions, velocities = np.zeros((2, len(sites), 3))
    positions[:, :dimension] = SPACING * (sites + random.uniform(0.4, 0.6, sites.shape))
    velocities[:, :dimension] = random.normal(0, speed, sites.shape)
    return {
        "positions": positions,
        "header": {"Dimension": dimension},
        "Velocities": velocities,
        "Masses": REST_DENSITY * SPACING**dimension * random.uniform(0.95, 1.05, len(sites)),
        "Density": REST_DENSITY * random.normal(1, density_noise, len(sites)),
    }
