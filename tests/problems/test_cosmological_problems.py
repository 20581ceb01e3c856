"""The reports of zeldovich and lcdm, against their snapshots and their formulas."""

import numpy as np
import pytest

from harness import run_problem
from linear_theory import Lattice, growth
from measures import length, reported

K = 2 * np.pi / 64


def test_the_pancake_is_scored_against_its_formulas(tmp_path):
    result = run_problem(tmp_path, "zeldovich", 12, {"time.start_redshift": 3.2})
    report, gas = reported(result), result.snapshot()
    exact = {"peak velocity": 1018.6, "least density": 2 / 3, "greatest density": 2}
    for name, value in (exact | {"central temperature": 0.249}).items():
        assert report[f"exact {name}"] == pytest.approx(value, rel=5e-4)
    q = (np.arange(12**3) % 12 + 0.5) * 64 / 12 - 32
    errors = gas["Velocities"] + np.outer(100 / K * np.sin(K * q), [1, 0, 0])
    assert report["velocity error"] == pytest.approx(length(errors).max() * K / 100, rel=1e-3)
    assert report["velocity error"] < 0.02
    central = gas["Temperature"][abs(q) < 3].mean()
    assert report["central temperature"] == pytest.approx(central, rel=1e-3)

    solution, x = result.table("exact_solution"), 32 + q - np.sin(K * q) / (2 * K)
    compression = 1 / (1 - np.cos(K * q) / 2)
    kelvin = gas["InternalEnergy"][0] / gas["Temperature"][0]
    for column, values in {
        "density": 27.7537 * compression,
        "velocity": -100 / K * np.sin(K * q),
        "internal_energy": 100 * kelvin * (4 / 101) ** 2 * compression ** (2 / 3),
    }.items():
        assert np.interp(x, solution["x"], solution[column]) == pytest.approx(values, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "settings", "reason"),
    [
        ("zeldovich", {"time.start": 0.48, "time.end": 0.51}, "the caustic has formed"),
        ("lcdm", {"time.start": 0.3, "time.end": 0.31, "box.size": 1}, "no longer linear"),
    ],
)
def test_collapsed_waves_are_not_scored(name, settings, reason, tmp_path):
    result = run_problem(tmp_path, name, 8, settings)
    assert reason in result.stderr
    assert not (result.output / "exact_solution.csv").exists()


def test_the_longest_waves_grow_as_reported(tmp_path):
    settings = {"box.size": 1000, "time.start": 0.5, "initial_conditions.fixed_amplitudes": True}
    result = run_problem(tmp_path, "lcdm", 12, settings | {"initial_conditions.gas": False})
    report, (first, last) = reported(result), map(Lattice, result.snapshots)
    linear = 1 / growth(0.5, 0.3111, 0.6889)[0]
    assert report["linear growth"] == pytest.approx(linear, rel=5e-4)
    longest = (first.waves**2).sum(axis=0) == 1
    seed, grown = (box.modes(box.shifts)[longest] for box in (first, last))
    measured = (np.vdot(seed, grown) / np.vdot(seed, seed)).real
    assert report["growth of the displacement"] == pytest.approx(measured, rel=2e-3)
    for name in ("growth of the displacement", "growth of the density"):
        assert report[name] == pytest.approx(linear, rel=0.01)
    solution = result.table("exact_solution")
    assert solution["k"][0] == pytest.approx(2 * np.pi / 1000)
    assert solution["power"][0] == pytest.approx(np.mean(abs(linear * seed) ** 2) * 1e9, rel=0.01)
