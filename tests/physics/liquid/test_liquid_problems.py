"""Whole runs of the liquid problems, against exact solutions and measurements."""

import math

import numpy as np
import pytest
import yaml

from harness import REPOSITORY, run, run_problem
from measures import reported

GRAVITY = 9.81
# Martin & Moyce (1952): T and Z.
FRONT = [
    (0.832, 1.217),
    (1.219, 1.474),
    (1.997, 2.292),
    (2.547, 2.995),
    (3.345, 4.134),
    (4.034, 4.944),
]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def parameter_file(name):
    return yaml.safe_load((REPOSITORY / "parameterfiles" / f"{name}.yml").read_text())


def test_the_column_matches_an_integration_over_all_pairs(tmp_path):
    result = run(tmp_path, parameter_file("column"))
    for index, row in ((3, [997.05, 0.54991, 0.30848]), (4, [1973.5, 0.23397, 0.11050])):
        column = result.snapshot(index)
        heights = column["Coordinates"][:, 0]
        assert column["Time"] == pytest.approx(index / 10)
        found = [column["Density"].mean(), heights.max(), heights.mean()]
        assert found == pytest.approx(row, rel=1e-3)
    assert list(reported(result).values()) == pytest.approx(found, rel=1e-3)


@pytest.mark.parametrize(("dimension", "resolution"), [(1, 20), (2, 12), slow(3, 12)])
def test_a_tank_stays_hydrostatic(dimension, resolution, tmp_path):
    settings = {"kernel.dim": dimension, "output.fields": "all"}
    result = run_problem(tmp_path, "tank", resolution, settings)
    water = result.snapshot()
    depth = 1 - water["Coordinates"][:, dimension - 1]
    error = np.abs(water["Pressure"] / (1000 * GRAVITY) - depth).max()
    assert error < 0.02
    assert reported(result)["largest pressure error"] == pytest.approx(error, rel=0.01)
    assert np.abs(water["Velocities"]).max() < 0.01


def test_reflecting_walls_hold_a_liquid_unless_it_is_to_bounce(tmp_path):
    settings = {"box.boundaries": "reflecting", "time.end": 0.2}
    assert reported(run_problem(tmp_path / "held", "tank", 8, settings))["mean speed"] < 0.01
    bouncing = run_problem(tmp_path / "bare", "tank", 8, settings | {"box.restitution": 0.5})
    assert "wall_pressure: false" in (bouncing.output / "used_parameters.yml").read_text()
    assert reported(bouncing)["mean speed"] > 0.05


def assert_quiet(result, speed):
    rows = result.table("statistics")
    assert rows["total_energy"].max() < 1.02 * rows["potential_energy"][0]
    assert np.sqrt(2 * rows["kinetic_energy"].max() / rows["mass"][0]) < speed


@pytest.mark.parametrize(
    ("resolution", "settings", "speed"),
    [
        (8, {"kernel.dim": 1}, 0.2),
        (8, {"kernel.dim": 3}, 0.1),
        (16, {"eos.sound_speed": 120}, 0.1),
        (16, {"normalization.mode": "shepard"}, 0.2),
    ],
)
def test_a_tank_with_a_summed_density_stays_quiet(resolution, settings, speed, tmp_path):
    summed = {"liquid.density": "summation", "time.end": 0.2}
    assert_quiet(run_problem(tmp_path, "tank", resolution, summed | settings), speed)


def test_a_hydrostatic_region_with_a_summed_density_bears_its_weight(tmp_path):
    settings = {
        "initial_conditions.regions": [{"shape": "box", "low": 0, "high": 1, "hydrostatic": True}],
        "kernel.dim": 1,
        "box": {"boundaries": "free_slip_high", "size": 1},
        "gravity.external": {"type": "uniform", "acceleration": [10, 0, 0]},
        "eos": {"rest_density": 1000, "sound_speed": 40},
        "liquid.density": "summation",
        "time.end": 1e-3,
    }
    water = run_problem(tmp_path, "regions", 40, settings).snapshot(0)
    depth, pressure = water["Coordinates"][4:, 0], water["Pressure"][4:]
    np.testing.assert_allclose(pressure, 1e4 * depth, atol=200)


@pytest.mark.parametrize(("dimension", "end"), [(2, 0.3), (2, 3), slow(3, 1)])
def test_poiseuille_flow_follows_its_series(dimension, end, tmp_path):
    result = run_problem(tmp_path, "poiseuille", 20, {"kernel.dim": dimension, "time.end": end})
    flow = result.snapshot()
    k = math.pi * np.arange(1, 400, 2)
    y = np.append(flow["Coordinates"][:, 1], 0.5)
    *exact, peak = np.sin(np.outer(y, k)) @ (32 / k**3 * -np.expm1(-0.2 * k**2 * end))
    error = np.abs(flow["Velocities"][:, 0] - exact).max() / peak
    assert error < 0.02
    assert reported(result)["largest velocity error"] == pytest.approx(error, rel=0.01)


@pytest.mark.parametrize(("dimension", "resolution"), [(2, 20), slow(2, 40), slow(3, 20)])
def test_a_drop_swings_with_rayleighs_period(dimension, resolution, tmp_path):
    settings = {"kernel.dim": dimension, "time.end": 7.5, "output.snapshot_interval": 0.75}
    result = run_problem(tmp_path, "drop", resolution, settings)
    drops = [result.snapshot(k) for k in range(1, len(result.snapshots))]
    shape = np.array([np.mean(d["Coordinates"] ** 2 @ [1, -1, 0]) for d in drops])
    (k,) = np.flatnonzero((shape[:-1] < 0) & (shape[1:] >= 0))
    period = drops[k]["Time"] + 0.75 * shape[k] / (shape[k] - shape[k + 1])
    volume = drops[0]["Masses"].sum() / 1000
    radius = (volume / {2: math.pi, 3: 4 * math.pi / 3}[dimension]) ** (1 / dimension)
    rayleigh = 2 * math.pi * math.sqrt(1000 * radius**3 / ({2: 6, 3: 8}[dimension] * 20))
    assert period == pytest.approx(rayleigh, rel=0.1)
    assert reported(result)["exact period"] == pytest.approx(rayleigh, rel=1e-3)
    assert reported(result)["period"] == pytest.approx(period, rel=0.04)


@pytest.mark.parametrize(("dimension", "viscosity"), [(2, 10), (2, 0), slow(3, 10)])
def test_a_cube_rounds_into_a_sphere_under_laplaces_pressure(dimension, viscosity, tmp_path):
    settings = {"kernel.dim": dimension, "liquid.viscosity": viscosity, "output.fields": "all"}
    drop = run(tmp_path, parameter_file("cube") | settings).snapshot()
    radius = {2: math.pi, 3: 4 * math.pi / 3}[dimension] ** (-1 / dimension)
    directions = np.random.default_rng(1).normal(size=(dimension, 500))
    directions /= np.linalg.norm(directions, axis=0)
    reach = (drop["Coordinates"][:, :dimension] @ directions).max(axis=0)
    spacing = 1 / parameter_file("cube")["initial_conditions"]["resolution"]
    assert np.ptp(reach) < spacing
    assert drop["Pressure"].mean() == pytest.approx((dimension - 1) * 20 / radius, rel=0.15)


def break_dam(directory, dimension, resolution, settings=None):
    times = [(time - 0.2) / math.sqrt(2 * GRAVITY) for time, _ in FRONT[:-1]]
    outputs = {"output": {"snapshot_times": times, "fields": "all"}, "kernel.dim": dimension}
    return run_problem(directory, "dam_break", resolution, outputs | (settings or {}))


@pytest.mark.parametrize(("dimension", "resolution"), [(2, 14), slow(2, 40), slow(3, 16)])
def test_a_dam_break_follows_the_measured_front(dimension, resolution, tmp_path):
    result = break_dam(tmp_path, dimension, resolution)
    for index, (_, measured) in enumerate(FRONT, start=1):
        water = result.snapshot(index)
        front = water["Coordinates"][:, 0].max() + 0.5 / resolution
        assert front == pytest.approx(measured, rel=0.1)
        assert np.mean(np.abs(water["Density"] / 1000 - 1) < 0.02) >= 0.99
        assert water["Coordinates"].min() >= 0
        assert dimension == 2 or water["Coordinates"][:, 1].max() <= 1
    assert reported(result)["front"] == pytest.approx(front, rel=1e-3)
    assert reported(result)["measured front"] == measured


def pressure_noise(water):
    """The rms difference in pressure between each particle and its nearest neighbor."""
    positions = water["Coordinates"]
    nearest = np.argsort(np.linalg.norm(positions[:, None] - positions, axis=2))[:, 1]
    return np.std(water["Pressure"] - water["Pressure"][nearest])


def test_delta_sph_quiets_the_pressure_of_a_splash_that_stays_in_its_tank(tmp_path):
    quiet = break_dam(tmp_path / "quiet", 2, 10, {"time.end": 1.6})
    noisy = break_dam(tmp_path / "noisy", 2, 10, {"liquid.delta": 0})
    assert pressure_noise(quiet.snapshot(5)) < pressure_noise(noisy.snapshot(5)) / 3
    x, y, _ = quiet.snapshot()["Coordinates"].T
    assert 0 <= x.min() < 5.9 < x.max() <= 6
    assert 0 <= y.min() < 1 < y.max()
    energy = quiet.table("statistics")["total_energy"]
    assert np.diff(energy).max() < 1e-3 * energy[0]


def run_regions(directory, regions, settings=None, **options):
    source = {"problem": "regions", "resolution": 20, "regions": regions}
    water = {"eos": {"rest_density": 800, "sound_speed": 50}, "time.end": 1e-4}
    return run(directory, {"initial_conditions": source, **water, **(settings or {})}, **options)


POOL = {"shape": "box", "low": [0, 0, 0], "high": [0.5, 0.4, 0.3], "hydrostatic": True}
BALL = {"shape": "sphere", "center": [0.25, 0.2, 0.7], "radius": 0.2, "velocity": [0, 0, -2]}


def test_regions_fill_boxes_and_spheres(tmp_path):
    settings = {
        "box": {"boundaries": ["free_slip", "free_slip", "no_slip_low"], "size": [0.5, 0.4, 1]},
        "gravity.external": {"type": "uniform", "acceleration": [0, 0, -10]},
        "output.fields": "all",
    }
    start = run_regions(tmp_path, [POOL, BALL], settings, ranks=2).snapshot(0)
    ball = start["Velocities"][:, 2] == -2
    assert start["Masses"][~ball].sum() == pytest.approx(800 * 0.5 * 0.4 * 0.3)
    assert start["Masses"][ball].sum() == pytest.approx(800 * 4 / 3 * math.pi * 0.2**3, rel=0.06)
    assert np.linalg.norm(start["Coordinates"][ball] - BALL["center"], axis=1).max() < 0.2
    head = np.where(ball, 0, 0.3 - start["Coordinates"][:, 2])
    np.testing.assert_allclose(start["Pressure"], 800 * 10 * head, atol=1)


@pytest.mark.parametrize(
    ("regions", "cause"),
    [
        ([POOL, {**BALL, "radius": 0.5}], "entries 1 and 2 of initial_conditions.regions overlap"),
        ([{**POOL, "radius": 1}], "mixes the keys"),
        ([POOL, {**BALL, "radius": 0.01}], "entry 2 of initial_conditions.regions is thinner"),
        ([{"shape": "box", "low": [0, 0, 0]}], "needs low and high"),
    ],
)
def test_impossible_regions_are_refused(regions, cause, tmp_path):
    assert cause in run_regions(tmp_path, regions, status=2).stderr
