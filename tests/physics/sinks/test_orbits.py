"""Sinks alone, against Kepler's orbits and another integrator."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from direct_sum import field
from harness import NO_GAS, run_problem
from measures import length, reported
from sinks import SINK, ball, binary, isothermal, run_with, sinks, totals, turning


def energy_of(bodies):
    x, v, m = bodies["Coordinates"], bodies["Velocities"], bodies["Masses"]
    first, second = np.triu_indices(len(m), 1)
    return m @ length(v) ** 2 / 2 - np.sum(m[first] * m[second] / length(x[first] - x[second]))


def integrated(positions, velocities, masses, end, external=lambda x: 0):
    def slopes(_, state):
        x, v = state.reshape(2, -1, 3)
        apart = x[None] - x[:, None]
        cubes = np.linalg.norm(apart, axis=2) ** 3 + np.diag(np.full(len(x), np.inf))
        return np.ravel([v, (apart * (masses / cubes)[..., None]).sum(axis=1) + external(x)])

    start = np.ravel([positions, velocities])
    path = solve_ivp(slopes, (0, end), start, method="DOP853", rtol=1e-12, atol=1e-12)
    return path.y[:, -1].reshape(2, -1, 3)[0]


@pytest.mark.quick
@pytest.mark.parametrize("masses", [(0.5, 0.5), (0.999, 0.001)])
def test_an_eccentric_binary_keeps_its_energy_for_100_orbits(tmp_path, masses):
    settings = {"time.end": 200 * np.pi, "output.snapshot_interval": 37.7}
    result = run_with(tmp_path, sinks(*binary(1, 0.9, masses)), settings)
    bodies = [result.snapshot(k, SINK) for k in range(len(result.snapshots))]
    energies = np.array([energy_of(each) for each in bodies])
    assert np.abs(energies / (-masses[0] * masses[1] / 2) - 1).max() < 1e-6
    assert np.abs(bodies[-1]["Coordinates"] - bodies[0]["Coordinates"]).max() < 1e-3
    column = result.table("statistics")["total_energy"]
    assert np.abs(column / energies[0] - 1).max() < 1e-6


def test_the_integrator_is_of_fourth_order(tmp_path):
    errors = []
    for accuracy in (0.16, 0.04):
        settings = {"sinks": {"step_accuracy": accuracy}, "time.end": 2 * np.pi * 256}
        result = run_with(tmp_path / str(accuracy), sinks(*binary(1)), settings)
        errors.append(abs(energy_of(result.snapshot(-1, SINK)) / -0.125 - 1))
    assert errors[0] / errors[1] > 4**3.8


def test_the_pythagorean_bodies_are_at_their_known_places(tmp_path):
    result = run_problem(tmp_path, "pythagorean", 1)
    first, last = result.snapshot(0, SINK), result.snapshot(-1, SINK)
    expected = integrated(first["Coordinates"], first["Velocities"], np.array([3, 4, 5]), 10)
    assert np.abs(last["Coordinates"] - expected).max() < 1e-5
    assert np.abs(last["Coordinates"][0, :2] - [0.778480, 0.141392]).max() < 1e-5
    assert reported(result)["position error"] < 1e-5
    assert "warning" not in result.stderr


def test_the_pythagorean_problem_ends_in_a_binary_and_an_escaper(tmp_path):
    bodies = run_problem(
        tmp_path, "pythagorean", 1, {"time.end": 100, "sinks.step_accuracy": 1e-3}
    ).snapshot(-1, SINK)
    assert energy_of(bodies) == pytest.approx(-769 / 60, rel=1e-9)
    x, v = bodies["Coordinates"], bodies["Velocities"]
    assert np.linalg.norm(x[0]) > 50
    axis = 1 / (2 / np.linalg.norm(x[1] - x[2]) - np.sum((v[1] - v[2]) ** 2) / 9)
    eccentricity = np.sqrt(1 - np.sum(np.cross(x[1] - x[2], v[1] - v[2]) ** 2) / (9 * axis))
    assert (axis, eccentricity) == (pytest.approx(0.55, abs=0.01), pytest.approx(0.989, abs=1e-3))


def test_a_cluster_in_a_halo_follows_another_integrator(tmp_path):
    random = np.random.default_rng(5)
    x, v, m = (
        random.normal(0, 1, (11, 3)),
        random.normal(0, 0.4, (11, 3)),
        random.uniform(0.01, 0.1, 11),
    )
    halo = {"gravity.external": {"type": "plummer", "mass": 2, "radius": 0.5}, "time.end": 3}
    result = run_with(tmp_path, sinks(x, v, m), halo)
    expected = integrated(x, v, m, 3, lambda x: -2 * x / (length(x)[:, None] ** 2 + 0.25) ** 1.5)
    assert np.abs(result.snapshot(-1, SINK)["Coordinates"] - expected).max() < 1e-6
    energy = result.table("statistics")["total_energy"]
    assert np.ptp(energy) < 1e-7 * abs(energy[0])


def test_a_tight_binary_far_from_the_origin_keeps_its_energy(tmp_path):
    x, v, m = binary(2.0**-24, 0.5)
    result = run_with(tmp_path, sinks(x + 64, v, m), {"time.end": 100 * 2.0**-36})
    energy = result.table("statistics")["total_energy"]
    assert np.ptp(energy) < 1e-6 * abs(energy[0])


def test_a_tight_binary_does_not_slow_the_gas(tmp_path):
    gas = 0.3 * ball(8) + [1, 0, 0]
    settings = {"sinks": {"accretion_radius": 0.01}, "time.end": 1, **isothermal(0.05)}
    results = [
        run_with(tmp_path / name, stars, settings, gas, Velocities=turning(gas, 1), Masses=1e-9)
        for name, stars in [("one", sinks([0, 0, 0])), ("two", sinks(*binary(0.003)))]
    ]
    updates = [result.table("timings")["active"].sum() for result in results]
    assert updates[1] < 1.1 * updates[0]
    places = [result.snapshot()["Coordinates"] for result in results]
    assert np.abs(places[0] - places[1]).max() < 2e-3


def test_a_merger_keeps_mass_and_both_momenta_and_books_the_energy(tmp_path):
    x, v, m = binary(1, 0.95, (0.3, 0.7))
    others = sinks([*x, [0, 9, 1]], [*v, [0.3, 0, 0]], [*m, 0.2], Spin=[0.01, 0, 0.02])
    result = run_with(tmp_path, others, {"sinks": {"merger_radius": 0.1}, "time.end": 5})
    last = result.snapshot(-1, SINK)
    assert list(last["ParticleIDs"]) == [2, 3]
    for before, after in zip(totals(result, 0), totals(result, -1), strict=True):
        assert after == pytest.approx(before, abs=1e-8)
    table = result.table("statistics")
    assert table["accreted_energy"][-1] == pytest.approx(-0.3 * 0.7 / 2, rel=0.05)
    assert np.ptp(table["total_energy"] + table["accreted_energy"]) < 1e-7
    assert np.ptp(table["angular_momentum_z"]) < 1e-8


def test_sinks_that_collide_head_on_merge_and_the_run_goes_on(tmp_path):
    result = run_with(tmp_path, sinks([[-1, 0, 0], [1, 0, 0]]), {"time.end": 4})
    assert "collide head-on" in result.stderr
    last = result.snapshot(-1, SINK)
    assert list(last["Masses"]) == [2]
    assert np.abs(last["Velocities"]).max() < 1e-9


@pytest.mark.parametrize("box", [0.0, 1.0])
def test_all_forces_are_those_of_a_direct_sum(tmp_path, box):
    """In a periodic box, that of Ewald. The stars' softening is far below any distance."""
    random = np.random.default_rng(2)
    x, m = random.random((50, 3)), random.uniform(0.5, 2, 50)
    others = {1: {"Coordinates": x[:40], "Masses": m[:40]}, **sinks(x[40:], masses=m[40:])}
    gravity = {"constant": 1, "self": True, "softening": 1e-4, "tolerance": 1e-7}
    settings = {
        "gravity": gravity,
        "box.boundaries": "periodic" if box else "open",
        "time.end": 1e-5,
    }
    result = run_with(tmp_path, others, settings, NO_GAS, box=box)
    pull, potential = field(x, m, 1e-4, np.arange(50), box or None)
    found = {
        name: np.concatenate([result.snapshot(0, kind)[name] for kind in (1, SINK)])
        for name in ("Acceleration", "Potential")
    }
    assert (length(found["Acceleration"] - pull) / length(pull)).max() < 1e-4
    assert found["Potential"] == pytest.approx(potential, abs=1e-3)
    energy = result.table("statistics")["potential_energy"][0]
    assert energy == pytest.approx(m @ potential / 2, abs=0.02)


def test_a_thousand_sinks_keep_their_energy(tmp_path):
    random = np.random.default_rng(4)
    cluster = sinks(random.normal(0, 1, (1000, 3)), random.normal(0, 0.3, (1000, 3)), 1e-3)
    result = run_with(tmp_path, cluster, {"time.end": 0.2})
    energies = [energy_of(result.snapshot(k, SINK)) for k in (0, -1)]
    assert energies[1] == pytest.approx(energies[0], rel=1e-8)
    assert len(result.table("sinks")) == 1000 * len(result.table("statistics"))
