"""Measure how Asphodel's time and memory grow with the number of particles."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

import peak_memory
import problems
from asphodel import Asphodel
from codes import label, measure
from report import print_table, progress


def scaling(codes: Sequence[Asphodel], small: int, large: int, repeats: int, scratch: Path) -> None:
    """Run the built-in box with small^3 and large^3 particles."""
    wrapper = (sys.executable, str(Path(peak_memory.__file__).resolve()))
    cases = [(code, resolution) for code in codes for resolution in (small, large)]
    nanoseconds: dict[tuple[Asphodel, int], list[float]] = {case: [] for case in cases}
    peaks: dict[tuple[Asphodel, int], list[int]] = {case: [] for case in cases}
    for repeat in range(1, repeats + 1):
        for index, (code, resolution) in enumerate(cases):
            directory = scratch / f"{index}-{code.layout}-{resolution}-{repeat}"
            run = measure(replace(code, rank_wrapper=wrapper), problems.box(resolution), directory)
            nanoseconds[code, resolution].append(1e9 / run.updates_per_core_second)
            peaks[code, resolution].append(peak_memory.total_bytes(directory))
            progress(
                f"{label(code)}, {resolution}^3, run {repeat} of {repeats}:"
                f" {run.wall_seconds:.2f} s"
            )

    cost = {case: median(values) for case, values in nanoseconds.items()}
    peak = {case: median(values) for case, values in peaks.items()}
    rows = [["box", *map(label, codes)]]
    for n in (small, large):
        rows.append([f"core ns per update, {n}^3", *(f"{cost[c, n]:.4g}" for c in codes)])
    rows.append(["large over small", *(f"{cost[c, large] / cost[c, small]:.2f}" for c in codes)])
    for n in (small, large):
        rows.append([f"peak resident MB, {n}^3", *(f"{peak[c, n] / 1e6:.1f}" for c in codes)])
    # The difference cancels what the libraries take at any size.
    rises = ((peak[c, large] - peak[c, small]) / (large**3 - small**3) for c in codes)
    rows.append(["bytes per added particle", *(f"{rise:.0f}" for rise in rises)])
    print_table(rows)
