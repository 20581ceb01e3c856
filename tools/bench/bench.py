#!/usr/bin/python3
"""Time Asphodel, SWIFT and GADGET-4 on one problem, taking turns, and print the medians.

  bench.py sedov --asphodel build/asphodel --swift PATH --layout 2x1 1x2
  bench.py box --asphodel build/asphodel --resolution 64 128
  bench.py box --asphodel OLD NEW NEW:hydro.scheme=classic

A setting after a binary holds for that row alone, where --set holds for all of Asphodel's.

For box, speedup and spread (the range over the median) refer to the updates per second and core,
without start-up and output; for the other problems, to the wall time of the whole run. The speedup
is over the fastest peer or, with none, over the first row. Needs h5py, Open MPI and GNU time.
"""

import argparse
import json
import math
import os
import re
import sys
import tempfile
from contextlib import nullcontext
from itertools import pairwise
from pathlib import Path
from statistics import median

from asphodel import Asphodel
from codes import BenchError, Code, execute, measure, write_yaml
from gadget4 import Gadget4
from problems import NAMES, Problem, adapt_for_peers, read_problem
from report import Entry, print_growth, print_table, print_timings
from swift import Swift

VERIFY_HELP = """a directory whose 'make_ic.py PROBLEM OUT [-n RESOLUTION]' writes the initial
conditions, and whose 'grade.py PROBLEM IC SNAPSHOT' prints a JSON object of errors (default:
Asphodel's built-in problem, and no errors)"""


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def duration(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError
    return float(text)


def layout(text: str) -> tuple[int, int]:
    ranks, threads = text.lower().split("x")
    return count(ranks), count(threads)


def setting(text: str) -> str:
    if not re.fullmatch(r"[\w.]+=.+", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not KEY=VALUE")
    return text


def program(text: str) -> Path:
    if not (Path(text).is_file() and os.access(text, os.X_OK)):
        raise argparse.ArgumentTypeError(f"'{text}' is not an executable file")
    return Path(text)


def variant(text: str) -> tuple[Path, list[str]]:
    """BINARY, with any number of :KEY=VALUE after it."""
    binary, *settings = re.split(r":(?=[\w.]+=)", text)
    return program(binary), settings


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        usage=f"%(prog)s {{{','.join(NAMES)}}} [options]",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("problem", choices=NAMES)
    for code, option, example in (
        ("asphodel", "--set", "time.courant=0.3"),
        ("swift", "--swift-set", "SPH.CFL_condition=0.2"),
        ("gadget4", "--gadget4-set", "CourantFac=0.2"),
    ):
        add(f"--{code}", type=variant, nargs="+", action="extend", default=[], metavar="BINARY")
        add(option, type=setting, action="append", default=[], help=f"such as {example}")
    add("--layout", type=layout, nargs="+", help="RANKSxTHREADS; peers get as many cores")
    add("--resolution", "-n", type=count, nargs="+", help="two also give the bytes per particle")
    add("--repeats", type=count, default=3, help="runs of each code (default: 3)")
    add("--end", type=duration, help="end at this time, not the problem's own")
    add("--verify", type=Path, metavar="DIR", help=VERIFY_HELP)
    add("--keep", type=Path, metavar="DIR", help="keep the runs in this new directory")
    args = parser.parse_args()
    args.layout = args.layout or [(len(os.sched_getaffinity(0)), 1)]
    if not (args.asphodel or (args.verify and (args.swift or args.gadget4))):
        parser.error("give --asphodel, or a peer and --verify")
    if (args.swift or args.gadget4) and len(set(map(math.prod, args.layout))) > 1:
        parser.error("beside a peer, all layouts must use the same number of cores")
    return args


def chosen_codes(args: argparse.Namespace) -> list[Code]:
    cores = math.prod(args.layout[0])
    codes = [
        *(
            Asphodel(path, ranks, threads, (*args.set, *own))
            for path, own in args.asphodel
            for ranks, threads in args.layout
        ),
        *(Swift(path, 1, cores, (*args.swift_set, *own)) for path, own in args.swift),
        *(Gadget4(path, cores, 1, (*args.gadget4_set, *own)) for path, own in args.gadget4),
    ]
    return list(dict.fromkeys(codes))


def verify_command(args: argparse.Namespace, script: str, *arguments: object) -> list[str]:
    return [sys.executable, *map(str, (args.verify.absolute() / script, args.problem, *arguments))]


def make_problem(args: argparse.Namespace, resolution: int | None, directory: Path) -> Problem:
    directory.mkdir()
    path = directory / "ic.hdf5"
    if args.verify:
        size = ("-n", resolution) if resolution else ()
        execute(verify_command(args, "make_ic.py", path, *size), directory)
    else:
        built_in = {"problem": args.problem, "resolution": resolution}
        write_yaml(directory / "params.yml", {"initial_conditions": built_in, "kernel": {"dim": 3}})
        binary, _ = args.asphodel[0]
        execute([str(binary.absolute()), "ic", "params.yml", path.name], directory)
        adapt_for_peers(args.problem, path)
    return read_problem(args.problem, path, args.end)


def grade(args: argparse.Namespace, entry: Entry) -> dict[str, float]:
    command = verify_command(args, "grade.py", entry.problem.file, entry.runs[-1].snapshot)
    # The grader's warnings may come before its result.
    return dict(json.loads(execute(command, entry.problem.file.parent).splitlines()[-1]))


def compare(args: argparse.Namespace, problem: Problem) -> list[Entry]:
    entries = [Entry(code, problem) for code in chosen_codes(args)]
    # Taking turns spreads any drift in the machine's speed evenly over the codes.
    for repeat in range(1, args.repeats + 1):
        for row, entry in enumerate(entries, start=1):
            run = measure(entry.code, problem, problem.file.parent / f"row{row}-run{repeat}")
            entry.runs.append(run)
            print(f"{entry.code}, run {repeat}: {run.wall_seconds:.2f} s", file=sys.stderr)
    peers = [entry for entry in entries if not isinstance(entry.code, Asphodel)]
    print_timings(entries, min(peers, key=lambda peer: median(peer.costs), default=entries[0]))
    if args.verify:
        print_table("errors", {str(entry.code): grade(args, entry) for entry in entries})
    return entries


def benchmark(args: argparse.Namespace, scratch: Path) -> None:
    results = [
        compare(args, make_problem(args, size, scratch / f"{args.problem}{size or ''}"))
        for size in (sorted(set(args.resolution)) if args.resolution else [None])
    ]
    for smaller, larger in pairwise(results):
        if smaller[0].problem.particles < larger[0].problem.particles:
            print_growth(smaller, larger)


def main() -> None:
    args = parse_arguments()
    try:
        if args.keep:
            args.keep.mkdir(parents=True)
        with nullcontext(args.keep) if args.keep else tempfile.TemporaryDirectory() as scratch:
            benchmark(args, Path(scratch).absolute())
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
