#!/usr/bin/env python3
"""Time Asphodel, GADGET-4 and SWIFT on one cosmological box, and compare what forms in it.

FILE is GADGET binary in kpc/h, with as many particles of gas as of dark matter. The codes take
turns on the same cores, with the softening that Asphodel chooses. Gas without internal energy
starts at 1000 K. Groups are paired by their rank in mass. Needs h5py, Open MPI and taskset.
"""

import argparse
import math
import os
import re
import sys
import time
from pathlib import Path
from statistics import median
from subprocess import TimeoutExpired
from typing import NamedTuple

import h5py

from bench import count, duration, program
from codes import BenchError, execute, failure
from expanding_box import Box, Sections, prepare_asphodel, prepare_gadget4, prepare_swift, read_box
from structure import Structure, measure_structure, print_masses, print_ratios

PREPARE = {"asphodel": prepare_asphodel, "gadget4": prepare_gadget4, "swift": prepare_swift}
# The scale factor of a step, in each peer's log.
PROGRESS = {
    "gadget4": re.compile(r"^Sync-Point \d+, Time: ([^,]+),", re.MULTILINE),
    "swift": re.compile(r"^ +\d+ +\d\.\d+e[-+]\d+ +(\d\.\d+) ", re.MULTILINE),
}


class Timing(NamedTuple):
    seconds: float
    reached: float  # the scale factor
    snapshot: Path | None  # none if the run was stopped


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE")
    add("directory", type=Path, metavar="DIRECTORY", help="a new one, which keeps the runs")
    add("--asphodel", type=program, default="build/asphodel", metavar="BINARY")
    add("--gadget4", type=program, metavar="BINARY", help="its mesh must suit FILE")
    add("--swift", type=program, metavar="BINARY")
    add("--codes", nargs="+", choices=list(PREPARE), help="default: all that have a binary")
    add("--ewald-table", type=Path, help="from an earlier run of GADGET-4, which then makes none")
    add("--cores", type=count, default=2, help="threads, or GADGET-4's ranks (default: 2)")
    add("--repeats", type=count, default=1, help="runs of each code (default: 1)")
    add("--patience", type=duration, metavar="FACTOR", help="stop a peer at this ratio of times")
    add("--end", type=duration, default=1.0, help="the last scale factor (default: 1)")
    add("--box", type=duration, help="in kpc/h; this and the next three default to the file's")
    add("--omega-matter", type=duration)
    add("--omega-lambda", type=float)
    add("--hubble", type=duration, help="h")
    args = parser.parse_args()
    given = [name for name in PREPARE if getattr(args, name)]
    if missing := set(args.codes or ()) - set(given):
        parser.error(f"--codes needs the binary of --{min(missing)}")
    args.codes = [name for name in given if name in (args.codes or given)]
    if args.patience and "asphodel" not in args.codes:
        parser.error("--patience needs asphodel among the codes")
    if args.cores > len(os.sched_getaffinity(0)):
        parser.error(f"there are fewer than {args.cores} cores")
    return args


def final_snapshot(name: str, box: Box, directory: Path, printed: str) -> Path:
    """GADGET-4 ends with status 0 on some errors."""
    if snapshot := max(directory.glob("out/snapshot_*.hdf5"), default=None):
        with h5py.File(snapshot) as file:
            if math.isclose(1 + file["Header"].attrs["Redshift"].item(), 1 / box.end, rel_tol=1e-6):
                return snapshot
    raise failure(f"{name} wrote no snapshot at a = {box.end:g}", printed)


def run(args: argparse.Namespace, name: str, box: Box, work: Path, limit: float | None) -> Timing:
    work.mkdir()
    cores = sorted(os.sched_getaffinity(0))
    command = PREPARE[name](getattr(args, name).absolute(), box, cores, work)
    if name == "gadget4" and args.ewald_table:
        (work / args.ewald_table.name).symlink_to(args.ewald_table.resolve(strict=True))
    start = time.perf_counter()
    try:
        printed = execute(command, work, len(cores) if name == "asphodel" else 1, limit)
    except TimeoutExpired as stopped:
        steps = PROGRESS[name].findall((work / "log.txt").read_text(errors="replace"))
        return Timing(stopped.timeout, float(steps[-1]) if steps else box.start, None)
    return Timing(time.perf_counter() - start, box.end, final_snapshot(name, box, work, printed))


def summary(runs: list[Timing], ours: list[Timing]) -> str:
    """The median time, and its ratio to Asphodel's. Both are lower bounds if a run was stopped."""
    seconds = median(timing.seconds for timing in runs)
    stopped = [timing.reached for timing in runs if not timing.snapshot]
    bound = "at least " if stopped else ""
    parts = [f"{bound}{seconds:.2f} s"]
    if ours:
        ratio = seconds / median(timing.seconds for timing in ours)
        parts.append(f"{bound}{ratio:.2f} times as long as asphodel")
    if stopped:
        parts.append(f"stopped at a = {median(stopped):.4g}")
    return ", ".join(parts)


def take_turns(args: argparse.Namespace, box: Box, directory: Path) -> dict[str, list[Timing]]:
    runs: dict[str, list[Timing]] = {name: [] for name in args.codes}
    found: dict[str, Structure] = {}
    for repeat in range(1, args.repeats + 1):
        for name in args.codes:
            ours = [] if name == "asphodel" else runs.get("asphodel", [])[-1:]
            limit = args.patience * ours[0].seconds if args.patience and ours else None
            timing = run(args, name, box, directory / f"{name}-run{repeat}", limit)
            runs[name].append(timing)
            print(f"{name}, run {repeat}: {summary([timing], ours)}")
            if timing.snapshot and name not in found:
                place = directory / f"{name}-structure"
                new = measure_structure(args.asphodel.absolute(), timing.snapshot, box, place)
                for other, structure in found.items():
                    print_ratios(f"{other} over {name}", structure, new, box)
                found[name] = new
        if repeat == 1 and found:
            print_masses(found)
    return runs


def benchmark(args: argparse.Namespace) -> None:
    file, directory = args.file.resolve(strict=True), args.directory.absolute()
    directory.mkdir(parents=True)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.cores])
    cosmology = {key: getattr(args, key) for key in ("omega_matter", "omega_lambda", "hubble")}
    given: Sections = {"box": {"size": args.box}, "cosmology": cosmology}
    box = read_box(args.asphodel.absolute(), file, given, args.end, directory / "start")
    print(
        f"2 x {box.per_side:g}^3 particles in {box.side:g} kpc/h,"
        f" softening {box.softening:g} kpc/h,"
        f" from a = {box.start:.4g} to {box.end:g}, cores: {args.cores}"
    )
    if "gadget4" in args.codes and not args.ewald_table:
        print("Without --ewald-table, the time of gadget4 includes making that table.")
    runs = take_turns(args, box, directory)
    if args.repeats > 1:
        for name, timings in runs.items():
            ours = [] if name == "asphodel" else runs.get("asphodel", [])
            print(f"{name}, median: {summary(timings, ours)}")


def main() -> None:
    # Runs take hours, so each line goes out at once, even into a file.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    try:
        benchmark(parse_arguments())
    except (BenchError, OSError) as error:
        sys.exit(f"cosmology: {error}")


if __name__ == "__main__":
    main()
