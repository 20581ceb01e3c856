#!/usr/bin/python3
"""Count what a step of Asphodel communicates, on more ranks than there are cores.

  counts.py build/asphodel box --particles 4096 --ranks 8 64 256
  counts.py build/asphodel evrard --particles 1500 --end 0.008 --set time.fixed_step=0.001
  counts.py build/asphodel evrard --resolution 64 --end 0.1 --ranks 8 64 256

With --particles, every rank gets about that many (weak scaling). The figures are what a rank
receives in a step, collective calls included, as means over all steps, with those that sort and
balance. "busiest kB" takes the rank that receives most in each step. "own MB" is the peak of what
Asphodel itself has allocated on the first rank, without the libraries. Needs Open MPI and GNU time,
and Valgrind for --heap.
"""

import argparse
import csv
import re
import sys
import tempfile
from pathlib import Path
from statistics import mean

from bench import count, duration, program
from codes import PEAKS_FILE, RECORD_PEAK, BenchError, execute, write_yaml
from report import print_table

OVERSUBSCRIBE = ("--oversubscribe", "--bind-to", "none", "--mca", "mpi_yield_when_idle", "1")
HEAP_FILE = "heap.txt"
RECORD_HEAP = (
    *("valgrind", "--quiet", "--tool=massif", f"--massif-out-file={HEAP_FILE}"),
    *("--time-unit=B", "--detailed-freq=1", "--max-snapshots=1000", "--depth=1", "--threshold=0"),
)
OWN_ALLOCATION = re.compile(r"n0: (\d+) \w+: memory_(?:allocate|zeroed|reserve)\b")


def own_peak_bytes(heap_profile: str) -> int:
    snapshots = heap_profile.split("snapshot=")
    return max(sum(map(int, OWN_ALLOCATION.findall(snapshot))) for snapshot in snapshots)


def count_run(args: argparse.Namespace, ranks: int, directory: Path) -> dict[str, float]:
    resolution = round((args.particles * ranks) ** (1 / 3)) if args.particles else args.resolution
    problem = {"problem": args.problem, "resolution": resolution}
    write_yaml(directory / "params.yml", {"initial_conditions": problem, "time": {"end": args.end}})
    run = [str(args.binary.absolute()), "run", "params.yml"]
    for setting in ("output.directory=out", *args.set):
        run += ["--set", setting]
    # Valgrind hides AVX-512 from its rank, which changes no result. It also slows that rank so much
    # that the others, which spin while they wait for it, have to stand back.
    first = ("-np", "1", *(RECORD_HEAP if args.heap else ()), *run)
    others = ("-np", str(ranks - 1), "nice", "-n", "19", *RECORD_PEAK, *run)
    execute(["mpirun", *OVERSUBSCRIBE, *first, ":", *others], directory)
    with (directory / "out" / "timings.csv").open(newline="") as file:
        steps = [{key: float(cell) for key, cell in row.items()} for row in csv.DictReader(file)]

    def per_step(column: str) -> float:
        return mean(step[column] for step in steps)

    row = {
        "steps": len(steps),
        "particles": max(step["active"] for step in steps) / ranks,
        "halo particles": per_step("halo_particles") / ranks,
        "kB": per_step("bytes") / ranks / 1e3,
        "busiest kB": per_step("busiest_rank_bytes") / 1e3,
        "messages": per_step("messages") / ranks,
        "collectives": per_step("collectives"),
        "imbalance": per_step("imbalance"),
        "resident MB": mean(map(int, (directory / PEAKS_FILE).read_text().split())) * 1024 / 1e6,
    }
    if args.heap:
        row["own MB"] = own_peak_bytes((directory / HEAP_FILE).read_text()) / 1e6
    return row


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=program)
    parser.add_argument("problem", choices=("box", "sedov", "evrard", "plummer"))
    parser.add_argument("--ranks", type=count, nargs="+", default=[8, 64, 256])
    parser.add_argument("--end", type=duration, help="end at this time, not the problem's own")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--heap", action="store_true", help="measure own MB, which is slow")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--particles", type=count, help="on each rank")
    size.add_argument("--resolution", "-n", type=count)
    args = parser.parse_args()
    if min(args.ranks) == 1:
        parser.error("counts need at least 2 ranks")
    rows = {}
    try:
        for ranks in args.ranks:
            with tempfile.TemporaryDirectory() as scratch:
                rows[f"{ranks} ranks"] = count_run(args, ranks, Path(scratch))
    except (BenchError, OSError) as error:
        sys.exit(f"counts: {error}")
    print_table(args.problem, rows)


if __name__ == "__main__":
    main()
