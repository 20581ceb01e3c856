"""Run GADGET-4.

The binary fixes the boundaries, the box's shape and gravity, so it must suit the problem. The
parameters here assume six particle types and one softening class.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from codes import Step
from problems import NEIGHBORS, Problem
from process import Layout, mpirun

DEFAULT_COURANT = 0.15
PARTICLE_TYPES = 6
HDF5_FORMAT = 3
MEGABYTES_PER_RANK = 2000
BALANCE_LINE = re.compile(r"Step=\s*(\d+)\s+sec=\s*(\S+).*Nsync-hyd=\s*(\d+)")


@dataclass(frozen=True)
class Gadget4:
    binary: Path
    cores: int
    courant: float = DEFAULT_COURANT
    initial_conditions: Path | None = None  # replaces the problem's file
    snapshot_pattern = "out/snapshot_*.hdf5"

    @property
    def layout(self) -> Layout:
        """GADGET-4 has no threads."""
        return Layout(ranks=self.cores, threads=1)

    def prepare(self, problem: Problem, directory: Path) -> list[str]:
        source = self.initial_conditions or problem.initial_conditions
        assert source is not None
        # GADGET-4 appends the extension itself, and its parser splits a path at spaces.
        (directory / "ic.hdf5").symlink_to(source)
        entries = parameters(problem, self.courant)
        (directory / "params.txt").write_text("".join(f"{k} {v}\n" for k, v in entries.items()))
        return [*mpirun(self.layout), str(self.binary), "params.txt"]

    def steps(self, directory: Path) -> list[Step]:
        rows = BALANCE_LINE.findall((directory / "out" / "balance.txt").read_text())
        # The first row holds the start-up, and the last the final snapshot and restart files.
        return [Step(int(active), float(seconds)) for _, seconds, active in rows[1:-1]]


def parameters(problem: Problem, courant: float) -> dict[str, object]:
    end = problem.end_time
    softening = problem.softening or 0.003  # required even without gravity
    return {
        "InitCondFile": "ic",
        "ICFormat": HDF5_FORMAT,
        "BoxSize": problem.longest_side if problem.periodic else 0,
        "UnitLength_in_cm": 1,
        "UnitMass_in_g": 1,
        "UnitVelocity_in_cm_per_s": 1,
        "GravityConstantInternal": 1,
        # Time integration. A fixed step is rounded down to the timeline, hence the margin, and
        # must not be cut by the accuracy criteria.
        "TimeBegin": 0,
        "TimeMax": end,
        "MinSizeTimestep": 0,
        "MaxSizeTimestep": 1.001 * problem.fixed_step if problem.fixed_step else 0.01,
        "CourantFac": 1.0 if problem.fixed_step else courant,
        "ErrTolIntAccuracy": 0.025 if problem.softening else 1e6,
        # Hydrodynamics
        "DesNumNgb": NEIGHBORS,
        "MaxNumNgbDeviation": 1,
        "ArtBulkViscConst": 1,
        "InitGasTemp": 0,
        "MinEgySpec": 0,
        # Gravity
        "TypeOfOpeningCriterion": 1,
        "ErrTolTheta": 0.7,
        "ErrTolThetaMax": 1.0,
        "ErrTolForceAcc": 0.005,
        "SofteningComovingClass0": softening,
        "SofteningMaxPhysClass0": softening,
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
        "MaxMemSize": MEGABYTES_PER_RANK,
        "TimeLimitCPU": 1e6,
        "CpuTimeBetRestartFile": 1e6,
        "TopNodeFactor": 2.5,
        "ActivePartFracForNewDomainDecomp": 0.01,
    }
