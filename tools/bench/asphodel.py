"""Run Asphodel."""

import csv
from pathlib import Path

from codes import Code, Step, write_yaml
from problems import Problem


class Asphodel(Code):
    def prepare(self, problem: Problem, directory: Path) -> list[str]:
        gravity = {"self": "true", "constant": 1, "softening": problem.softening}
        sections: dict[str, dict[str, object]] = {
            "initial_conditions": {"file": "ic.hdf5"},
            "box": {"boundaries": "periodic" if problem.periodic else "open"},
            "time": {"end": problem.end_time, "fixed_step": problem.fixed_step},
            "gravity": gravity if problem.softening else {},
            "output": {"directory": "out"},
        }
        write_yaml(directory / "params.yml", sections)
        overrides = [word for entry in self.overrides for word in ("--set", entry)]
        return self.launch("run", "params.yml", *overrides)

    def steps(self, directory: Path) -> list[Step]:
        with (directory / "out" / "timings.csv").open(newline="") as file:
            rows = [row for row in csv.DictReader(file) if int(row["step"]) > 0]
        return [Step(int(row["active"]), float(row["seconds"])) for row in rows]
