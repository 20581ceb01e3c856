"""What the benchmark needs from a simulation code, and one measured run of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from problems import Problem
from process import BenchError, Layout, log_tail, run_timed


@dataclass(frozen=True)
class Step:
    updates: int
    seconds: float


class Code(Protocol):
    @property
    def binary(self) -> Path: ...

    @property
    def layout(self) -> Layout: ...

    @property
    def snapshot_pattern(self) -> str:
        """Matches the snapshots under a run's directory; the final one sorts last."""

    def prepare(self, problem: Problem, directory: Path) -> list[str]:
        """Write the parameter file into `directory`; return the command to run there."""

    def steps(self, directory: Path) -> list[Step]:
        """The steps of a finished run, without start-up and output."""


@dataclass(frozen=True)
class Run:
    wall_seconds: float
    updates: int
    updates_per_core_second: float
    snapshot: Path


def label(code: Code) -> str:
    return f"{code.binary.name} {code.layout}"


def measure(code: Code, problem: Problem, directory: Path) -> Run:
    directory.mkdir()
    wall_seconds = run_timed(code.prepare(problem, directory), code.layout.threads, directory)
    # GADGET-4 ends with status 0 on some errors, so success is judged by the output too.
    snapshots = sorted(directory.glob(code.snapshot_pattern))
    if not snapshots:
        raise BenchError(f"{label(code)} wrote no snapshot{log_tail(directory)}")
    steps = code.steps(directory)
    updates = sum(step.updates for step in steps)
    core_seconds = code.layout.cores * sum(step.seconds for step in steps)
    if updates == 0 or core_seconds <= 0:
        raise BenchError(f"{label(code)} reported no timed steps{log_tail(directory)}")
    check_all_active(code, problem, steps)
    return Run(wall_seconds, updates, updates / core_seconds, snapshots[-1])


def check_all_active(code: Code, problem: Problem, steps: Sequence[Step]) -> None:
    for step in steps:
        if problem.particles is not None and step.updates != problem.particles:
            raise BenchError(
                f"{label(code)} updated {step.updates} particles in a step, not"
                f" {problem.particles}; does --resolution match the initial conditions?"
            )
