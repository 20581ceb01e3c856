#!/usr/bin/env python3
"""Check the GPU back end on a machine with a card: its bits, its memory accesses and its speed.

  gpu.py --asphodel build/asphodel [--ranks N] [bits] [sanitizer] [speed] [size]

Without names, it does all four. The CPU's runs use all cores, and --ranks is the number of cards
for the bits. It stops with status 1 if any bit differs or a run fails; a missed speed is only
shown. It needs numpy and h5py, and the last check some tens of GB of memory and of disk. --trial
tries the script itself, with tiny runs on the emulated GPU.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

from codes import AS_ANY_USER, LOG_LINES_SHOWN, BenchError

Settings = dict[str, object]

ALL_FIELDS: Settings = {"output.fields": "all", "output.precision": "double"}
ONE_STEP: Settings = {"checkpoint.wall_limit_seconds": 1e-6}
# Each problem's resolution and end, and the same for a trial.
BITS = {
    "sod": ((24, 0.2), (6, 0.02)),
    "sedov": ((40, 0.05), (8, 0.002)),
    "evrard": ((32, 0.8), (6, 0.1)),
    "disk": ((24, 20.0), (6, 1.0)),
}
# About three million particles each.
RACES = {"sedov": ((144, 0.05), (8, 0.002)), "evrard": ((144, 0.8), (6, 0.1))}
BOX_RATES = {"classic": 100e6, "modern": 60e6}
BOX_RESOLUTION, LARGEST_RESOLUTION, TRIAL_RESOLUTION = 256, 532, 8
FEW_ACTIVE = 1000


@dataclass(frozen=True)
class Result:
    output: Path
    log: str
    wall_seconds: float

    def steps(self) -> NDArray[np.void]:
        rows = np.atleast_1d(np.genfromtxt(self.output / "timings.csv", delimiter=",", names=True))
        return np.asarray(rows[rows["step"] > 0])


@dataclass(frozen=True)
class Runner:
    program: Path
    work: Path
    is_trial: bool
    ranks: int

    @property
    def device(self) -> Settings:
        return {"parallel.device": "emulated" if self.is_trial else "gpu"}

    def run(
        self,
        name: str,
        problem: str,
        resolution: int,
        settings: Settings,
        under: Sequence[str] = (),
    ) -> Result:
        """Continues any earlier run of that name."""
        start = {"initial_conditions": {"problem": problem, "resolution": resolution}}
        (self.work / "run.yml").write_text(json.dumps(start))
        settings = settings | {"output.directory": name}
        overrides = [word for key in settings for word in ("--set", f"{key}={settings[key]}")]
        command = [*under, str(self.program), "run", "run.yml", "--restart", *overrides]
        began = time.perf_counter()
        ended = subprocess.run(
            command, cwd=self.work, env=os.environ | AS_ANY_USER, capture_output=True, text=True
        )
        log = ended.stdout + ended.stderr
        if ended.returncode != 0:
            raise BenchError("\n".join([" ".join(command), *log.splitlines()[-LOG_LINES_SHOWN:]]))
        return Result(self.work / name, log, time.perf_counter() - began)


def contents(output: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(output.glob("snapshot_*.hdf5")):
        with h5py.File(path) as file:
            for group in (name for name in file if name.startswith("PartType")):
                for name, dataset in file[group].items():
                    yield f"{path.name}:{group}/{name}", dataset[...].tobytes()
    for path in (output / "statistics.csv", *output.glob("sinks.csv")):
        yield path.name, path.read_bytes()


def compare(label: str, result: Result, expected: Result) -> None:
    ours, theirs = dict(contents(result.output)), dict(contents(expected.output))
    differing = [name for name in theirs | ours if ours.get(name) != theirs.get(name)]
    if differing:
        raise BenchError(f"{label}: DIFFERENT bits, first in {differing[0]}")
    print(f"{label}: the same bits in {len(theirs)} datasets and tables", flush=True)


def check_bits(runner: Runner) -> None:
    mpirun = ["mpirun", "-np", str(runner.ranks)] if runner.ranks > 1 else []
    for problem, sizes in BITS.items():
        resolution, end = sizes[runner.is_trial]
        # Both intervals would otherwise follow the end, which one of the jobs changes.
        intervals = {"output.snapshot_interval": end / 2, "output.statistics_interval": end / 50}
        on_cpu = ALL_FIELDS | intervals | {"time.end": end}
        on_gpu = on_cpu | runner.device
        expected = runner.run(f"{problem}_cpu", problem, resolution, on_cpu)
        compare(problem, runner.run(problem, problem, resolution, on_gpu, mpirun), expected)
        moved = f"{problem}_moved", problem, resolution
        runner.run(*moved, on_cpu | ONE_STEP)
        runner.run(*moved, on_gpu | {"time.end": end / 2}, mpirun)
        compare(f"{problem}, from CPU to GPU and back", runner.run(*moved, on_cpu), expected)


def check_accesses(runner: Runner) -> None:
    if runner.is_trial or not shutil.which("compute-sanitizer"):
        print("compute-sanitizer: NOT RUN; it needs a card and the CUDA toolkit")
        return
    sanitizer = ["compute-sanitizer", "--tool=memcheck", "--error-exitcode=1"]
    for problem in (*BITS, "dam_break"):
        settings = runner.device | {"time.end": BITS[problem][1][1] if problem in BITS else 0.02}
        runner.run(f"{problem}_sanitized", problem, 12, settings, sanitizer)
        print(f"{problem}: compute-sanitizer is clean", flush=True)


def show(label: str, figure: str, wanted: str, is_met: bool) -> None:
    print(f"{label}: {figure} (wanted: {wanted}){'' if is_met else ' MISSED'}", flush=True)


def check_speed(runner: Runner) -> None:
    for scheme, wanted in BOX_RATES.items():
        resolution = TRIAL_RESOLUTION if runner.is_trial else BOX_RESOLUTION
        settings = runner.device | {"hydro.scheme": scheme, "time.stepping": "global"}
        result = runner.run(f"box_{scheme}", "box", resolution, settings)
        # The first step brings the particles back from the first snapshot.
        steps = result.steps()[1:]
        rate = steps["active"].sum() / steps["seconds"].sum()
        figure = f"{rate / 1e6:.3g} million updates per second"
        show(f"box, {scheme}", figure, f"{wanted / 1e6:.0f}", rate >= wanted)
        shutil.rmtree(result.output)
    for problem, sizes in RACES.items():
        resolution, end = sizes[runner.is_trial]
        cpu, gpu = (
            runner.run(f"{problem}_race_{number}", problem, resolution, {"time.end": end} | device)
            for number, device in enumerate(({}, runner.device))
        )
        compare(f"{problem}, as timed", gpu, cpu)
        ratio = cpu.wall_seconds / gpu.wall_seconds
        figure = f"{gpu.wall_seconds:.3g} s, {ratio:.2g} times sooner than on the CPU"
        show(problem, figure, "5", ratio >= 5)
        if problem == "sedov":
            steps = gpu.steps()
            sparse = steps["seconds"][steps["active"] <= max(FEW_ACTIVE, steps["active"].min())]
            milliseconds = 1e3 * np.median(sparse)
            show("a sparse step of sedov", f"{milliseconds:.2g} ms", "under 1", milliseconds < 1)


def check_size(runner: Runner) -> None:
    resolution = TRIAL_RESOLUTION if runner.is_trial else LARGEST_RESOLUTION
    settings = runner.device | ONE_STEP | {"output.precision": "single"}
    result = runner.run("largest", "box", resolution, settings)
    gigabytes = float(re.findall(r"held up to (\S+) MB", result.log)[0]) / 1e3
    show(f"box, {resolution**3:,} particles", f"{gigabytes:.3g} GB", "under 80", gigabytes < 80)


CHECKS: dict[str, Callable[[Runner], None]] = {
    "bits": check_bits,
    "sanitizer": check_accesses,
    "speed": check_speed,
    "size": check_size,
}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checks", nargs="*", metavar="CHECK")
    parser.add_argument("--asphodel", type=Path, default=Path("build/asphodel"))
    parser.add_argument("--ranks", type=int, default=1)
    parser.add_argument("--trial", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.checks) - CHECKS.keys():
        parser.error(f"there is no check {min(unknown)}; choose from {', '.join(CHECKS)}")
    try:
        for name in arguments.checks or CHECKS:
            with tempfile.TemporaryDirectory(dir=".", prefix="gpu_check_") as work:
                program = arguments.asphodel.resolve()
                CHECKS[name](Runner(program, Path(work), arguments.trial, arguments.ranks))
    except (BenchError, OSError) as error:
        print(error)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
