"""What the benchmark needs from a simulation code, and one measured run of it."""

import math
import os
import shlex
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, Popen
from typing import NamedTuple

from problems import Problem, snapshot_time

LOG_LINES_SHOWN = 20
AS_ANY_USER = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
# GNU time stands between mpirun and the program, so that each rank adds a line of its own.
PEAKS_FILE = "peak_kibibytes.txt"
RECORD_PEAK = ("time", "--append", f"--output={PEAKS_FILE}", "--format=%M")


class BenchError(Exception):
    """A failure that the user can act on; shown without a traceback."""


class Step(NamedTuple):
    updates: int
    seconds: float


class Run(NamedTuple):
    wall_seconds: float
    updates: int
    updates_per_core_second: float
    peak_bytes: int  # resident, summed over the ranks
    snapshot: Path


@dataclass(frozen=True)
class Code(ABC):
    binary: Path
    ranks: int
    threads: int
    overrides: tuple[str, ...]  # KEY=VALUE, with the code's own keys

    @abstractmethod
    def prepare(self, problem: Problem, directory: Path) -> list[str]:
        """Write the parameters beside ic.hdf5; return the command that fills out/ from there."""

    @abstractmethod
    def steps(self, directory: Path) -> list[Step]:
        """The steps of a finished run, without start-up and output."""

    def __str__(self) -> str:
        return " ".join([str(self.binary), *self.overrides, f"{self.ranks}x{self.threads}"])

    def launch(self, *arguments: str) -> list[str]:
        # Open MPI binds a rank to one core, which all of its threads would then share.
        binding = ["--bind-to", "none"] if self.threads > 1 else []
        mpirun = ["mpirun", "-np", str(self.ranks), *binding] if self.ranks > 1 else []
        return [*mpirun, *RECORD_PEAK, str(self.binary.absolute()), *arguments]


def write_yaml(path: Path, sections: Mapping[str, Mapping[str, object]]) -> None:
    """Two levels, as Asphodel and SWIFT both read them. Entries that are None are left out."""
    with path.open("w") as file:
        for section, entries in sections.items():
            lines = [f"  {key}: {value}\n" for key, value in entries.items() if value is not None]
            file.writelines([f"{section}:\n", *lines] if lines else [])


def kill_session(leader: int) -> None:
    """Open MPI gives each rank a process group of its own, but leaves it in mpirun's session."""
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(ProcessLookupError):
            if os.getsid(int(entry.name)) == leader:
                os.kill(int(entry.name), signal.SIGKILL)


def wait(process: Popen[bytes], seconds: float | None) -> int:
    try:
        return process.wait(seconds)
    except BaseException:
        process.kill()
        kill_session(process.pid)
        process.wait()
        raise


def execute(
    command: list[str], directory: Path, threads: int = 1, seconds: float | None = None
) -> str:
    """Run `command` in `directory` and return what it printed.

    After `seconds`, all its processes are killed and TimeoutExpired is raised.
    """
    env = {**os.environ, **AS_ANY_USER, "OMP_NUM_THREADS": str(threads)}
    with (directory / "log.txt").open("w+", errors="replace") as log:
        process = Popen(
            command,
            cwd=directory,
            env=env,
            stdin=DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=seconds is not None,
        )
        status = wait(process, seconds)
        log.seek(0)
        printed = log.read()
    if status != 0:
        raise failure(f"'{shlex.join(command)}' ended with status {status}", printed)
    return printed


def failure(what: str, printed: str) -> BenchError:
    last_lines = printed.splitlines()[-LOG_LINES_SHOWN:]
    return BenchError("\n  ".join([f"{what}; it printed:", *last_lines]))


def measure(code: Code, problem: Problem, directory: Path) -> Run:
    directory.mkdir()
    # A fixed name spares the codes' parsers any odd characters in the path.
    (directory / "ic.hdf5").symlink_to(problem.file)
    command = code.prepare(problem, directory)
    start = time.perf_counter()
    printed = execute(command, directory, code.threads)
    wall_seconds = time.perf_counter() - start

    # GADGET-4 ends with status 0 on some errors, and so does a run that was asked to stop.
    snapshot = max(directory.glob("out/snapshot_*.hdf5"), default=None)
    if not (snapshot and math.isclose(snapshot_time(snapshot), problem.end_time, rel_tol=1e-6)):
        raise failure(f"{code} wrote no snapshot at t = {problem.end_time:g}", printed)
    steps = code.steps(directory)
    core_seconds = code.ranks * code.threads * sum(step.seconds for step in steps)
    if core_seconds == 0:
        raise BenchError(f"{code} took too few steps to time; give a later --end")
    if problem.fixed_step and any(step.updates != problem.particles for step in steps):
        raise BenchError(f"{code} did not update all {problem.particles} particles in every step")
    updates = sum(step.updates for step in steps)
    peak_bytes = 1024 * sum(map(int, (directory / PEAKS_FILE).read_text().split()))
    return Run(wall_seconds, updates, updates / core_seconds, peak_bytes, snapshot)
