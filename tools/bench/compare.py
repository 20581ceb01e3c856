"""Time several codes on one problem, and score their final snapshots."""

import json
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from codes import Code, Run, label, measure
from problems import Problem
from process import BenchError
from report import print_table, progress


@dataclass
class Entry:
    code: Code
    runs: list[Run] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)

    def figures(self, problem: Problem) -> list[float]:
        if problem.measures_throughput:
            return [run.updates_per_core_second / 1e6 for run in self.runs]
        return [run.wall_seconds for run in self.runs]

    def speed(self, problem: Problem) -> float:
        figure = median(self.figures(problem))
        return figure if problem.measures_throughput else 1 / figure


def compare(
    problem: Problem,
    own: Sequence[Code],
    peers: Sequence[Code],
    repeats: int,
    grader: Sequence[str],
    scratch: Path,
) -> None:
    entries = [Entry(code) for code in (*own, *peers)]
    # Taking turns spreads any drift in the machine's speed evenly over the codes.
    for repeat in range(1, repeats + 1):
        for index, entry in enumerate(entries):
            directory = scratch / f"{index}-{entry.code.binary.name}-{entry.code.layout}-{repeat}"
            run = measure(entry.code, problem, directory)
            entry.runs.append(run)
            progress(f"{label(entry.code)}, run {repeat} of {repeats}: {run.wall_seconds:.2f} s")
    if grader:
        for entry in entries:
            entry.scores = grade(grader, problem, entry.runs[-1].snapshot)
    print_results(problem, entries, peers=entries[len(own) :])


def grade(grader: Sequence[str], problem: Problem, snapshot: Path) -> dict[str, float]:
    command = [*grader, problem.name, str(problem.initial_conditions), str(snapshot)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    # A failed grader costs one column of scores, not the timings already taken.
    try:
        if result.returncode != 0:
            raise BenchError(result.stderr.strip())
        return {name: float(value) for name, value in json.loads(result.stdout).items()}
    except (BenchError, ValueError, TypeError, AttributeError) as error:
        progress(f"bench: warning: no scores from '{shlex.join(command)}': {error}")
        return {}


def print_results(problem: Problem, entries: Sequence[Entry], peers: Sequence[Entry]) -> None:
    unit = "M updates/s/core" if problem.measures_throughput else "wall seconds"
    figures = [entry.figures(problem) for entry in entries]
    rows = [
        [problem.name, *(label(entry.code) for entry in entries)],
        [f"{unit}, median", *(f"{median(values):.4g}" for values in figures)],
        ["range", *(f"{min(values):.4g} to {max(values):.4g}" for values in figures)],
    ]
    if not problem.measures_throughput:
        rows.append(["M updates", *(f"{entry.runs[-1].updates / 1e6:.4g}" for entry in entries)])
    for peer in peers if len(entries) > 1 else ():
        ratios = (entry.speed(problem) / peer.speed(problem) for entry in entries)
        rows.append([f"speed over {label(peer.code)}", *(f"{ratio:.2f}" for ratio in ratios)])
    for name in dict.fromkeys(name for entry in entries for name in entry.scores):
        scores = (entry.scores.get(name) for entry in entries)
        rows.append([name, *("-" if score is None else f"{score:.4g}" for score in scores)])
    print_table(rows)
