"""What the tests of checkpoints, faults and Slurm share."""

import time
from pathlib import Path

import h5py
import numpy as np

from harness import BINARY, Run, assert_same_bits, start, write_parameters

# A second or less, with steps of several lengths and a few sorts.
BLAST = {
    "initial_conditions": {"problem": "sedov", "resolution": 24},
    "kernel.dim": 2,
    "time.end": 0.06,
    "output.snapshot_interval": 0.02,
    "output.statistics_interval": 1e-3,
}
ENDLESS = {**BLAST, "time.fixed_step": 1e-9}
# With these, a job stops after its first step.
ONE_STEP = {"checkpoint.wall_limit_seconds": 1e-6}


def launch(directory, parameters, *arguments, **options):
    """Like harness.run, but returns the process while it runs."""
    path = write_parameters(directory / "params.yml", {**parameters, "output.directory": "out"})
    return start("run", path, *arguments, **options)


def wait_until(condition, what, seconds=60, pause=0.002):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(pause)


def descendants(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for children in lists for child in children.read_text().split()]
    return [each for child in children for each in (child, *descendants(child))]


def rank_processes(process):
    """The process IDs of the ranks that a process from `launch` is, or has started."""
    if process.args[0] != "mpirun":
        return [process.pid]
    return [pid for pid in descendants(process.pid) if Path(f"/proc/{pid}/exe").resolve() == BINARY]


def saved_state(path):
    with h5py.File(path) as file:
        return dict(file["State"].attrs)


def saved_time(path):
    state = saved_state(path)
    share = state["clock.now"][0] / 2**51
    return state["history.epoch.start"][0] + share * state["history.epoch.length"][0]


def contents(directory):
    files = (path for path in directory.rglob("*") if path.is_file())
    return {str(path.relative_to(directory)): path.read_bytes() for path in files}


def complaints(stderr):
    return [line for line in stderr.splitlines() if line.startswith("asphodel:")]


def assert_same_run(ours: Run, theirs: Run):
    """The same snapshots, statistics and steps, and nothing half-written."""
    assert ours.status == theirs.status == "finished"
    assert_same_bits(ours, theirs)
    for name in ["statistics.csv", *(path.name for path in theirs.output.glob("sinks.csv"))]:
        assert (ours.output / name).read_text() == (theirs.output / name).read_text()
    for column in ("step", "time", "active"):
        assert np.array_equal(ours.table("timings")[column], theirs.table("timings")[column])
    assert not list(ours.output.glob("*.partial"))
