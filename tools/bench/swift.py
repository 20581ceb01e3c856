"""Run SWIFT, on threads. Its scheme and kernel are those that the binary was built with."""

import math
from pathlib import Path

from codes import Code, Step, write_yaml
from problems import ETA_FOR_48_NEIGHBORS, Problem

FEWEST_PERIODIC_CELLS = 3  # along the shortest axis

# Columns of timesteps.txt, and the bits of its flags for statistics, snapshots and restart files.
STEP, UPDATES, MILLISECONDS, FLAGS = 0, 7, 12, 13
WROTE_OUTPUT = 8 | 16 | 32


class Swift(Code):
    def prepare(self, problem: Problem, directory: Path) -> list[str]:
        sections = parameters(problem)
        for entry in self.overrides:
            name, _, value = entry.partition("=")
            section, _, key = name.partition(".")
            sections.setdefault(section, {})[key] = value
        write_yaml(directory / "params.yml", sections)
        limiter = [] if problem.fixed_step else ["--limiter"]
        gravity = ["--self-gravity"] if problem.softening else []
        threads = f"--threads={self.threads}"
        return self.launch("--hydro", *limiter, *gravity, "--pin", threads, "params.yml")

    def steps(self, directory: Path) -> list[Step]:
        lines = (directory / "timesteps.txt").read_text().splitlines()
        rows = [line.split() for line in lines if line.strip() and not line.startswith("#")]
        # Step 0 is the start-up, and a step's time includes any output that it wrote.
        return [
            Step(int(row[UPDATES]), float(row[MILLISECONDS]) / 1000)
            for row in rows
            if int(row[STEP]) > 0 and not int(row[FLAGS]) & WROTE_OUTPUT
        ]


def top_level_cells(problem: Problem) -> int:
    """Along the longest axis: 8 in a periodic cube, SWIFT's own default in an open one."""
    if not problem.periodic:
        return 12
    return max(8, math.ceil(FEWEST_PERIODIC_CELLS * max(problem.sides) / min(problem.sides)))


def parameters(problem: Problem) -> dict[str, dict[str, object]]:
    end = problem.end_time
    units = ("Mass", "Length", "Velocity", "Current", "Temp")
    gravity: dict[str, object] = {
        "eta": 0.025,
        "MAC": "adaptive",
        "theta_cr": 0.7,
        "epsilon_fmm": 0.001,
        "max_physical_baryon_softening": problem.softening,
    }
    return {
        "InternalUnitSystem": {f"Unit{unit}_in_cgs": 1 for unit in units},
        "PhysicalConstants": {"G": 1},
        "InitialConditions": {"file_name": "ic.hdf5", "periodic": int(problem.periodic)},
        "TimeIntegration": {
            "time_begin": 0,
            "time_end": end,
            "dt_min": 1e-10,
            "dt_max": problem.peer_max_step,
        },
        "SPH": {
            "resolution_eta": ETA_FOR_48_NEIGHBORS,
            "CFL_condition": 1.0 if problem.fixed_step else 0.1,  # never cut a fixed step
        },
        "Gravity": gravity if problem.softening else {},
        "Scheduler": {"max_top_level_cells": top_level_cells(problem)},
        "Snapshots": {"subdir": "out", "basename": "snapshot", "time_first": 0, "delta_time": end},
        "Statistics": {"time_first": 0, "delta_time": end},
        "Restarts": {"enable": 0},
    }
