"""Run SWIFT. Its hydrodynamics scheme and kernel are those that the binary was built with."""

from dataclasses import dataclass
from pathlib import Path

from codes import Step
from problems import Problem
from process import Layout

DEFAULT_COURANT = 0.1
ETA_FOR_48_NEIGHBORS = 1.2348

# Along the longest axis. A periodic run needs three along the shortest, which decides sod and
# gresho; the others are the fastest measured.
TOP_LEVEL_CELLS = {"box": 8, "sod": 24, "sedov": 8, "evrard": 12, "gresho": 12}

# Columns of timesteps.txt, and the bits of its flags for statistics, snapshots and restart files.
STEP, UPDATES, MILLISECONDS, FLAGS = 0, 7, 12, 13
WROTE_OUTPUT = 8 | 16 | 32


@dataclass(frozen=True)
class Swift:
    binary: Path
    cores: int
    courant: float = DEFAULT_COURANT
    overrides: tuple[str, ...] = ()
    snapshot_pattern = "snapshot_*.hdf5"

    @property
    def layout(self) -> Layout:
        """On one node SWIFT is faster with threads than with ranks."""
        return Layout(ranks=1, threads=self.cores)

    def prepare(self, problem: Problem, directory: Path) -> list[str]:
        (directory / "params.yml").write_text(parameters(problem, self.courant))
        command = [str(self.binary), "--hydro", "--pin", f"--threads={self.cores}"]
        if problem.fixed_step is None:
            command += ["--limiter"]
        if problem.softening is not None:
            command += ["--self-gravity"]
        for override in self.overrides:
            command += ["-P", override]
        return [*command, "params.yml"]

    def steps(self, directory: Path) -> list[Step]:
        lines = (directory / "timesteps.txt").read_text().splitlines()
        rows = [line.split() for line in lines if line.strip() and not line.startswith("#")]
        # Step 0 is the start-up, and a step's time includes any output that it wrote.
        return [
            Step(int(row[UPDATES]), float(row[MILLISECONDS]) / 1000)
            for row in rows
            if int(row[STEP]) > 0 and not int(row[FLAGS]) & WROTE_OUTPUT
        ]


def parameters(problem: Problem, courant: float) -> str:
    end = problem.end_time
    units = ("Mass", "Length", "Velocity", "Current", "Temp")
    sections: dict[str, dict[str, object]] = {
        "InternalUnitSystem": {f"Unit{unit}_in_cgs": 1 for unit in units},
        "PhysicalConstants": {"G": 1},
        "InitialConditions": {
            "file_name": problem.initial_conditions,
            "periodic": int(problem.periodic),
        },
        "TimeIntegration": {
            "time_begin": 0,
            "time_end": end,
            "dt_min": 1e-10,
            "dt_max": problem.fixed_step or 0.01,
        },
        # A fixed step must not be cut by the Courant condition.
        "SPH": {
            "resolution_eta": ETA_FOR_48_NEIGHBORS,
            "CFL_condition": 1.0 if problem.fixed_step else courant,
        },
        "Scheduler": {"max_top_level_cells": TOP_LEVEL_CELLS[problem.name]},
        "Snapshots": {"basename": "snapshot", "time_first": 0, "delta_time": end},
        "Statistics": {"time_first": 0, "delta_time": end},
        "Restarts": {"enable": 0},
    }
    if problem.softening is not None:
        sections["Gravity"] = {
            "eta": 0.025,
            "MAC": "adaptive",
            "theta_cr": 0.7,
            "epsilon_fmm": 0.001,
            "max_physical_baryon_softening": problem.softening,
        }
    return "".join(
        f"{section}:\n" + "".join(f"  {key}: {value}\n" for key, value in entries.items())
        for section, entries in sections.items()
    )
