"""Self-gravity against direct summation and exact solutions."""

import numpy as np
import pytest

import direct_sum
from case import problem
from harness import (
    EVERYTHING,
    NO_GAS,
    assert_same_bits,
    lattice,
    run,
    run_problem,
    write_ic,
)
from measures import energy_drift, length, reported
from orbits import SOFTENING, gravity
from restarting import ONE_STEP

SETS = [direct_sum.uniform, direct_sum.cusped, direct_sum.two_clumps]


def run_at_rest(directory, others, box=0.0, **settings):
    path = write_ic(directory / "ic.hdf5", NO_GAS, box=box, others=others)
    parameters = {"initial_conditions.file": path, "time.end": 1e-13, **gravity(**settings)}
    parameters["box.boundaries"] = "periodic" if np.any(box) else "open"
    return run(directory, {**parameters, **EVERYTHING})


def force_errors(directory, positions, box=0.0, samples=300, **settings):
    """Relative errors of the accelerations, and the potential's over its largest value."""
    found = run_at_rest(directory, {1: {"Coordinates": positions}}, box, **settings).snapshot(0, 1)
    count = len(positions)
    targets = np.arange(0, count, count // samples)
    acceleration, potential = direct_sum.field(
        positions,
        np.full(count, 1 / count),
        settings.get("softening", SOFTENING),
        targets,
        box if np.any(box) else None,
    )
    return (
        length(found["Acceleration"][targets] - acceleration) / length(acceleration),
        np.abs(found["Potential"][targets] - potential) / np.abs(potential).max(),
    )


@pytest.mark.parametrize(
    ("box", "settings"), [(0.0, {}), (1.0, {}), (1.0, {"mesh": 0})], ids=["open", "mesh", "ewald"]
)
@pytest.mark.parametrize("make", SETS)
def test_forces_are_within_half_a_percent_at_the_defaults(tmp_path, make, box, settings):
    positions = make(3001, np.random.default_rng(1))
    errors, of_potential = force_errors(tmp_path, positions, box, **settings)
    assert np.percentile(errors, 99) < 5e-3
    assert of_potential.max() < 5e-3


@pytest.mark.parametrize("box", [0.0, 1.0], ids=["open", "periodic"])
def test_forces_converge_with_the_tolerance(tmp_path, box):
    positions = direct_sum.two_clumps(3000, np.random.default_rng(2))
    loose, tight, tightest = (
        force_errors(tmp_path / str(value), positions, box, 100, tolerance=value)[0].max()
        for value in (1e-2, 1e-4, 1e-7)
    )
    assert tight < loose / 5
    assert tightest < 2e-5


def test_forces_hold_with_more_leaves_than_a_thread_keeps(tmp_path):
    errors, _ = force_errors(tmp_path, direct_sum.uniform(20000, np.random.default_rng(9)), 0, 100)
    assert errors.max() < 5e-3


def test_the_error_of_a_leafs_series_falls_with_the_fourth_power_of_the_distance(tmp_path):
    """A light leaf feels a flat one that has no octupole. A third leaf pulls 20 times as hard, or
    the second would be a partner, and stay out of the series."""
    rng = np.random.default_rng(10)
    light, half = rng.uniform(-1, 1, (16, 3)), rng.uniform(-1, 1, (8, 3))
    half[:, 0] = half[:, 1] + half[:, 2] / 2
    masses, errors = np.repeat([1e-9, 1, 2000], 16), []
    for distance in (5, 10):
        apart = distance * np.array([1, 0.8, 0.6])
        positions = np.vstack([light, apart + half, apart - half, light / 100 - 10 * apart])
        others = {1: {"Coordinates": positions, "Masses": masses}}
        result = run_at_rest(tmp_path / str(distance), others, tolerance=0.1)
        assert result.table("timings")["gravity_interactions"][-1] == 3 * 16 * 16 + 2 * 16 + 4
        found = result.snapshot(0, 1)["Acceleration"][:16]
        exact, _ = direct_sum.field(positions, masses, SOFTENING, np.arange(16))
        errors.append(length(found - exact).mean() / (16 / (apart @ apart)))
    assert errors[0] < 5 * (3 / 50) ** 2  # 5 (s / r)^4
    assert errors[1] < errors[0] / 14


@pytest.mark.quick
@pytest.mark.sanitize
def test_a_periodic_box_may_have_unequal_sides(tmp_path):
    sides = np.array([1.0, 2.5, 0.7])
    errors, of_potential = force_errors(
        tmp_path, np.random.default_rng(3).random((300, 3)) * sides, sides, 100, tolerance=1e-5
    )
    assert errors.max() < 1e-3
    assert of_potential.max() < 1e-4


def test_a_tiny_clump_far_from_the_rest_is_resolved(tmp_path):
    rng = np.random.default_rng(4)
    positions = np.vstack([rng.random((205, 3)), 0.7 + 1e-8 * rng.normal(size=(395, 3))])
    errors, _ = force_errors(tmp_path, positions, softening=1e-10)
    assert errors.max() < 1e-2


@pytest.mark.quick
def test_a_pair_takes_the_larger_softening_of_its_types(tmp_path):
    rng = np.random.default_rng(5)
    softening = [None, 0.1, 0.03, 0.002, 0.03, 0.3]
    others = {
        kind: {"Coordinates": direct_sum.cusped(count, rng), "Masses": rng.random(count) / count}
        for kind, count in {1: 900, 2: 700, 3: 500, 4: 30, 5: 2}.items()
    }
    result = run_at_rest(tmp_path, others, softening=softening)
    parts = [result.snapshot(0, kind) for kind in others]
    found = {
        name: np.concatenate([part[name] for part in parts]) for name in parts[0].keys() - {"Time"}
    }
    lengths = np.repeat(softening[1:], [len(part["Masses"]) for part in parts])
    targets = np.arange(1, len(lengths), 5)
    acceleration, potential = direct_sum.field(
        found["Coordinates"], found["Masses"], lengths, targets
    )
    errors = length(found["Acceleration"][targets] - acceleration) / length(acceleration)
    assert np.percentile(errors, 99) < 5e-3
    np.testing.assert_allclose(found["Potential"][targets], potential, rtol=2e-3)


def test_an_eccentric_binary_returns_after_one_period(tmp_path):
    """Of unit mass and semi-major axis, with eccentricity 0.8."""
    offset = np.array([[0.9, 0, 0], [-0.9, 0, 0]])
    stars = {"Coordinates": offset, "Velocities": np.roll(offset, 1, axis=1) / 0.9 / 6}
    path = write_ic(tmp_path / "ic.hdf5", NO_GAS, others={4: stars})
    result = run(tmp_path, {"initial_conditions.file": path, "time.end": 2 * np.pi, **gravity()})
    np.testing.assert_allclose(result.snapshot(-1, 4)["Coordinates"], offset, atol=3e-3)
    assert result.table("statistics")["total_energy"][0] == pytest.approx(-1 / 8, rel=1e-5)
    assert energy_drift(result) < 2e-3


def test_the_energy_is_right_in_rows_between_full_steps(tmp_path):
    result = run_problem(tmp_path, "evrard", 10, {"output.statistics_interval": 1e-6})
    assert (result.table("timings")["active"] < 0.5 * len(result.snapshot()["Masses"])).any()
    assert energy_drift(result) < 1e-3
    assert_same_bits(result, run_problem(tmp_path / "few rows", "evrard", 10))


def test_adaptive_softening_keeps_the_energy(tmp_path):
    settings = {"gravity.adaptive_softening": True, "time.max_step": 0.0025, **EVERYTHING}
    result = run_problem(tmp_path, "evrard", 8, {**settings, "time.end": 1.2})
    assert energy_drift(result) < 5e-4
    gas = result.snapshot()
    own = gas["SmoothingLength"] / direct_sum.SPLINE_PER_PLUMMER
    _, potential = direct_sum.field(
        gas["Coordinates"],
        gas["Masses"],
        own,
        np.arange(len(own)),
        combine=lambda a, b: (a + b) / 2,
    )
    np.testing.assert_allclose(gas["Potential"], potential - gas["Masses"] / own, rtol=1e-3)


def test_more_ranks_than_leaves_change_no_bit(tmp_path):
    path = write_ic(tmp_path / "ic.hdf5", NO_GAS, others={1: {"Coordinates": lattice(3)}})
    parameters = {"initial_conditions.file": path, "time.end": 0.1, **gravity(softening=0.05)}
    assert_same_bits(run(tmp_path / "one", parameters), run(tmp_path, parameters, ranks=3))


@pytest.mark.parametrize(
    "counts", [(5000, 50000), pytest.param((100000, 1000000), marks=pytest.mark.slow)]
)
def test_interactions_grow_no_faster_than_n_log_n(tmp_path, counts):
    per_logarithm = []
    for count in counts:
        others = {1: {"Coordinates": direct_sum.cusped(count, np.random.default_rng(8))}}
        step = run_at_rest(tmp_path / str(count), others).table("timings")[-1]
        per_logarithm.append(step["gravity_interactions"] / (count * np.log(count)))
    assert 0 < per_logarithm[1] < per_logarithm[0]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"kernel.dim": 2}, "needs three dimensions"),
        ({"box.boundaries": ["periodic", "open", "open"]}, "along all axes or none"),
        ({"gravity.softening": 0.2}, "beyond half the periodic box"),
        ({"box.size": [1, 1, 2000]}, "1000 times as long"),
        ({"gravity": {"self": False, "adaptive_softening": True}}, "needs gravity.self"),
    ],
)
def test_settings_that_gravity_cannot_run_are_refused(tmp_path, settings, cause):
    path = write_ic(tmp_path / "ic.hdf5", lattice(4), box=1.0)
    parameters = {"initial_conditions.file": path, "time.end": 1, "gravity.self": True}
    parameters |= {"gravity.constant": 1, "gravity.softening": 0.01, **settings}
    assert cause in run(tmp_path, parameters, status=2).stderr


@pytest.mark.parametrize(("scheme", "resolution"), [("classic", 10), ("modern", 20)])
def test_the_jeans_wave_has_its_frequency(tmp_path, scheme, resolution):
    """Without gravity it would be 21% higher."""
    report = reported(run_problem(tmp_path, "jeans", resolution, {"hydro.scheme": scheme}))
    assert report["angular frequency"] == pytest.approx(np.sqrt(4 * np.pi * (np.pi - 1)), rel=0.02)


def mass_radii(result, particle_type, percent):
    snapshots = (result.snapshot(k, particle_type) for k in range(len(result.snapshots)))
    return np.array([np.percentile(length(s["Coordinates"]), percent) for s in snapshots])


@pytest.mark.slow
def test_the_polytrope_holds_its_radius(tmp_path):
    result = run_problem(tmp_path, "polytrope", 32, {"output.snapshot_interval": 0.5}, timeout=1800)
    assert result.snapshot()["Time"] == 10
    for radii in mass_radii(result, 0, [50, 90]).T:
        np.testing.assert_allclose(radii, radii[0], rtol=0.02)


@pytest.mark.parametrize("resolution", [16, pytest.param(32, marks=pytest.mark.slow)])
def test_the_plummer_sphere_holds_its_radius_and_energy(tmp_path, resolution):
    """To four times the sampling noise of the half-mass radius of N / 2 pairs, 1.3 / sqrt(N)."""
    result = run_problem(tmp_path, "plummer", resolution, {"output.snapshot_interval": 2})
    np.testing.assert_allclose(mass_radii(result, 1, 50), 1.305, rtol=4 * 1.3 / resolution**1.5)
    assert result.table("statistics")["total_energy"][0] == pytest.approx(-3 * np.pi / 64, rel=0.03)
    assert energy_drift(result) < 1e-3


def test_a_softening_without_self_gravity_gets_a_warning(tmp_path):
    path = write_ic(tmp_path / "ic.hdf5", lattice(4))
    parameters = {"initial_conditions.file": path, "time.end": 1, "gravity.softening": 0.1}
    assert "no effect without gravity.self" in run(tmp_path, parameters, "--dry-run").stderr


def test_gravity_may_be_forced_on_at_a_restart(tmp_path):
    parameters = problem("evrard", 8, 0.8)
    run(tmp_path, {**parameters, **ONE_STEP, "gravity.self": False, "time.max_step": 1e-4})
    forced = run(tmp_path, parameters, "--restart", "--force")
    assert "warning: gravity.self changes" in forced.stderr
    speeds = [
        np.linalg.norm(result.snapshot()["Velocities"], axis=1).mean()
        for result in (forced, run(tmp_path / "whole", parameters))
    ]
    assert speeds[0] == pytest.approx(speeds[1], rel=0.02)
