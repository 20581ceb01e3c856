"""The benchmark problems: 3D ideal gas with gamma = 5/3 and 48 neighbors, in units where G = 1."""

from dataclasses import dataclass
from pathlib import Path

import h5py

NAMES = ("box", "sod", "sedov", "evrard", "gresho")
END_TIMES = {"sod": 0.2, "sedov": 0.05, "evrard": 0.8, "gresho": 1.0}
BOX_STEPS = 32
BOX_STEP_IN_SPACINGS = 0.125  # the sound speed is 1
EVRARD_SOFTENING = 0.003


@dataclass(frozen=True)
class Problem:
    """What a code's parameter file must know."""

    name: str
    file: Path
    particles: int
    sides: tuple[float, ...]  # one for a cube
    end_time: float
    fixed_step: float | None
    softening: float | None  # Plummer-equivalent; None turns self-gravity off

    @property
    def periodic(self) -> bool:
        return self.softening is None


def read_problem(name: str, path: Path, end_time: float | None) -> Problem:
    with h5py.File(path) as file:
        particles = len(file["PartType0/ParticleIDs"])
        sides = tuple(map(float, file["Header"].attrs["BoxSize"].flat))
    step = BOX_STEP_IN_SPACINGS / round(particles ** (1 / 3)) if name == "box" else None
    end_time = end_time or (BOX_STEPS * step if step else END_TIMES[name])
    softening = EVRARD_SOFTENING if name == "evrard" else None
    return Problem(name, path, particles, sides, end_time, step, softening)


def snapshot_time(path: Path) -> float:
    with h5py.File(path) as file:
        return float(file["Header"].attrs["Time"].item())
