"""Colliding streams, Noh's implosion, Rayleigh-Taylor and the isothermal shock tube.

The references are checked against closed forms, conservation and another method. The bounds on the
runs are wide enough for any sound scheme.
"""

import numpy as np
import pytest
from scipy.integrate import cumulative_trapezoid, solve_ivp
from scipy.linalg import eigh
from scipy.optimize import brentq

from harness import run_problem
from measures import reported


@pytest.mark.quick
def test_the_isothermal_tube_has_its_own_solution(tmp_path):
    settings = {"kernel.dim": 1, "eos": {"type": "isothermal", "sound_speed": 0.5}}
    result = run_problem(tmp_path, "sod", 400, settings)
    middle = brentq(lambda r: np.log(r) + (r - 0.125) / np.sqrt(0.125 * r), 0.125, 1)
    exact = result.table("exact_solution")[500:1500]
    ray = (exact["x"] - 1) / (0.5 * 0.2)
    mach, ahead = np.clip(ray + 1, 0, -np.log(middle)), ray > np.sqrt(8 * middle)
    np.testing.assert_allclose(exact["velocity"], np.where(ahead, 0, 0.5 * mach), atol=1e-8)
    np.testing.assert_allclose(exact["density"], np.where(ahead, 0.125, np.exp(-mach)))
    np.testing.assert_allclose(exact["pressure"], exact["density"] / 4)
    assert reported(result)["L1 velocity"] < 0.01


@pytest.mark.parametrize("gamma", [1.4, 5 / 3])
def test_the_solution_of_the_streams_keeps_mass_and_energy(gamma, tmp_path):
    result = run_problem(tmp_path, "streams", 100, {"kernel.dim": 1, "eos.gamma": gamma})
    exact, start = result.table("exact_solution"), result.table("statistics")[0]
    energy = exact["density"] * exact["velocity"] ** 2 / 2 + exact["pressure"] / (gamma - 1)
    assert start["mass"] == pytest.approx(2)
    assert start["total_energy"] == pytest.approx(1 + 2 / (16 * gamma * (gamma - 1)))
    # The rows place each shock to within half their distance.
    assert 2 * exact["density"].mean() == pytest.approx(2, rel=3e-3)
    assert 2 * energy.mean() == pytest.approx(start["total_energy"], rel=3e-3)
    report = reported(result)
    assert report["shocked density"] == pytest.approx(report["exact shocked density"], rel=0.05)
    assert report["L1 velocity"] < 0.05


@pytest.mark.parametrize(("dimension", "mach"), [(1, 4), (2, 2)])
def test_isothermal_streams_stop_at_the_exact_density(dimension, mach, tmp_path):
    gas = {"eos": {"type": "isothermal", "sound_speed": 1 / mach}, "kernel.dim": dimension}
    report = reported(run_problem(tmp_path, "streams", 48, gas))
    density = (mach / 2 + np.sqrt(mach**2 / 4 + 1)) ** 2
    assert report["exact shocked density"] == pytest.approx(density, rel=1e-3)
    assert report["shocked density"] == pytest.approx(density, rel=0.1)
    assert report["fraction through"] < 0.02


def test_streams_without_viscosity_are_found_to_cross(tmp_path):
    cold = {"eos": {"type": "isothermal", "sound_speed": 1e-3}, "kernel.dim": 2, "time.end": 0.5}
    inviscid = {"hydro": {"scheme": "classic", "alpha": 0}}
    report = reported(run_problem(tmp_path, "streams", 20, cold | inviscid))
    assert report["fraction through"] == pytest.approx(1 - 1 / 20 / 0.5, abs=0.04)


@pytest.mark.parametrize(("dimension", "resolution"), [(1, 100), (2, 20), (3, 6)])
def test_nohs_solution_keeps_the_mass_and_energy_of_its_particles(dimension, resolution, tmp_path):
    result = run_problem(tmp_path, "noh", resolution, {"kernel.dim": dimension})
    exact, start = result.table("exact_solution"), result.table("statistics")[0]
    area = [2, 2 * np.pi, 4 * np.pi][dimension - 1]
    shells = area * exact["radius"] ** (dimension - 1) * 2 * exact["radius"][0]
    energy = exact["density"] * exact["velocity"] ** 2 / 2 + 1.5 * exact["pressure"]
    assert shells @ exact["density"] == pytest.approx(area / dimension, rel=1e-3)
    assert shells @ energy == pytest.approx(area / dimension / 2, rel=1e-3)
    assert start["mass"] == pytest.approx(area / dimension, rel=0.03)
    assert start["total_energy"] == pytest.approx(start["mass"] / 2, rel=1e-5)
    gas = result.snapshot(0)
    inward = -gas["Coordinates"] / np.linalg.norm(gas["Coordinates"], axis=1)[:, None]
    np.testing.assert_allclose(gas["Velocities"], inward, atol=1e-12)
    report = reported(result)
    assert report["exact shocked density"] == 4**dimension
    if dimension == 1:
        assert report["shocked density"] == pytest.approx(4, rel=0.03)
        assert report["L1 velocity"] < 0.05


def atmosphere(heights, gamma):
    """Density and pressure, by integrating the balance away from the contact."""

    def density(height, pressure):
        return (1.5 + np.tanh((height - 0.5) / 0.025) / 2) * (pressure / 1.5) ** (1 / gamma)

    def half(end):
        fall = lambda height, pressure: -0.5 * density(height, pressure)  # noqa: E731
        return solve_ivp(fall, [0.5, end], [1.5], rtol=1e-10, dense_output=True).sol(heights)[0]

    pressure = np.where(heights < 0.5, half(0), half(1))
    return density(heights, pressure), pressure


def growth_rate(gamma, cells=300):
    """The least eigenvalue of the energy principle, with displacements on a staggered grid."""
    faces, k, g = np.linspace(0, 1, cells + 1), 4 * np.pi, 0.5
    density, pressure = atmosphere((faces[1:] + faces[:-1]) / 2, gamma)
    rise = np.eye(cells + 1, 2 * cells - 1, -1)
    rise[-1] = 0
    sway = np.eye(cells, 2 * cells - 1, cells - 1)
    swell, lift = cells * np.diff(rise, axis=0) + k * sway, (rise[1:] + rise[:-1]) / 2

    def product(weights, a, b):
        return a.T @ (weights[:, None] * b)

    cross = product(density * g, lift, swell)
    stiffness = product(gamma * pressure, swell, swell) - cross - cross.T
    stiffness -= product(g * cells * np.diff(density), rise[1:-1], rise[1:-1])
    inertia = np.diag(np.r_[(density[1:] + density[:-1]) / 2, density])
    return np.sqrt(-eigh(stiffness, inertia, eigvals_only=True)[0])


@pytest.mark.parametrize(("dimension", "resolution", "gamma"), [(2, 48, 5 / 3), (3, 24, 1.2)])
def test_rayleigh_taylor_starts_in_balance_and_knows_its_rate(
    dimension, resolution, gamma, tmp_path
):
    settings = {"kernel.dim": dimension, "eos.gamma": gamma, "time.end": 1e-3}
    result = run_problem(tmp_path, "rayleigh_taylor", resolution, settings)
    assert reported(result)["exact growth rate"] == pytest.approx(growth_rate(gamma), rel=1e-3)
    assert reported(result)["mode amplitude"] == pytest.approx(0.01, rel=0.01)

    gas = result.snapshot(0)
    heights, fine = gas["Coordinates"][:, dimension - 1], np.linspace(0, 1, 2001)
    density, pressure = atmosphere(heights, gamma)
    np.testing.assert_allclose(gas["InternalEnergy"], pressure / density / (gamma - 1), rtol=1e-5)
    column = cumulative_trapezoid(atmosphere(fine, gamma)[0], fine, initial=0)
    rows = np.unique(heights.round(12))
    below = (np.arange(len(rows)) + 0.5) / len(rows) * gas["Masses"].sum() * 2 ** (dimension - 1)
    np.testing.assert_allclose(np.interp(rows, fine, column), below, rtol=1e-4)


def test_rayleigh_taylor_grows_near_its_linear_rate(tmp_path):
    report = reported(run_problem(tmp_path, "rayleigh_taylor", 64))
    assert report["growth rate"] == pytest.approx(report["exact growth rate"], rel=0.25)
