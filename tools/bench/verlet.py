#!/usr/bin/python3
"""What Verlet lists cost beside the tree. Usage: verlet.py [ASPHODEL]

Both run each problem in turns on one thread. The ratio is of the medians of their processor times.
"""

import re
import resource
import sys
import tempfile
from pathlib import Path
from statistics import median

from codes import execute, write_yaml

BINARY = Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parents[2] / "build/asphodel")
REPEATS = 3
# The problem, its dimension, its resolution and its end.
RUNS = (
    ("box", 3, 40, 0.1),
    ("sod", 3, 64, 0.1),
    ("sedov", 3, 24, 0.05),
    ("dam_break", 3, 16, 0.1),
    ("dam_break", 2, 100, 0.03),
)


def run(directory: Path, search: str) -> tuple[float, str]:
    """The processor's seconds, and what the run printed."""
    options = ("--overwrite", "--set", f"neighbor_search.type={search}")
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    printed = execute([str(BINARY.absolute()), "run", "params.yml", *options], directory)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before, printed


def compare(directory: Path) -> str:
    turns = [(run(directory, "tree"), run(directory, "linked_list")) for _ in range(REPEATS)]
    ratio = median(lists[0] for _, lists in turns) / median(tree[0] for tree, _ in turns)
    _, (_, printed) = turns[-1]
    patterns = (r"(\d+) particles in", r"(\d+) steps in", r"rebuilt (\d+)")
    return " | ".join([*(re.findall(pattern, printed)[0] for pattern in patterns), f"{ratio:.2f}"])


def main() -> None:
    print("| Problem | Particles | Steps | Builds of the lists | Time over the tree's |")
    print("|---|---|---|---|---|")
    for problem, dimension, resolution, end in RUNS:
        with tempfile.TemporaryDirectory() as name:
            sections: dict[str, dict[str, object]] = {
                "initial_conditions": {"problem": problem, "resolution": resolution},
                "kernel": {"dim": dimension},
                "time": {"end": end},
            }
            write_yaml(Path(name) / "params.yml", sections)
            print(f"| `{problem}`, {dimension}D | {compare(Path(name))} |", flush=True)


if __name__ == "__main__":
    main()
