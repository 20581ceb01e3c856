"""Run GADGET-4, on ranks.

The binary fixes the boundaries, the box's shape and gravity, so it must suit the problem. The
parameters here assume its default six particle types and softening classes.
"""

import re
import shutil
from pathlib import Path

import h5py

from codes import Code, Step
from problems import Problem

PARTICLE_TYPES = 6
HDF5_FORMAT = 3
SPARE_MEGABYTES = 500
MOST_BYTES_PER_PARTICLE = 2000
BALANCE_LINE = re.compile(r"Step=\s*\d+\s+sec=\s*(\S+).*Nsync-hyd=\s*(\d+)")


class Gadget4(Code):
    def prepare(self, problem: Problem, directory: Path) -> list[str]:
        # GADGET-4 cannot read a BoxSize with three sides.
        with h5py.File(shutil.copyfile(problem.file, directory / "gadget_ic.hdf5"), "r+") as file:
            file["Header"].attrs["BoxSize"] = max(problem.sides)
        entries = parameters(problem) | dict(entry.split("=", 1) for entry in self.overrides)
        (directory / "params.txt").write_text("".join(f"{k} {v}\n" for k, v in entries.items()))
        return self.launch("params.txt")

    def steps(self, directory: Path) -> list[Step]:
        rows = BALANCE_LINE.findall((directory / "out" / "balance.txt").read_text())
        # The first row holds the start-up, and the last the final snapshot and restart files.
        return [Step(int(active), float(seconds)) for seconds, active in rows[1:-1]]


def parameters(problem: Problem) -> dict[str, object]:
    end, kinds = problem.end_time, range(PARTICLE_TYPES)
    units = ("UnitLength_in_cm", "UnitMass_in_g", "UnitVelocity_in_cm_per_s", "HubbleParam")
    cosmology = ("ComovingIntegrationOn", "Omega0", "OmegaBaryon", "OmegaLambda", "Hubble")
    softenings = [f"Softening{how}Class{k}" for how in ("Comoving", "MaxPhys") for k in kinds]
    return {
        **dict.fromkeys((*units, "GravityConstantInternal"), 1),
        **dict.fromkeys((*cosmology, "InitGasTemp", "MinEgySpec", "MinSizeTimestep"), 0),
        **dict.fromkeys(("ICFormat", "SnapFormat"), HDF5_FORMAT),
        "InitCondFile": "gadget_ic",
        "BoxSize": max(problem.sides) if problem.periodic else 0,
        # Time integration. The accuracy criteria must not cut a fixed step.
        "MaxSizeTimestep": problem.peer_max_step,
        "CourantFac": 1.0 if problem.fixed_step else 0.15,
        "ErrTolIntAccuracy": 0.025 if problem.softening else 1e6,
        # Hydrodynamics
        "DesNumNgb": 48,
        "MaxNumNgbDeviation": 1,
        "ArtBulkViscConst": 1,
        # Gravity, whose parameters are required even where it is off
        "TypeOfOpeningCriterion": 1,
        "ErrTolTheta": 0.7,
        "ErrTolThetaMax": 1.0,
        "ErrTolForceAcc": 0.005,
        **dict.fromkeys(softenings, problem.softening or 1),
        **{f"SofteningClassOfPartType{kind}": 0 for kind in kinds},
        # Output at the start and the end only, as for the other codes
        **dict.fromkeys(("TimeBegin", "TimeOfFirstSnapshot", "OutputListOn"), 0),
        **dict.fromkeys(("TimeMax", "TimeBetSnapshot", "TimeBetStatistics"), end),
        **dict.fromkeys(("NumFilesPerSnapshot", "MaxFilesWithConcurrentIO"), 1),
        "OutputDir": "out",
        "SnapshotFileBase": "snapshot",
        "OutputListFilename": "unused",
        # Resources
        **dict.fromkeys(("TimeLimitCPU", "CpuTimeBetRestartFile"), 1e6),
        "MaxMemSize": SPARE_MEGABYTES + problem.particles * MOST_BYTES_PER_PARTICLE // 2**20,
        "TopNodeFactor": 2.5,
        "ActivePartFracForNewDomainDecomp": 0.01,
    }
