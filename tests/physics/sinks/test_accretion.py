"""What sinks take, what that keeps, and where they form."""

import h5py
import numpy as np
import pytest

from harness import EVERYTHING, lattice, run, run_problem
from measures import length, reported
from restarting import ONE_STEP, assert_same_run
from sinks import (
    SELF_GRAVITY,
    SINK,
    TWO_CORES,
    ball,
    binary,
    isothermal,
    run_with,
    sinks,
    totals,
    turning,
    two_cores,
)

LONERS = {"kernel.h": 1e-4}


def test_gas_is_taken_by_its_depth_its_binding_and_its_angular_momentum(tmp_path):
    """Each particle is at x on the axis, with a speed along y or, from the last two on, along x."""
    taken = {(0.7, 5.0): True, (0.9, 0.5): True, (0.91, 1.3): False, (1.1, 0.0): False}
    positions = [[x, 0, 0] for x, _ in taken] + [[-0.9, 0, 0], [-0.95, 0, 0]]
    velocities = [[0, v, 0] for _, v in taken] + [[-1, 0, 0], [-2, 0, 0]]
    settings = {"sinks": {"accretion_radius": 1}, "time.end": 1e-3, **LONERS, **isothermal(0.01)}
    result = run_with(
        tmp_path,
        sinks([0, 0, 0]),
        settings,
        np.array(positions),
        Velocities=velocities,
        Masses=1e-6,
    )
    assert len(result.snapshot(0)["Masses"]) == 6
    assert list(result.snapshot()["ParticleIDs"]) == [3, 4, 6]


@pytest.mark.quick
@pytest.mark.parametrize("stepping", ["individual", "global"])
def test_accretion_keeps_mass_momentum_and_angular_momentum(tmp_path, stepping):
    """No pressure acts here, so nothing but the sinks could spoil them."""
    gas = 2 * ball(9) + [0.2, 0.1, 0]
    settings = {"sinks": {"accretion_radius": 0.25}, "time": {"end": 2, "stepping": stepping}}
    result = run_with(
        tmp_path,
        sinks(*binary(1, 0.3, (0.7, 0.3))),
        settings | LONERS | isothermal(1e-4),
        gas,
        Velocities=turning(gas, 0.15) + np.array([0.1, 0, 0]),
        Masses=0.5 / len(gas),
    )
    before, after = totals(result, 0), totals(result, -1)
    assert result.snapshot(-1, SINK)["Masses"].sum() > 1.15
    assert after[0] == pytest.approx(before[0], rel=1e-14)
    assert after[1] == pytest.approx(before[1], abs=2e-8)
    assert after[2] == pytest.approx(before[2], abs=2e-6)
    assert length(result.snapshot(-1, SINK)["Spin"]).max() > 1e-3
    table = result.table("statistics")
    assert table["angular_momentum_z"][-1] == pytest.approx(after[2][2], rel=1e-13)
    assert np.ptp(table["momentum_x"]) < 2e-8
    kept = table["total_energy"] + table["accreted_energy"]
    assert np.ptp(kept) < 2e-3 * np.ptp(table["kinetic_energy"])


def test_sleeping_gas_does_not_escape_a_fast_sink(tmp_path):
    """The gas would take one step for the whole run, and the sink bores a tunnel through it."""
    gas = lattice(16)
    others = sinks([-3, 0.5, 0.5], [50, 0, 0], 1e-3)
    settings = {"sinks": {"accretion_radius": 0.2}, "time.end": 0.12, **isothermal(1e-3)}
    result = run_with(tmp_path, others, settings, gas, Masses=1e-12)
    offsets = length(gas[:, 1:] - 0.5)
    left = np.isin(np.arange(1, len(gas) + 1), result.snapshot()["ParticleIDs"])
    assert np.array_equal(left, offsets > 0.8 * 0.2)


def test_the_table_has_each_sinks_history_and_rate(tmp_path):
    settings = {"sinks": {"accretion_radius": 0.3}, "time.end": 1, **isothermal(0.1)}
    result = run_with(tmp_path, sinks([0, 0, 0], ParticleIDs=[2**63 + 1]), settings, ball(9))
    table, last = result.table("sinks"), result.snapshot(-1, SINK)
    assert np.array_equal(table["time"], result.table("statistics")["time"])
    assert np.diff(table["time"]) * table["accretion_rate"][1:] == pytest.approx(
        np.diff(table["mass"]), abs=1e-12
    )
    assert [table[name][-1] for name in ("mass", "x", "vy", "spin_z")] == [
        last["Masses"][0],
        last["Coordinates"][0, 0],
        last["Velocities"][0, 1],
        last["Spin"][0, 2],
    ]
    assert f",{2**63 + 1}," in (result.output / "sinks.csv").read_text()


def test_a_run_goes_on_after_its_sink_has_taken_all_gas(tmp_path):
    settings = {
        **SELF_GRAVITY,
        "sinks": {"accretion_radius": 0.3},
        "time.end": 3,
        **isothermal(0.01),
    }
    result = run_with(tmp_path, sinks([0, 0, 0]), settings, ball(6), ranks=2)
    with h5py.File(result.snapshots[-1]) as file:
        assert "PartType0" not in file
    assert result.snapshot(-1, SINK)["Masses"] == pytest.approx([2], rel=1e-6)


def test_creation_accretion_and_a_merger_give_one_answer_on_1_4_and_7_ranks(tmp_path):
    parameters = {"initial_conditions.file": two_cores(tmp_path), **TWO_CORES, **EVERYTHING}
    expected = run(tmp_path / "one", parameters)
    assert (expected.stdout.count("forms at"), expected.stdout.count("has swallowed")) == (2, 1)
    before, after = totals(expected, 0), totals(expected, -1)
    assert after[0] == pytest.approx(before[0], rel=1e-14)
    assert after[2][2] == pytest.approx(before[2][2], rel=3e-3)
    assert_same_run(run(tmp_path / "four", parameters, ranks=4), expected)
    run(tmp_path / "seven", parameters | ONE_STEP)
    assert_same_run(run(tmp_path / "seven", parameters, "--restart", ranks=7), expected)


@pytest.mark.parametrize(
    ("why", "speed", "settings"),
    [("too warm", -0.3, isothermal(3)), ("expands", 0.8, {}), ("turns too fast", None, {})],
)
def test_no_sink_forms_from_gas_that_does_not_collapse(tmp_path, why, speed, settings):
    """The same core forms one at once if it is cold and falls in."""
    gas = ball(11) * length(ball(11))[:, None] ** 0.5
    common = {
        **SELF_GRAVITY,
        **isothermal(0.1),
        "sinks": {"accretion_radius": 0.3, "creation_density": 1.5},
        "time": {"end": 0.02, "max_step": 0.005},
    }
    velocities = -0.3 * gas + turning(gas, 8) if speed is None else speed * gas
    assert (
        "forms at"
        not in run_with(tmp_path / why, {}, common | settings, gas, Velocities=velocities).stdout
    )
    result = run_with(tmp_path / "cold", {}, common, gas, Velocities=-0.3 * gas)
    assert result.stdout.count("forms at") == 1
    assert length(result.snapshot()["Coordinates"]).min() > 0.2


def mean_rate(result, start):
    table = result.table("sinks")
    late = table["time"] >= start
    return np.polyfit(table["time"][late], table["mass"][late], 1)[0]


@pytest.mark.parametrize("resolution", [22, pytest.param(46, marks=pytest.mark.slow)])
def test_shus_collapse_has_its_accretion_rate(tmp_path, resolution):
    result = run_problem(tmp_path, "shu", resolution, threads=2)
    assert mean_rate(result, 0.05) == pytest.approx(5.591, rel=0.05)
    assert reported(result)["exact accretion rate"] == 5.591


@pytest.mark.slow
def test_bondis_flow_has_its_accretion_rate(tmp_path):
    result = run_problem(tmp_path, "bondi", 100, threads=2, timeout=900)
    assert mean_rate(result, 1) == pytest.approx(np.pi * np.exp(1.5), rel=0.05)


def test_bondis_flow_starts_on_the_transonic_solution(tmp_path):
    result = run_problem(tmp_path, "bondi", 30, {"time.end": 1e-3})
    gas = result.snapshot(0)
    r, v = length(gas["Coordinates"]), length(gas["Velocities"])
    assert np.array_equal(v > 1, r < 0.5)
    density = np.exp(1 / r - v**2 / 2)
    assert r**2 * density * v == pytest.approx(np.exp(1.5) / 4, rel=1e-3)
    assert np.median(gas["Density"] / density) == pytest.approx(1, rel=0.02)


@pytest.mark.slow
def test_the_cloud_of_boss_and_bodenheimer_forms_its_binary(tmp_path):
    result = run_problem(tmp_path, "boss_bodenheimer", 32, EVERYTHING, threads=2, timeout=1800)
    assert reported(result)["free-fall times"] == 1.5
    first, second = np.sort(result.snapshot(-1, SINK)["Masses"])[::-1][:2]
    assert first > second > 0.7 * first > 0.05
    before, after = totals(result, 0), totals(result, -1)
    assert after[0] == pytest.approx(before[0], rel=1e-14)
    assert after[2][2] == pytest.approx(before[2][2], rel=1e-3)


def test_a_clump_beside_a_sink_becomes_one_too_and_does_not_stall_the_run(tmp_path):
    gas = 0.05 * ball(7) + [0.75, 0, 0]
    settings = {"sinks": {"accretion_radius": 0.5, "creation_density": 1e3}, "time.end": 0.1}
    result = run_with(
        tmp_path,
        sinks([0, 0, 0]),
        settings | SELF_GRAVITY | isothermal(0.1),
        gas,
        Velocities=[0, 1.25, 0],
        Masses=0.2 / len(gas),
    )
    assert result.snapshot(-1, SINK)["Masses"] == pytest.approx([0.2, 1], abs=0.01)
    assert result.table("timings")["step"][-1] < 3000


@pytest.mark.parametrize("stepping", ["individual", "global"])
def test_a_birth_keeps_the_energy_and_the_fall_of_its_gas(tmp_path, stepping):
    """A small core turns into a sink while it falls toward a warm cloud, which sleeps."""
    core, cloud = 0.05 * ball(6) + [2, 0, 0], ball(9)
    masses = np.repeat([0.05 / len(core), 1 / len(cloud)], [len(core), len(cloud)])
    energies = np.repeat([0.01, 0.5], [len(core), len(cloud)])
    settings = {
        **SELF_GRAVITY,
        "sinks": {"accretion_radius": 0.08, "creation_density": 150},
        "time": {"end": 0.4, "stepping": stepping},
        "output.statistics_interval": 1e-4,
    }
    result = run_with(
        tmp_path, {}, settings, np.vstack([core, cloud]), Masses=masses, InternalEnergy=energies
    )
    sink, table = result.snapshot(-1, SINK), result.table("statistics")
    assert sink["Masses"] == pytest.approx([0.05])
    assert sink["Velocities"][0, 0] == pytest.approx(-0.4 / 2**2, rel=0.02)
    kept = table["total_energy"] + table["accreted_energy"]
    assert np.ptp(kept) < 0.1 * 0.05**2 / 0.05
