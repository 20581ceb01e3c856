"""Output times, individual steps and the limiter."""

import numpy as np
import pytest

from harness import finish, lattice, run, write_ic
from measures import energy_error
from restarting import launch

BLAST = {"initial_conditions": {"problem": "sedov", "resolution": 24}, "time.end": 0.05}


@pytest.mark.quick
@pytest.mark.parametrize("stepping", ["individual", "global"])
def test_snapshots_fall_on_the_requested_times(tmp_path, stepping):
    parameters = {
        "initial_conditions": {"problem": "box", "resolution": 8},
        "time": {"end": 0.7, "stepping": stepping},
        "output.snapshot_interval": 0.1,
    }
    result = run(tmp_path, parameters)
    times = [result.snapshot(k)["Time"] for k in range(len(result.snapshots))]
    assert times == [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]
    assert result.status == "finished"


def test_a_fixed_step_is_shortened_only_by_outputs(tmp_path):
    write_ic(tmp_path / "ic.hdf5", lattice(6), box=1.0)
    parameters = {
        "initial_conditions.file": "ic.hdf5",
        "time": {"end": 0.1, "fixed_step": 0.01},
        "output.snapshot_times": [0.035],
    }
    timings = run(tmp_path, parameters).table("timings")
    expected = [0.01, 0.02, 0.03, 0.035, 0.045, 0.055, 0.065, 0.075, 0.085, 0.095, 0.1]
    np.testing.assert_allclose(timings["time"], expected, rtol=1e-11)
    assert np.all(timings["active"] == 216)


@pytest.mark.parametrize("stepping", ["individual", "global"])
def test_no_step_exceeds_the_longest(tmp_path, stepping):
    write_ic(tmp_path / "ic.hdf5", lattice(6), box=1.0, InternalEnergy=1e-9)
    time = {"end": 0.3, "max_step": 0.0375, "stepping": stepping}
    timings = run(tmp_path, {"initial_conditions.file": "ic.hdf5", "time": time}).table("timings")
    np.testing.assert_allclose(np.diff(timings["time"], prepend=0), [0.0375] * 8, rtol=1e-9)


def test_individual_steps_follow_global_ones_with_far_fewer_updates(tmp_path):
    individual = run(tmp_path / "individual", BLAST)
    together = run(tmp_path / "global", {**BLAST, "time.stepping": "global"})
    updates = [result.table("timings")["active"].sum() for result in (individual, together)]
    assert updates[0] < 0.25 * updates[1]
    assert energy_error(individual) < 3e-3
    assert np.abs(individual.snapshot()["Density"] - together.snapshot()["Density"]).mean() < 0.01


@pytest.mark.quick
def test_a_blast_into_cold_gas_needs_the_limiter(tmp_path):
    assert energy_error(run(tmp_path, {**BLAST, "time.limiter_ratio": 1024})) > 0.03


def test_a_fixed_step_that_is_too_long_is_named(tmp_path):
    velocities = np.zeros((216, 3))
    velocities[6, 0] = 100
    write_ic(tmp_path / "ic.hdf5", lattice(6), box=1.0, Velocities=velocities)
    parameters = {"initial_conditions.file": "ic.hdf5", "time": {"end": 1, "fixed_step": 0.01}}
    message = run(tmp_path, parameters, status=1).stderr
    assert "particle 7 would move too far in one time.fixed_step (its speed is 100)" in message


@pytest.mark.parametrize("key", ["time.max_step", "time.fixed_step"])
def test_a_step_that_would_never_reach_the_end_is_refused(tmp_path, key):
    assert f"{key} makes 5e+11 steps" in run(tmp_path, {**BLAST, key: 1e-13}, status=2).stderr


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_particle_that_makes_the_run_crawl_is_named(tmp_path, ranks):
    stars = {"Coordinates": lattice(3), "Velocities": np.zeros((27, 3))}
    stars["Velocities"][20, 0] = 1e11
    write_ic(tmp_path / "ic.hdf5", np.zeros((0, 3)), box=1.0, others={1: stars})
    parameters = {"initial_conditions.file": "ic.hdf5", "time.end": 1}
    process = launch(tmp_path, {**parameters, "checkpoint.wall_limit_seconds": 30}, ranks=ranks)
    warning = process.stderr.readline()
    (tmp_path / "out" / "stop").touch()
    assert not finish(process).stderr
    assert "e+12 steps away at this pace: particle 21 needs" in warning
    assert "by the speed criterion" in warning


def test_cold_shear_crosses_a_thin_periodic_box_many_times(tmp_path):
    """Two slabs, far apart along the long axis, slide along the short one."""
    sites = (np.indices([8, 8, 1]).reshape(3, -1).T + 0.5) / 8 * [1, 1, 0]
    positions = np.concatenate([sites + np.array([x, 0, 0]) for x in (10, 70)])
    velocities = np.repeat([[0, 1.0, 0], [0, -1.0, 0]], len(sites), axis=0)
    write_ic(tmp_path / "ic.hdf5", positions, Velocities=velocities, InternalEnergy=1e-20)
    parameters = {
        "initial_conditions.file": "ic.hdf5",
        "kernel.dim": 2,
        "box.size": [128, 1],
        "time.end": 5.3,
    }
    final = run(tmp_path, parameters).snapshot()
    expected = (positions + 5.3 * velocities)[:, 1] % 1
    np.testing.assert_allclose(final["Coordinates"][:, 1], expected, atol=1e-6)


def test_step_settings_without_effect_are_named(tmp_path):
    box = {"initial_conditions": {"problem": "box", "resolution": 8}, "time.fixed_step": 0.1}
    assert not run(tmp_path, box, "--dry-run").stderr
    idle = {"max_step": 0.01, "courant": 0.1, "force_factor": 0.2, "limiter_ratio": 2}
    message = run(tmp_path, {**box, "time": idle}, "--dry-run").stderr
    assert all(f"time.{key} has no effect with time.fixed_step" in message for key in idle)


def test_a_schemes_own_step_settings_get_no_warning(tmp_path):
    parameters = {"initial_conditions": {"problem": "box", "resolution": 12}}
    parameters |= {"hydro.scheme": "modern", "time": {"end": 1, "fixed_step": 0.01}}
    assert "no effect" not in run(tmp_path, parameters, "--dry-run").stderr
