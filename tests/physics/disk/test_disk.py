"""The temperature and the viscosity of disks, against their definitions and the spreading ring."""

import numpy as np
import pytest
from scipy.integrate import cumulative_trapezoid
from scipy.optimize import minimize_scalar
from scipy.special import ive

from harness import EVERYTHING, REPOSITORY, Run, asphodel, run_problem
from measures import length, reported
from sinks import SINK, ball, run_with, sinks, totals

LOCAL = {"type": "locally_isothermal", "aspect_ratio": 0.1, "reference_radius": 2}
PLACE = np.array([3.0, -1, 0.5])


@pytest.mark.quick
@pytest.mark.parametrize("q", [0, 0.25, 0.4, 0.5])
@pytest.mark.parametrize("center", ["sink", "point_mass"])
def test_the_sound_speed_follows_the_distance_from_the_star(tmp_path, center, q):
    settings = {"eos": LOCAL | {"q": q}, "time.end": 0.05}
    if center == "sink":
        others, settings["sinks"] = sinks(PLACE, masses=3.0), {"accretion_radius": 0.01}
    else:
        others, settings["sinks"] = {}, {"enabled": False}
        settings["gravity.external"] = {"type": "point_mass", "mass": 3, "center": PLACE}
    gas = run_with(tmp_path, others, settings, ball(8) + PLACE, Masses=1e-12).snapshot()
    expected = 0.1 * np.sqrt(3 / 2) * (length(gas["Coordinates"] - PLACE) / 2) ** -q
    assert np.sqrt(gas["Pressure"] / gas["Density"]) == pytest.approx(expected, rel=1e-5)


def fitted_viscosity(result):
    """By least squares on the cumulative mass of Lynden-Bell & Pringle's ring."""
    gas = result.snapshot()
    radii = np.sort(length(gas["Coordinates"][:, :2]))
    grid = np.linspace(0.05, 2.5, 2000)

    def misfit(age):
        surface = grid**-0.25 * np.exp(-((1 - grid) ** 2) / age) * ive(0.25, 2 * grid / age)
        within = cumulative_trapezoid(grid * surface, grid, initial=0)
        shares = (np.arange(len(radii)) + 0.5) / len(radii)
        return np.sum((np.interp(shares, within / within[-1], grid) - radii) ** 2)

    return (minimize_scalar(misfit, bounds=(0.01, 0.2), method="bounded").x - 0.016) / (
        12 * gas["Time"]
    )


@pytest.mark.parametrize(
    ("dimension", "resolution", "settings"),
    [
        (2, 50, {"hydro.disk_alpha": 0.5}),
        pytest.param(2, 200, {}, marks=pytest.mark.slow),
        pytest.param(2, 200, {"hydro.scheme": "classic"}, marks=pytest.mark.slow),
        pytest.param(3, 24, {}, marks=pytest.mark.slow),
    ],
)
def test_a_ring_spreads_with_the_viscosity_asked_for(tmp_path, dimension, resolution, settings):
    settings = {"kernel.dim": dimension, **settings}
    result = run_problem(tmp_path, "ring", resolution, settings, threads=2, timeout=600)
    asked = settings.get("hydro.disk_alpha", 0.25) * 0.02**2
    assert fitted_viscosity(result) == pytest.approx(asked, rel=0.1)
    assert reported(result)["viscosity"] == pytest.approx(fitted_viscosity(result), rel=0.05)


def test_a_disk_starts_in_balance_and_keeps_its_angular_momentum(tmp_path):
    result = run_problem(tmp_path, "disk", 20, {"time.end": 200, **EVERYTHING})
    first, last = (length(result.snapshot(k)["Coordinates"][:, :2]) for k in (0, -1))
    edges = np.array([20, 40, 70, 110])
    exact = np.diff(edges - 2 * np.sqrt(edges)) / (150 - 2 * np.sqrt(150) + 1) * len(first)
    assert np.histogram(first, edges)[0] == pytest.approx(exact, rel=0.005)
    assert np.histogram(last, edges)[0] == pytest.approx(exact, rel=0.02)
    (mass, _, before), (later_mass, _, after) = totals(result, 0), totals(result, -1)
    assert later_mass == pytest.approx(mass, rel=1e-14)
    assert after[2] == pytest.approx(before[2], rel=1e-5)


def test_a_disk_can_orbit_a_binary(tmp_path):
    stars = {
        "companions": {"mass": 0.5, "semimajor_axis": 0.3},
        "outer_radius": 5,
        "disk_mass": 1e-4,
    }
    settings = {f"initial_conditions.{key}": value for key, value in stars.items()}
    result = run_problem(tmp_path, "disk", 40, {**settings, "kernel.dim": 2, "time.end": 10})
    first, last = result.snapshot(0), result.snapshot(-1)
    radii = [np.median(length(gas["Coordinates"])) for gas in (first, last)]
    assert radii[1] == pytest.approx(radii[0], rel=0.02)
    assert reported(result)["semimajor axis"] == pytest.approx(0.3, rel=1e-3)


@pytest.mark.slow
def test_jupiter_opens_a_gap_and_migrates_inward(tmp_path):
    words = ["--set", f"output.directory={tmp_path}"]
    done = asphodel(
        "run", REPOSITORY / "parameterfiles/planet.yml", *words, threads=2, timeout=1800
    )
    result = Run(tmp_path, done.stdout)
    star, planet = result.snapshot(particle_type=SINK)["Coordinates"]
    radius = np.linalg.norm(planet - star)
    assert radius < 0.99
    first, last = (
        np.sum(np.abs(length(result.snapshot(k)["Coordinates"]) - radius) < 0.07) for k in (0, -1)
    )
    assert last < 0.2 * first


@pytest.mark.parametrize(
    ("companion", "mass"),
    [({"mass": 10, "semimajor_axis": 1e4}, 1), ({"mass": 1, "semimajor_axis": 0.1}, 2)],
)
def test_the_aspect_ratio_counts_only_the_stars_within_the_disk(tmp_path, companion, mass):
    settings = {"initial_conditions.companions": companion, "initial_conditions.outer_radius": 10}
    result = run_problem(tmp_path, "disk", 12, settings | {"time.end": 1e-3})
    gas = result.snapshot(0)
    radii = length(gas["Coordinates"] - gas["Coordinates"].mean(axis=0))
    expected = 0.05 * np.sqrt(mass / 10) * (radii / 10) ** -0.25
    assert np.sqrt(gas["Pressure"] / gas["Density"]) == pytest.approx(expected, rel=0.005)
