#!/usr/bin/python3
"""Count what a step of Asphodel communicates, on more ranks than there are cores.

  counts.py build/asphodel box --particles 4096 --ranks 8 64 256
  counts.py build/asphodel evrard --resolution 64 --end 0.1 --ranks 8 64 256

With --particles, for box, every rank gets that many (weak scaling). The figures are per rank and
step, as medians over the steps. "own MB" is the peak of what Asphodel itself has allocated on the
first rank, without the libraries. Needs Open MPI, GNU time and Valgrind.
"""

import argparse
import csv
import re
import sys
import tempfile
from pathlib import Path
from statistics import mean, median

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
    run = (str(args.binary.absolute()), "run", "params.yml", "--set", "output.directory=out")
    # Valgrind hides AVX-512 from its rank, which changes no result. It also slows that rank so much
    # that the others, which spin while they wait for it, have to stand back.
    first = ("-np", "1", *RECORD_HEAP, *run)
    others = ("-np", str(ranks - 1), "nice", "-n", "19", *RECORD_PEAK, *run)
    execute(["mpirun", *OVERSUBSCRIBE, *first, ":", *others], directory)
    with (directory / "out" / "timings.csv").open(newline="") as file:
        steps = [{key: float(cell) for key, cell in row.items()} for row in csv.DictReader(file)]

    def per_rank(column: str) -> float:
        return median(step[column] for step in steps) / ranks

    busiest, pairs = (sum(step[key] for step in steps) for key in ("busiest_rank_pairs", "pairs"))
    return {
        "particles": max(step["active"] for step in steps) / ranks,
        "halo particles": per_rank("halo_particles"),
        "kB": per_rank("bytes") / 1e3,
        "messages": per_rank("messages"),
        "collectives": median(step["collectives"] for step in steps),
        "imbalance": busiest * ranks / pairs,
        "own MB": own_peak_bytes((directory / HEAP_FILE).read_text()) / 1e6,
        "resident MB": mean(map(int, (directory / PEAKS_FILE).read_text().split())) * 1024 / 1e6,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=program)
    parser.add_argument("problem", choices=("box", "sedov", "evrard"))
    parser.add_argument("--ranks", type=count, nargs="+", default=[8, 64, 256])
    parser.add_argument("--end", type=duration, help="end at this time, not the problem's own")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--particles", type=count, help="on each rank")
    size.add_argument("--resolution", "-n", type=count)
    args = parser.parse_args()
    if min(args.ranks) == 1 or (args.particles and args.problem != "box"):
        parser.error("counts need at least 2 ranks, and --particles needs box")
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
