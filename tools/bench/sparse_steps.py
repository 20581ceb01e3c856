#!/usr/bin/python3
"""Print what an update costs in sparse and in full steps, from the timings.csv of any runs.

  sparse_steps.py out/timings.csv

Steps are grouped by the share of the particles that they update, which is counted from the largest
step. The times are in microseconds per update, and include the sorts.
"""

import argparse
import csv
import math
from collections import defaultdict
from pathlib import Path

PHASES = ("gravity_seconds", "sinks_seconds", "seconds")
SHARES = ("over 50%", "5% to 50%", "0.5% to 5%", "0.05% to 0.5%", "under 0.05%")


def print_costs(path: Path) -> None:
    with path.open(newline="") as file:
        steps = [row for row in csv.DictReader(file) if int(row["step"]) and int(row["active"])]
    largest = max((int(step["active"]) for step in steps), default=0)
    groups: dict[int, list[dict[str, str]]] = defaultdict(list)
    for step in steps:
        decade = math.ceil(math.log10(largest / 2 / int(step["active"])))
        groups[min(max(decade, 0), len(SHARES) - 1)].append(step)
    print(f"{path}\n{'active':>14}{'steps':>8}{'updates':>11}{'gravity':>9}{'sinks':>9}{'all':>9}")
    for decade, group in sorted(groups.items()):
        updates = sum(int(step["active"]) for step in group)
        costs = (sum(float(step.get(phase, 0)) for step in group) / updates for phase in PHASES)
        columns = "".join(f"{1e6 * cost:9.2f}" for cost in costs)
        print(f"{SHARES[decade]:>14}{len(group):8}{updates:11}{columns}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("timings", type=Path, nargs="+")
    for path in parser.parse_args().timings:
        try:
            print_costs(path)
        except (OSError, KeyError, ValueError) as error:
            parser.error(f"{path} is no readable timings.csv ({error})")


if __name__ == "__main__":
    main()
