"""Killed jobs, full disks and failing ranks lose nothing."""

import contextlib
import os
import random
import resource
import shutil
import signal
import subprocess
import time

import pytest

from harness import (
    BINARY,
    Run,
    asphodel,
    assert_same_snapshot,
    finish,
    run,
    start,
    write_parameters,
)
from restarting import (
    BLAST,
    ENDLESS,
    ONE_STEP,
    assert_same_run,
    complaints,
    contents,
    launch,
    rank_processes,
    saved_state,
    wait_until,
)

COLLAPSE = {
    "initial_conditions": {"problem": "evrard", "resolution": 9},
    "time": {"end": 1.6, "stepping": "individual"},
    "gravity.self": True,
    "output": {"snapshot_interval": 0.1, "fields": "all", "precision": "double"},
}
EVERY_STEP = {"checkpoint.interval_seconds": 0}


def is_written(output, pattern, since):
    with contextlib.suppress(FileNotFoundError):
        return any(path.stat().st_mtime_ns > since for path in output.glob(pattern))


def kill_at_random(process, ranks, output, began, rng):
    """Kills one rank or all, soon after one of the moments of a job, unless it ends first."""
    moment, longest_delay = rng.choice(
        [
            ("status", 0.01),
            ("checkpoint*.partial", 0.005),
            ("snapshot*.partial", 0.005),
            ("checkpoint_incoming.hdf5*", 0.03),
            ("checkpoint.hdf5", 0.1),
        ]
    )
    wait_until(lambda: process.poll() is not None or is_written(output, moment, began), moment)
    time.sleep(rng.uniform(0, longest_delay))
    with contextlib.suppress(ProcessLookupError, FileNotFoundError):
        victims = rank_processes(process) if process.poll() is None else []
        rng.shuffle(victims)
        for victim in victims[: rng.choice([1, ranks])]:
            os.kill(victim, signal.SIGKILL)
    result = finish(process, status=None)
    assert all("so it starts again" in line for line in complaints(result.stderr))
    assert result.returncode in (0, -signal.SIGKILL, 128 + signal.SIGKILL), result.stderr


@pytest.mark.parametrize("wanted", [4, pytest.param(100, marks=pytest.mark.slow)])
def test_killed_jobs_give_the_uninterrupted_run(tmp_path, wanted):
    whole = run(tmp_path / "whole", COLLAPSE)
    assert whole.table("timings")["active"].min() < whole.table("timings")["active"].max() / 2
    rng = random.Random(wanted)
    broken = Run(tmp_path / "out")
    kills = in_writes = runs = ranks = step = 0
    while kills < wanted:
        ranks = rng.choice([count for count in (1, 2, 3, 4) if count != ranks])
        pace = {"checkpoint.interval_seconds": rng.choice([0, 0.01, 0.05])}
        began = time.time_ns()
        process = launch(tmp_path, {**COLLAPSE, **pace}, "--restart", ranks=ranks)
        kill_at_random(process, ranks, broken.output, began, rng)
        for snapshot in broken.snapshots:
            assert_same_snapshot(snapshot, whole.output / snapshot.name)
        if broken.status == "finished":
            assert_same_run(broken, whole)
            shutil.rmtree(broken.output)
            runs, step = runs + 1, 0
            continue
        kills += 1
        in_writes += is_written(broken.output, "*.partial", began)
        saved = [saved_state(path) for path in broken.output.glob("checkpoint*.hdf5")]
        last_step, step = step, max((state["history.step"][0] for state in saved), default=0)
        assert step >= last_step
    assert_same_run(run(tmp_path, COLLAPSE, "--restart", ranks=ranks % 4 + 1), whole)
    print(f"{in_writes} of {kills} kills, in {runs + 1} runs, broke off a write")
    assert in_writes >= wanted // 5


# Leaves $1 KiB free for the job, whose arguments follow, and then makes room.
ON_A_DISK_THAT_FILLS = """
free=$1 && shift
mount -t tmpfs -o size=8m small out || exit
"$ASPHODEL" run params.yml --set time.end=0.02 >/dev/null && cp -r out before || exit
head -c ${free}k /dev/zero >out/spare
cat /dev/zero >out/filler 2>/dev/null
rm out/spare
"$@" --restart >/dev/null
echo $?
rm out/filler && cp -r out full
"$ASPHODEL" run params.yml --restart >/dev/null && cp -r out after
"""


def fill_the_disk(directory, settings, free, ranks):
    """Returns the job's status and complaints, having checked that nothing was lost."""
    private = ["--map-root-user", "--mount"]
    if subprocess.run(["unshare", *private, "true"], check=False).returncode != 0:
        pytest.skip("a small disk needs a private mount namespace")
    write_parameters(directory / "params.yml", {**BLAST, **settings})
    (directory / "out").mkdir()
    job = "mpirun", "-np", ranks, BINARY, "run", "params.yml"
    command = *private, "sh", "-c", ON_A_DISK_THAT_FILLS, "sh", free, *job
    result = finish(start(*command, binary="unshare", cwd=directory, env={"ASPHODEL": BINARY}))
    assert_same_run(Run(directory / "after"), run(directory / "whole", BLAST))

    before, full = contents(directory / "before"), contents(directory / "full")
    assert all(full[name] == before[name] for name in before if name.startswith("snapshot"))
    assert not [name for name in full if name.endswith(".partial")]
    asphodel("info", directory / "full" / "checkpoint.hdf5")
    assert Run(directory / "full").status == {"0\n": "finished", "1\n": "failed"}[result.stdout]
    return int(result.stdout), result.stderr.splitlines()


@pytest.mark.parametrize(
    ("settings", "free", "name"),
    [
        ({}, 280, "snapshot_0002.hdf5"),
        (EVERY_STEP, 320, "checkpoint_incoming.hdf5"),
    ],
)
def test_a_full_disk_loses_nothing(tmp_path, settings, free, name):
    status, lines = fill_the_disk(tmp_path, settings, free, ranks=2)
    assert status == 1
    assert len(lines) == 1
    assert lines[0].endswith(f"out/{name}: cannot write: No space left on device")


@pytest.mark.slow
@pytest.mark.parametrize("free", [0, 4, 12, *range(250, 1100, 70)])
@pytest.mark.parametrize("settings", [{}, EVERY_STEP], ids=["at_the_end", "every_step"])
def test_a_disk_may_fill_at_any_point(tmp_path, settings, free):
    status, lines = fill_the_disk(tmp_path, settings, free, ranks=3)
    assert len(lines) == status


@pytest.mark.parametrize("rank", [0, 2])
def test_one_rank_that_cannot_write_ends_the_job(tmp_path, rank):
    result = run(tmp_path, {**ENDLESS, **ONE_STEP})
    before = contents(result.output)
    process = launch(tmp_path, ENDLESS, "--restart", ranks=3)
    timings = result.output / "timings.csv"
    wait_until(lambda: timings.stat().st_size > len(before[timings.name]), "more steps")
    victim = sorted(rank_processes(process))[rank]
    resource.prlimit(victim, resource.RLIMIT_FSIZE, (1000, 1000))
    os.kill(victim, signal.SIGUSR1)
    (line,) = complaints(finish(process, status=1, timeout=30).stderr)
    assert "cannot write" in line
    assert result.status == "failed"
    after = contents(result.output)
    assert {name for name in after if name[0] != "."} == set(before)
    assert all(after[name] == before[name] for name in before if name.endswith(".hdf5"))
    assert run(tmp_path, {**ENDLESS, **ONE_STEP}, "--restart").status == "stopped"


def test_ranks_out_of_memory_end_the_job_with_one_message(tmp_path):
    path = write_parameters(
        tmp_path / "params.yml", {"initial_conditions": {"problem": "box", "resolution": 130}}
    )
    job = BINARY, "run", path
    short = "prlimit", f"--data={80 << 20}"
    result = finish(start("-np", 1, *job, ":", "-np", 2, *short, *job, binary="mpirun"), status=1)
    (line,) = complaints(result.stderr)
    assert "out of memory" in line
    assert Run(tmp_path / "out").status == "failed"


def test_a_directory_that_cannot_be_made_ends_the_job(tmp_path):
    (tmp_path / "out").symlink_to("absent/out")
    (line,) = run(tmp_path, BLAST, ranks=2, status=1).stderr.splitlines()
    assert line.endswith("out: cannot write: No such file or directory")
