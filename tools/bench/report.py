"""Print the results as tables, with a row for each code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import median

from codes import Code, Run
from problems import Problem


@dataclass
class Entry:
    """The runs of one code on one problem."""

    code: Code
    problem: Problem
    runs: list[Run] = field(default_factory=list)

    @property
    def costs(self) -> list[float]:
        """With a fixed step all codes do the same updates, so the time of one is compared."""
        if self.problem.fixed_step:
            return [1 / run.updates_per_core_second for run in self.runs]
        return [run.wall_seconds for run in self.runs]

    @property
    def peak_bytes(self) -> float:
        return median(run.peak_bytes for run in self.runs)


def print_table(title: str, rows: Mapping[str, Mapping[str, float]]) -> None:
    columns = list(next(iter(rows.values())))
    lines = [[title, *columns]]
    lines += [[label, *(f"{row[name]:.4g}" for name in columns)] for label, row in rows.items()]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    for name, *cells in lines:
        print(name.ljust(first), *map(str.rjust, cells, widths), sep="  ")
    print(flush=True)


def timings(entry: Entry, reference: Entry) -> dict[str, float]:
    cost = median(entry.costs)
    return {
        "speedup": median(reference.costs) / cost,
        "spread %": 100 * (max(entry.costs) - min(entry.costs)) / cost,
        "wall s": median(run.wall_seconds for run in entry.runs),
        "M updates/s/core": median(run.updates_per_core_second for run in entry.runs) / 1e6,
        "M updates": median(run.updates for run in entry.runs) / 1e6,
        "peak MB": entry.peak_bytes / 1e6,
    }


def print_timings(entries: list[Entry], reference: Entry) -> None:
    title = f"{reference.problem.name}, {reference.problem.particles} particles"
    print_table(title, {str(entry.code): timings(entry, reference) for entry in entries})


def print_growth(smaller: list[Entry], larger: list[Entry]) -> None:
    few, many = smaller[0].problem.particles, larger[0].problem.particles
    rows = {
        str(small.code): {
            "cost ratio": median(large.costs) / median(small.costs),
            # The difference cancels what the libraries take at any size.
            "bytes per added particle": (large.peak_bytes - small.peak_bytes) / (many - few),
        }
        for small, large in zip(smaller, larger, strict=True)
    }
    print_table(f"from {few} to {many} particles", rows)
