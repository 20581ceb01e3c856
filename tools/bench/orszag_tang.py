#!/usr/bin/env python3
"""Time Phantom's Orszag-Tang vortex beside Asphodel's from the same particles, and score both.

GRID is the VTK file of Athena++'s own `orszag_tang`, in one mesh block. The runs end at its time,
and take turns on the same cores. Needs h5py, scipy and sarracen.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from statistics import median

from bench import count, program
from codes import BenchError, execute, failure, write_yaml
from phantom import prepare_phantom
from vortex import (
    Grid,
    grid_energies,
    read_dump,
    read_gas,
    read_grid,
    score,
    write_initial_conditions,
)

NAME = "orstang"
RESULTS = {"phantom": f"{NAME}_00001", "asphodel": "out/snapshot_0001.hdf5"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add, either = (
        parser.add_argument,
        parser.add_mutually_exclusive_group(required=True).add_argument,
    )
    add("grid", type=Path, metavar="GRID")
    setup = f"with the program `phantom`, and the {NAME}.in and {NAME}_00000.tmp of its setup"
    either("--phantom", type=Path, metavar="DIRECTORY", help=setup)
    either("--score", type=Path, nargs="+", metavar="FILE", help="only score snapshots or dumps")
    add("--asphodel", type=program, metavar="BINARY", help="default: build/asphodel")
    add("--cores", type=count, default=2, help="threads of each code (default: 2)")
    add("--repeats", type=count, default=3, help="runs of each code (default: 3)")
    add("--keep", type=Path, metavar="DIRECTORY", help="a new one, which keeps the runs")
    args = parser.parse_args()
    if args.phantom and args.cores > len(os.sched_getaffinity(0)):
        parser.error(f"there are fewer than {args.cores} cores")
    return args


def print_scores(files: dict[str, Path], grid: Grid) -> None:
    columns = {name: score(read_gas(path), grid) for name, path in files.items()}
    rows = list(next(iter(columns.values())))
    columns["grid"] = grid_energies(grid)
    width = 2 + max(9, *map(len, columns))
    print(f"{f't = {grid.time:g}':18}" + "".join(name.rjust(width) for name in columns))
    for row in rows:
        cells = (f"{column[row]:#{width}.4g}" for column in columns.values() if row in column)
        print(f"{row:18}" + "".join(cells))


def prepare_asphodel(binary: Path, particles: Path, work: Path, end: float) -> list[str]:
    (work / "ic.hdf5").symlink_to(particles)
    write_yaml(
        work / "run.yml",
        {
            "initial_conditions": {"file": "ic.hdf5"},
            "time": {"end": end},
            "mhd": {"enabled": "true", "permeability": 1},
            "output": {"snapshot_interval": end},
        },
    )
    return [str(binary), "run", "run.yml"]


def run(args: argparse.Namespace, name: str, particles: Path, work: Path, end: float) -> float:
    work.mkdir()
    if name == "phantom":
        command = prepare_phantom(args.phantom.absolute(), NAME, work, end, end)
    else:
        binary = args.asphodel or Path("build/asphodel")
        command = prepare_asphodel(binary.resolve(strict=True), particles, work, end)
    start = time.perf_counter()
    printed = execute(command, work, args.cores)
    seconds = time.perf_counter() - start
    if not (work / RESULTS[name]).exists():
        raise failure(f"{name} wrote nothing at t = {end:g}", printed)
    return seconds


def take_turns(args: argparse.Namespace, grid: Grid, directory: Path) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.cores])
    gas, particles = read_dump(args.phantom / f"{NAME}_00000.tmp"), directory / "ic.hdf5"
    write_initial_conditions(gas, particles)
    print(f"{len(gas.masses):,} particles, cores: {args.cores}")
    # Asphodel is first, so that a mistake shows before the long run.
    times: dict[str, list[float]] = {"asphodel": [], "phantom": []}
    for repeat in range(1, args.repeats + 1):
        for name, seconds in times.items():
            seconds.append(run(args, name, particles, directory / f"{name}-run{repeat}", grid.time))
            print(f"{name}, run {repeat}: {seconds[-1]:.2f} s", flush=True)
        if repeat == 1:
            print_scores({name: directory / f"{name}-run1" / RESULTS[name] for name in times}, grid)
    ours, theirs = map(median, times.values())
    print(
        f"Asphodel finishes {theirs / ours:.1f} times sooner: {ours:.2f} s against {theirs:.2f} s"
    )


def benchmark(args: argparse.Namespace) -> None:
    grid = read_grid(args.grid)
    if args.score:
        print_scores({str(path): path for path in args.score}, grid)
        return
    if args.keep:
        args.keep.mkdir(parents=True)
    with nullcontext(args.keep) if args.keep else tempfile.TemporaryDirectory() as directory:
        take_turns(args, grid, Path(directory).absolute())


def main() -> None:
    try:
        benchmark(parse_arguments())
    except (BenchError, OSError) as error:
        sys.exit(f"orszag_tang: {error}")


if __name__ == "__main__":
    main()
