"""Run Asphodel."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

from codes import Step
from problems import Problem
from process import Layout, mpirun


@dataclass(frozen=True)
class Asphodel:
    binary: Path
    layout: Layout
    overrides: tuple[str, ...] = ()
    rank_wrapper: tuple[str, ...] = ()  # a command that each rank runs under
    snapshot_pattern = "out/snapshot_*.hdf5"

    def prepare(self, problem: Problem, directory: Path) -> list[str]:
        (directory / "params.yml").write_text(parameters(problem))
        command = [*mpirun(self.layout), *self.rank_wrapper, str(self.binary), "run", "params.yml"]
        for override in self.overrides:
            command += ["--set", override]
        return command

    def steps(self, directory: Path) -> list[Step]:
        with (directory / "out" / "timings.csv").open(newline="") as file:
            rows = csv.DictReader(file, skipinitialspace=True)
            return [Step(int(row["active"]), float(row["seconds"])) for row in rows]


def parameters(problem: Problem) -> str:
    lines = ["initial_conditions:"]
    if problem.initial_conditions is None:
        lines += [f"  problem: {problem.name}", f"  resolution: {problem.resolution}"]
    else:
        lines += [f"  file: {json.dumps(str(problem.initial_conditions), ensure_ascii=False)}"]
    lines += ["box:", f"  boundaries: {'periodic' if problem.periodic else 'open'}"]
    lines += ["time:", f"  end: {problem.end_time!r}"]
    if problem.fixed_step is not None:
        lines += [f"  fixed_step: {problem.fixed_step!r}"]
    if problem.softening is not None:
        lines += ["gravity:", "  self: true", "  constant: 1", f"  softening: {problem.softening}"]
    lines += ["output:", "  directory: out"]
    return "\n".join(lines) + "\n"
