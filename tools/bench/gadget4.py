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
    end = problem.end_time
    softening = problem.softening or 1  # required even without gravity
    return {
        "InitCondFile": "gadget_ic",
        "ICFormat": HDF5_FORMAT,
        "BoxSize": max(problem.sides) if problem.periodic else 0,
        "UnitLength_in_cm": 1,
        "UnitMass_in_g": 1,
        "UnitVelocity_in_cm_per_s": 1,
        "GravityConstantInternal": 1,
        # Time integration. The accuracy criteria must not cut a fixed step.
        "TimeBegin": 0,
        "TimeMax": end,
        "MinSizeTimestep": 0,
        "MaxSizeTimestep": problem.peer_max_step,
        "CourantFac": 1.0 if problem.fixed_step else 0.15,
        "ErrTolIntAccuracy": 0.025 if problem.softening else 1e6,
        # Hydrodynamics
        "DesNumNgb": 48,
        "MaxNumNgbDeviation": 1,
        "ArtBulkViscConst": 1,
        "InitGasTemp": 0,
        "MinEgySpec": 0,
        # Gravity
        "TypeOfOpeningCriterion": 1,
        "ErrTolTheta": 0.7,
        "ErrTolThetaMax": 1.0,
        "ErrTolForceAcc": 0.005,
        **{f"SofteningComovingClass{kind}": softening for kind in range(PARTICLE_TYPES)},
        **{f"SofteningMaxPhysClass{kind}": softening for kind in range(PARTICLE_TYPES)},
        **{f"SofteningClassOfPartType{kind}": 0 for kind in range(PARTICLE_TYPES)},
        # No cosmology
        "ComovingIntegrationOn": 0,
        "Omega0": 0,
        "OmegaBaryon": 0,
        "OmegaLambda": 0,
        "Hubble": 0,
        "HubbleParam": 1,
        # Output at the start and the end only, as for the other codes
        "OutputDir": "out",
        "SnapshotFileBase": "snapshot",
        "SnapFormat": HDF5_FORMAT,
        "OutputListOn": 0,
        "OutputListFilename": "unused",
        "TimeOfFirstSnapshot": 0,
        "TimeBetSnapshot": end,
        "TimeBetStatistics": end,
        "NumFilesPerSnapshot": 1,
        "MaxFilesWithConcurrentIO": 1,
        # Resources
        "MaxMemSize": SPARE_MEGABYTES + problem.particles * MOST_BYTES_PER_PARTICLE // 2**20,
        "TimeLimitCPU": 1e6,
        "CpuTimeBetRestartFile": 1e6,
        "TopNodeFactor": 2.5,
        "ActivePartFracForNewDomainDecomp": 0.01,
    }
