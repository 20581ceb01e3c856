"""A run that is stopped and continued is the run that was never stopped."""

import os
import shutil
import signal
import time

import h5py
import numpy as np
import pytest

from harness import (
    BINARY,
    Run,
    asphodel,
    assert_same_snapshot,
    finish,
    lattice,
    load_snapshot,
    run,
    start,
    stop,
    write_ic,
    write_parameters,
)
from restarting import (
    BLAST,
    ENDLESS,
    ONE_STEP,
    assert_same_run,
    contents,
    launch,
    rank_processes,
    saved_state,
    saved_time,
    wait_until,
)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return run(tmp_path_factory.mktemp("whole"), BLAST)


@pytest.fixture(scope="module")
def after_one_step(tmp_path_factory):
    return run(tmp_path_factory.mktemp("stopped"), {**BLAST, **ONE_STEP})


@pytest.fixture
def stopped(after_one_step, tmp_path):
    return Run(shutil.copytree(after_one_step.output, tmp_path / "out"))


@pytest.fixture
def finished(whole, tmp_path):
    return Run(shutil.copytree(whole.output, tmp_path / "out"))


def times(result):
    return [result.snapshot(k)["Time"] for k in range(len(result.snapshots))]


@pytest.mark.quick
@pytest.mark.sanitize
def test_a_stopped_run_continues_on_other_ranks_and_threads(whole, stopped, tmp_path):
    assert stopped.status == "stopped"
    result = run(tmp_path, {**BLAST, **ONE_STEP}, "--restart", ranks=3)
    assert result.status == "stopped"
    assert "Stopped by the wall-clock limit" in result.stdout
    assert saved_state(result.output / "checkpoint.hdf5")["history.step"] == 2
    assert saved_state(result.output / "checkpoint_previous.hdf5")["history.step"] == 1
    assert_same_run(run(tmp_path, BLAST, "--restart", threads=2), whole)


def test_restart_starts_afresh_where_there_is_no_run(whole, tmp_path):
    assert_same_run(run(tmp_path, BLAST, "--restart"), whole)


@pytest.mark.parametrize("keeps_checkpoint", [True, False])
def test_restart_leaves_a_finished_run_alone(finished, tmp_path, keeps_checkpoint):
    if not keeps_checkpoint:
        (finished.output / "checkpoint.hdf5").unlink()
    before = contents(finished.output)
    assert "is finished" in run(tmp_path, BLAST, "--restart").stdout
    assert contents(finished.output) == before


def test_a_later_end_continues_a_finished_run(whole, tmp_path):
    run(tmp_path, {**BLAST, "time.end": 0.04})
    assert_same_run(run(tmp_path, BLAST, "--restart"), whole)


def test_an_end_between_outputs_keeps_its_snapshot(tmp_path):
    run(tmp_path, {**BLAST, "time.end": 0.03})
    assert times(run(tmp_path, BLAST, "--restart")) == [0, 0.02, 0.03, 0.04, 0.06]


def test_a_moved_run_of_fewer_particles_than_ranks_needs_no_initial_conditions(tmp_path):
    path = write_ic(tmp_path / "ic.hdf5", np.eye(3), Velocities=np.eye(3))
    parameters = {"initial_conditions.file": path, "time": {"end": 1, "max_step": 0.1}}
    uninterrupted = run(tmp_path / "whole", parameters)
    run(tmp_path / "here", {**parameters, **ONE_STEP})
    path.unlink()
    there = (tmp_path / "here").rename(tmp_path / "there")
    assert_same_run(run(there, parameters, "--restart", ranks=4), uninterrupted)


def test_the_used_parameters_continue_the_run(whole, stopped):
    settings = f"output.directory={stopped.output}", "checkpoint.wall_limit_seconds=1000"
    overrides = [word for setting in settings for word in ("--set", setting)]
    asphodel("run", stopped.output / "used_parameters.yml", "--restart", *overrides)
    assert_same_run(stopped, whole)


def test_outputs_and_the_end_may_change(stopped, tmp_path):
    changes = {"output.snapshot_interval": 0.015, "output.precision": "double", "time.end": 0.04}
    result = run(tmp_path, {**BLAST, **changes}, "--restart")
    assert times(result) == pytest.approx([0, 0.015, 0.03, 0.04], rel=1e-15)
    assert result.snapshot()["Density"].dtype == np.float64
    assert np.all(np.diff(result.table("statistics")["time"]) > 0)
    assert np.all(np.diff(result.table("timings")["step"]) == 1)


@pytest.mark.parametrize(
    ("changes", "arguments", "message"),
    [
        ({"eos.gamma": 1.4}, ["--restart"], "eos.gamma is 1.4, but the checkpoint has 1.66"),
        ({"initial_conditions.resolution": 20}, ["--restart", "--force"], "cannot change within"),
        ({"time.end": 1e-12}, ["--restart"], "is not after the checkpoint's time"),
        ({}, [], "give --restart"),
    ],
)
def test_a_refused_restart_changes_nothing(stopped, tmp_path, changes, arguments, message):
    before = contents(stopped.output)
    assert message in run(tmp_path, {**BLAST, **changes}, *arguments, status=2).stderr
    assert contents(stopped.output) == before


def test_a_forced_change_takes_effect(whole, stopped, tmp_path):
    result = run(tmp_path, {**BLAST, "eos.gamma": 1.4}, "--restart", "--force")
    assert "warning: eos.gamma changes" in result.stderr
    assert_same_snapshot(stopped.snapshots[0], whole.snapshots[0])
    assert result.snapshot()["Density"].max() > 1.05 * whole.snapshot()["Density"].max()


def test_a_deleted_gamma_is_a_change_and_that_of_the_file_is_kept(tmp_path):
    path = write_ic(tmp_path / "ic.hdf5", lattice(5), box=1.0)
    with h5py.File(path, "r+") as file:
        file.create_group("HydroScheme").attrs["Adiabatic index"] = 1.4
    parameters = {"initial_conditions.file": path, "time.end": 1, **ONE_STEP}
    run(tmp_path / "given", {**parameters, "eos.gamma": 1.2})
    assert "checkpoint has 1.2" in run(tmp_path / "given", parameters, "--restart", status=2).stderr
    run(tmp_path, parameters)
    forced = run(tmp_path, {**parameters, "hydro.alpha": 2}, "--restart", "--force")
    assert "gamma: 1.4\n" in (forced.output / "used_parameters.yml").read_text()


def test_a_gas_without_internal_energies_is_not_forced_to_be_ideal(tmp_path):
    box = {"initial_conditions": {"problem": "box", "resolution": 8}}
    run(tmp_path, {**box, "eos": {"type": "isothermal", "sound_speed": 1}, **ONE_STEP})
    assert "eos.type is ideal" in run(tmp_path, box, "--restart", "--force", status=2).stderr


def test_a_run_that_lost_its_checkpoint_is_not_started_over(finished, tmp_path):
    (finished.output / "checkpoint.hdf5").unlink()
    before = contents(finished.output)
    result = run(tmp_path, {**BLAST, "time.end": 0.08}, "--restart", status=2)
    assert "lost its checkpoint" in result.stderr
    assert contents(finished.output) == before


def test_info_describes_a_checkpoint(after_one_step):
    path = after_one_step.output / "checkpoint.hdf5"
    text = asphodel("info", path).stdout
    for expected in ("format 1", "all correct", f"{saved_time(path):.4g}", "sedov"):
        assert expected in text


@pytest.mark.sanitize
@pytest.mark.parametrize("ranks", [1, 3])
def test_the_last_checkpoint_converts_to_the_last_snapshot(whole, tmp_path, ranks):
    for name, source in (("ours", "checkpoint.hdf5"), ("theirs", whole.snapshots[-1].name)):
        for suffix in ("hdf5", "csv"):
            asphodel("convert", whole.output / source, tmp_path / f"{name}.{suffix}", ranks=ranks)
    assert_same_snapshot(tmp_path / "ours.hdf5", whole.snapshots[-1])
    assert (tmp_path / "ours.csv").read_text() == (tmp_path / "theirs.csv").read_text()
    assert {path.suffix for path in tmp_path.iterdir()} == {".hdf5", ".xmf", ".csv"}


def test_a_checkpoint_in_the_middle_of_steps_converts_to_that_moment(tmp_path):
    start_at = lattice(3)
    velocities = np.outer(np.geomspace(1, 100, 27), [1, 2, 3])
    stars = {"Coordinates": start_at, "Velocities": velocities}
    write_ic(tmp_path / "ic.hdf5", np.zeros((0, 3)), others={1: stars})
    out = run(tmp_path, {"initial_conditions.file": "ic.hdf5", "time.end": 1, **ONE_STEP}).output
    assert Run(out).table("timings")["active"][0] < 27
    asphodel("convert", out / "checkpoint.hdf5", tmp_path / "now.hdf5")
    now = load_snapshot(tmp_path / "now.hdf5", 1)
    assert now["Time"] == saved_time(out / "checkpoint.hdf5") > 0
    assert now["Coordinates"] == pytest.approx(start_at + velocities * now["Time"], abs=1e-12)


def test_a_checkpoint_is_not_taken_for_initial_conditions(after_one_step, tmp_path):
    parameters = {
        "initial_conditions.file": after_one_step.output / "checkpoint.hdf5",
        "time.end": 1,
    }
    assert "is a checkpoint" in run(tmp_path, parameters, status=2).stderr


@pytest.fixture
def begin_endless(tmp_path):
    """Starts a run that would take days, and waits until it steps."""
    processes = []

    def begin(settings=None, **options):
        processes.append(launch(tmp_path, {**ENDLESS, **(settings or {})}, **options))
        wait_until((tmp_path / "out" / "snapshot_0000.hdf5").exists, "the first snapshot")
        return processes[-1]

    yield begin
    for process in processes:
        if process.returncode is None:
            stop(process)


def assert_stopped_by(cause, process, directory):
    assert f"Stopped by {cause}" in finish(process).stdout
    result = Run(directory / "out")
    assert result.status == "stopped"
    step = saved_state(result.output / "checkpoint.hdf5")["history.step"]
    assert step == result.table("timings")["step"][-1]


@pytest.mark.any_stack
@pytest.mark.parametrize(
    ("name", "ranks"),
    [("SIGUSR1", 2), ("SIGHUP", 2), ("SIGHUP", 1), ("SIGTERM", 1), ("SIGINT", 1), ("SIGXCPU", 1)],
)
def test_a_signal_to_one_rank_stops_the_run(begin_endless, tmp_path, name, ranks):
    process = begin_endless(ranks=ranks)
    os.kill(rank_processes(process)[-1], signal.Signals[name])
    assert_stopped_by(name, process, tmp_path)


@pytest.mark.any_stack
def test_under_nohup_a_hang_up_does_not_stop_the_run(tmp_path):
    path = write_parameters(tmp_path / "params.yml", ENDLESS)
    process = start(BINARY, "run", path, binary="nohup")
    wait_until((tmp_path / "out" / "snapshot_0000.hdf5").exists, "the first snapshot")
    process.send_signal(signal.SIGHUP)
    time.sleep(0.5)
    (tmp_path / "out" / "stop").touch()
    assert_stopped_by("the stop file", process, tmp_path)


@pytest.mark.any_stack
def test_a_closed_output_leaves_a_checkpoint(whole, tmp_path):
    process = launch(tmp_path, BLAST)
    process.stdout.close()
    assert process.wait(60) == 0
    assert Run(tmp_path / "out").status == "stopped"
    assert_same_run(run(tmp_path, BLAST, "--restart"), whole)


@pytest.mark.quick
def test_the_interval_saves_and_goes_on_until_the_stop_file(begin_endless, tmp_path):
    process = begin_endless({"checkpoint.interval_seconds": 0.02})
    wait_until((tmp_path / "out" / "checkpoint_previous.hdf5").exists, "a second checkpoint")
    (tmp_path / "out" / "stop").touch()
    assert_stopped_by("the stop file", process, tmp_path)
    assert not (tmp_path / "out" / "stop").exists()


def test_the_run_stops_a_margin_before_the_slurm_job_ends(begin_endless, tmp_path):
    job = {"SLURM_JOB_END_TIME": str(int(time.time()) + 3000)}
    process = begin_endless({"checkpoint.margin_seconds": 3000}, env=job)
    assert_stopped_by("the wall-clock limit", process, tmp_path)


def test_an_older_slurm_is_asked_for_the_time_left(tmp_path):
    squeue = tmp_path / "squeue"
    squeue.write_text('#!/bin/sh\n[ "$*" = "-h -j 17 -o %L" ] && echo 0-01:02:03\n')
    squeue.chmod(0o755)
    job = {"SLURM_JOB_ID": "17", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    result = run(tmp_path, {**BLAST, "time.end": 1e-4}, env=job)
    assert "limit is in 3723 s" in result.stdout
    assert result.status == "finished"


def test_a_second_job_is_kept_out_but_a_dead_one_blocks_nothing(begin_endless, tmp_path):
    first = begin_endless()
    first.send_signal(signal.SIGSTOP)
    try:
        before = contents(tmp_path / "out")
        assert "another job is writing" in run(tmp_path, BLAST, "--overwrite", status=2).stderr
        assert contents(tmp_path / "out") == before
    finally:
        first.kill()
    finish(first, status=-signal.SIGKILL)
    assert run(tmp_path, {**ENDLESS, **ONE_STEP}, "--restart").status == "stopped"


def test_a_run_keeps_its_identity_on_other_ranks_and_across_a_restart(tmp_path):
    whole = run(tmp_path / "whole", BLAST)
    run(tmp_path, {**BLAST, **ONE_STEP}, ranks=3)
    identities = set()
    for path in whole.snapshots + run(tmp_path, BLAST, "--restart", ranks=2).snapshots:
        with h5py.File(path) as file:
            identities.add(int(file["Asphodel"].attrs["Run"]))
    assert len(identities) == 1
    assert identities != {0}
