"""The terms of the liquid scheme, against sums over all pairs and against what each is for."""

import itertools
import math

import numpy as np
import pytest

from harness import assert_same_bits, run, write_ic
from liquids import (
    BASIN,
    MULLER,
    REST_DENSITY,
    SOUND_SPEED,
    SPACING,
    SUPPORT,
    WATER,
    WENDLAND,
    blob,
)

TENSION = {"eos.clamp_negative_pressure": False}


def run_blob(directory, liquid, settings, *arguments, **options):
    path = write_ic(directory / "ic.hdf5", **liquid)
    settings = {"initial_conditions.file": path, **WATER, **settings}
    return run(directory, settings, *arguments, **options)


def one_step(length):
    return {"time": {"end": length, "fixed_step": length}}


class Pairs:
    """Row i and column j hold what belongs to particle i with neighbor j."""

    def __init__(self, liquid):
        self.dimension = liquid["header"]["Dimension"]
        self.mass = liquid["Masses"]
        self.apart = liquid["positions"][:, None] - liquid["positions"]
        self.relative = liquid["Velocities"][:, None] - liquid["Velocities"]
        self.distance = np.linalg.norm(self.apart, axis=2)

    def moment(self, shape, power):
        """The integral of shape(r / H) r^power over the support."""
        q = (np.arange(20_000) + 0.5) / 20_000
        area = 2 * math.pi ** (self.dimension / 2) / math.gamma(self.dimension / 2)
        exponent = self.dimension + power
        return area * np.mean(shape(q) * q ** (exponent - 1)) * SUPPORT**exponent

    def sample(self, shape, offset=0.0):
        return shape(np.minimum(self.distance / SUPPORT + offset, 1))

    def kernel(self, shape):
        return self.sample(shape) / self.moment(shape, 0)

    def gradient(self, shape):
        slope = (self.sample(shape, 1e-6) - self.sample(shape, -1e-6)) / (2e-6 * SUPPORT)
        per_distance = slope / self.moment(shape, 0) / np.maximum(self.distance, 1e-30)
        return per_distance[..., None] * self.apart

    def total(self, factors, vectors):
        return np.einsum("j,ij,ijk->ik", self.mass, factors, vectors)


def wendland(q):
    return (1 - q) ** 4 * (1 + 4 * q)


def assert_close(actual, expected, share):
    np.testing.assert_allclose(actual, expected, atol=share * np.abs(expected).max())


@pytest.mark.parametrize(("dimension", "per_side"), [(1, 20), (2, 9), (3, 6)])
def test_mullers_forces_are_the_sums_over_all_pairs(dimension, per_side, tmp_path):
    liquid = blob(dimension, per_side)
    start = run_blob(tmp_path, liquid, {**MULLER, **TENSION, **one_step(1e-5)}).snapshot(0)
    pairs = Pairs(liquid)
    density = pairs.kernel(lambda q: (1 - q**2) ** 3) @ pairs.mass
    pressure = SOUND_SPEED**2 * (density - REST_DENSITY)
    both = np.outer(density, density)
    laplacian = 2 * dimension * pairs.sample(lambda q: 1 - q) / pairs.moment(lambda q: 1 - q, 2)
    spiky = pairs.gradient(lambda q: (1 - q) ** 3)
    expected = -pairs.total(np.add.outer(pressure, pressure) / (2 * both), spiky)
    viscous = -30 * pairs.total(laplacian / both, pairs.relative)
    assert np.abs(viscous).max() > 5e-3 * np.abs(expected).max()
    assert_close(start["Density"], density, 1e-5)
    assert_close(start["Acceleration"], expected + viscous, 5e-5)


@pytest.mark.quick
@pytest.mark.sanitize
@pytest.mark.parametrize(("dimension", "per_side", "clamp"), [(2, 9, True), (3, 6, False)])
def test_a_step_of_delta_sph_is_the_sums_over_all_pairs(dimension, per_side, clamp, tmp_path):
    liquid, step = blob(dimension, per_side), 2e-5
    settings = {
        "hydro": {"scheme": "liquid", "alpha": 0.3, "beta": 0.6},
        "liquid": {"delta": 0.2, "xsph": 0.5, "viscous_sound_speed": 25},
        "eos.clamp_negative_pressure": clamp,
    }
    result = run_blob(tmp_path, liquid, {**WENDLAND, **settings, **one_step(step)})
    start, end = result.snapshot(0), result.snapshot()
    pairs, density, h = Pairs(liquid), liquid["Density"], SUPPORT / 2
    gradient, mean_density = pairs.gradient(wendland), np.add.outer(density, density) / 2

    pressure = REST_DENSITY * SOUND_SPEED**2 / 7 * ((density / REST_DENSITY) ** 7 - 1)
    term = (np.maximum(pressure, 0) if clamp else pressure) / density**2
    closing = np.minimum((pairs.relative * pairs.apart).sum(axis=2), 0)
    mu = h * closing / (pairs.distance**2 + 0.01 * h**2)
    viscosity = (-0.3 * 25 * mu + 0.6 * mu**2) / mean_density
    acceleration = -pairs.total(np.add.outer(term, term) + viscosity, gradient)
    assert_close(start["Acceleration"], acceleration, 1e-4)

    falls = -(gradient * pairs.apart).sum(axis=2) / np.maximum(pairs.distance**2, 1e-30)
    diffusion = (falls * (density - density[:, None])) @ (pairs.mass / density)
    rate = (pairs.relative * gradient).sum(axis=2) @ pairs.mass
    rate += 0.2 * SUPPORT * SOUND_SPEED * (density / REST_DENSITY) ** 3 * diffusion
    assert_close((end["Density"] - start["Density"]) / step, rate, 5e-3)

    smoothing = -0.5 * pairs.total(pairs.kernel(wendland) / mean_density, pairs.relative)
    moved = (end["Coordinates"] - start["Coordinates"]) / step
    assert_close(moved - liquid["Velocities"], smoothing, 5e-3)


MODES = ["none", "shepard", "normalized_gradient"]


@pytest.mark.parametrize(
    ("mode", "density"), list(itertools.product(MODES, ["continuity", "summation"]))
)
def test_every_mode_keeps_the_momentum(mode, density, tmp_path):
    settings = {
        "normalization.mode": mode,
        "kernel": {"family": "wendland_c2", "eta": 1.4},
        "liquid": {"density": density, "viscosity": 10, "artificial_pressure": 0.2},
    }
    start = run_blob(tmp_path, blob(2, 9), {**settings, **one_step(1e-5)}).snapshot(0)
    forces = start["Masses"][:, None] * start["Acceleration"]
    assert np.abs(forces.sum(axis=0)).max() < 1e-6 * np.abs(forces).sum()


def test_shepards_correction_restores_the_density_at_a_free_surface(tmp_path):
    lowest = {}
    for mode in MODES[:2]:
        settings = {"normalization.mode": mode, "liquid.density": "summation", **one_step(1e-5)}
        end = run_blob(tmp_path / mode, blob(2, 9), WENDLAND | TENSION | settings).snapshot()
        lowest[mode] = end["Pressure"].min()
    assert lowest["none"] < lowest["shepard"] < 0


@pytest.mark.parametrize(("side", "has_tension"), [(9, True), (12, False)])
def test_a_summed_density_has_tension_only_without_a_free_surface(side, has_tension, tmp_path):
    box = {"box": {"boundaries": "periodic", "size": side * SPACING}}
    settings = {**WENDLAND, **box, "liquid.density": "summation", **one_step(1e-5)}
    pressure = run_blob(tmp_path, blob(2, 9), settings, ranks=2).snapshot()["Pressure"]
    assert (pressure.min() < 0) == has_tension


def test_artificial_pressure_keeps_a_stretched_liquid_from_clumping(tmp_path):
    liquid = blob(2, 12, speed=0, density_noise=0)
    liquid["Density"] *= 0.98
    nearest = {}
    for strength in (0, 0.2):
        settings = {
            "box": {"boundaries": "periodic", "size": 12 * SPACING},
            "liquid.artificial_pressure": strength,
            "time.end": 0.2,
        }
        end = run_blob(tmp_path / str(strength), liquid, WENDLAND | settings).snapshot()
        distances = Pairs({**liquid, "positions": end["Coordinates"]}).distance
        nearest[strength] = np.sort(distances)[:, 1].min() / SPACING
    assert nearest[0] < 0.5 < 0.7 < nearest[0.2]


@pytest.mark.parametrize(
    ("key", "value", "step"),
    [
        ("liquid.viscosity", 1e5, 0.125 * (SUPPORT / 2) ** 2 * REST_DENSITY / 1e5),
        (
            "liquid.surface_tension",
            1e6,
            0.25 * math.sqrt(REST_DENSITY * (SUPPORT / 2) ** 3 / (2 * math.pi * 1e6)),
        ),
    ],
)
def test_viscosity_and_surface_tension_limit_the_step(key, value, step, tmp_path):
    box = {"box": {"boundaries": "periodic", "size": 9 * SPACING}}
    liquid = blob(2, 9, speed=0, density_noise=0)
    result = run_blob(tmp_path, liquid, {**WENDLAND, **box, key: value, "time.end": 5 * step})
    assert result.table("timings")["time"][0] == pytest.approx(step, rel=1e-4)


def test_linked_lists_give_the_bits_of_the_tree(tmp_path):
    liquid, settings = blob(3, 7), {**BASIN, **WENDLAND, "liquid.xsph": 0.5}
    listed = run_blob(tmp_path / "list", liquid, settings | {"neighbor_search.type": "linked_list"})
    assert "The Verlet lists were rebuilt" in listed.stdout
    assert_same_bits(run_blob(tmp_path / "tree", liquid, settings), listed)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"eos.type": "ideal"}, "needs eos.type tait or linear"),
        ({"hydro.scheme": "classic", "liquid.xsph": 0.1}, "liquid.xsph needs hydro.scheme: liquid"),
        ({"liquid": {"density": "summation", "delta": 0.1}}, "needs liquid.density: continuity"),
        ({"liquid.surface_tension": 1}, "needs two or three dimensions"),
        ({"eos.rest_density": 1}, "particle 1 has Density"),
    ],
)
def test_impossible_liquids_are_refused(settings, cause, tmp_path):
    assert cause in run_blob(tmp_path, blob(1, 9), {"time.end": 1, **settings}, status=2).stderr
