"""Launch a program on ranks and threads, and measure its wall time."""

import os
import shlex
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

LOG_LINES_SHOWN = 12


class BenchError(Exception):
    """A failure that the user can act on; shown without a traceback."""


@dataclass(frozen=True)
class Layout:
    ranks: int
    threads: int

    @property
    def cores(self) -> int:
        return self.ranks * self.threads

    def __str__(self) -> str:
        return f"{self.ranks}x{self.threads}"


def mpirun(layout: Layout) -> list[str]:
    # Open MPI binds a rank to one core, which all of its threads would then share.
    binding = ["--bind-to", "none"] if layout.threads > 1 else []
    return ["mpirun", "-np", str(layout.ranks), *binding]


def run_timed(command: Sequence[str], threads: int, directory: Path) -> float:
    """Run `command` in `directory`, logging to a file there, and return the wall seconds."""
    environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
    if os.geteuid() == 0:
        environment.setdefault("OMPI_ALLOW_RUN_AS_ROOT", "1")
        environment.setdefault("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")
    log_path = directory / "log.txt"
    with log_path.open("w") as log:
        start = time.perf_counter()
        status = subprocess.run(
            command,
            cwd=directory,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            check=False,
        ).returncode
        seconds = time.perf_counter() - start
    if status != 0:
        raise BenchError(f"'{shlex.join(command)}' ended with status {status}{log_tail(directory)}")
    return seconds


def log_tail(directory: Path) -> str:
    lines = (directory / "log.txt").read_text(errors="replace").splitlines()
    return "; its log ends:\n  " + "\n  ".join(lines[-LOG_LINES_SHOWN:])
