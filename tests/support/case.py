"""Short runs that tests/engine/test_one_answer.py repeats on every layout.

A folder of tests lists its own in a file cases.py, as CASES = {name: Case(...)}. Each module of
src/physics must have such a file in tests/physics/<module>.
"""

import runpy
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from harness import EVERYTHING, REPOSITORY, Run, asphodel
from restarting import saved_state

TESTS = REPOSITORY / "tests"


@dataclass(frozen=True)
class Case:
    # As harness.run takes them, with "time.end" spelled so. Each half of the run needs two steps.
    settings: dict
    # Writes ic.hdf5 into the directory that it is given.
    initial_conditions: Callable[[Path], object] | None = None
    # Asserts, of the run on one rank, that what the case is for took place.
    check: Callable[[Run], None] | None = None
    # The same of each uninterrupted run on several ranks, for what takes place only there.
    check_on_ranks: Callable[[Run], None] | None = None
    # Also runs on layouts.MANY_RANKS, which is worth its time where ranks talk in a new way.
    many_ranks: bool = False
    # Is in tools/test.sh --quick. Each module needs one such case.
    quick: bool = False
    # The names of the layouts on which it also runs under the sanitizers.
    sanitize: Collection[str] = ()
    # Those of layouts.ON_DEVICE on which tools/test.sh runs it. On the others it is marked slow.
    emulate: Collection[str] = ()

    def prepare(self, directory):
        """Returns the parameters, with every field written in full at least twice on the way."""
        end = self.settings["time.end"]
        outputs = {"output.snapshot_interval": end / 2, "output.statistics_interval": end / 20}
        parameters = EVERYTHING | outputs | self.settings
        if self.initial_conditions:
            self.initial_conditions(directory)
            parameters["initial_conditions.file"] = directory / "ic.hdf5"
        return parameters


def problem(name, resolution, end, **sections):
    """The settings of a built-in problem."""
    start = {"problem": name, "resolution": resolution}
    return {"initial_conditions": start, "time.end": end, **sections}


def find_cases():
    """All cases, by names such as "physics/gravity/galaxy"."""
    return {
        f"{path.parent.relative_to(TESTS)}/{name}": case
        for path in sorted(TESTS.rglob("cases.py"))
        for name, case in runpy.run_path(str(path))["CASES"].items()
    }


def assert_sorted_on_the_way(result):
    assert saved_state(result.output / "checkpoint.hdf5")["history.updates_at_last_sort"][0] > 0


def assert_steps_differ(result):
    """On average, a step updates fewer than half of the particles."""
    active = result.table("timings")["active"]
    assert active.mean() < 0.5 * active.max()


def assert_box_grew(result):
    """Against a job of one step with the same parameters."""
    start = result.output.with_name("first_step")
    stop = ["--set", "checkpoint.wall_limit_seconds=1e-6", "--set", f"output.directory={start}"]
    asphodel("run", result.output.with_name("params.yml"), *stop)
    first, last = (saved_state(path / "checkpoint.hdf5") for path in (start, result.output))
    assert (last["box.range"] >= 2 * first["box.range"]).all()
