"""The benchmark problems: 3D ideal gas with gamma = 5/3 and 48 neighbors, in units where G = 1."""

from dataclasses import dataclass
from pathlib import Path

import h5py

NAMES = ("box", "sod", "sedov", "evrard", "gresho")
END_TIMES = {"sod": 0.2, "sedov": 0.05, "evrard": 0.8, "gresho": 1.0}
BOX_STEPS = 32
BOX_STEP_IN_SPACINGS = 0.125  # the sound speed is 1
EVRARD_SOFTENING = 0.003
EVRARD_BOX = 4.0
ETA_FOR_48_NEIGHBORS = 1.2348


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

    @property
    def peer_max_step(self) -> float:
        """The peers round a step down to their timeline, hence the margin on a fixed one."""
        return min(self.end_time / 2, 1.001 * self.fixed_step if self.fixed_step else 0.01)


def read_problem(name: str, path: Path, end_time: float | None) -> Problem:
    with h5py.File(path) as file:
        particles = len(file["PartType0/ParticleIDs"])
        sides = tuple(map(float, file["Header"].attrs["BoxSize"].flat))
    step = BOX_STEP_IN_SPACINGS / round(particles ** (1 / 3)) if name == "box" else None
    end_time = end_time or (BOX_STEPS * step if step else END_TIMES[name])
    softening = EVRARD_SOFTENING if name == "evrard" else None
    return Problem(name, path, particles, sides, end_time, step, softening)


def adapt_for_peers(name: str, path: Path) -> None:
    """SWIFT wants a first guess of h, and a box around the particles even where it is open."""
    with h5py.File(path, "r+") as file:
        gas, header = file["PartType0"], file["Header"].attrs
        particles = len(gas["ParticleIDs"])
        spacing = (header["BoxSize"].prod() / particles) ** (1 / 3)
        guess = ETA_FOR_48_NEIGHBORS * spacing
        gas.create_dataset("SmoothingLength", (particles,), "f4")[:] = guess
        if name == "evrard":
            gas["Coordinates"][:] += EVRARD_BOX / 2
            header["BoxSize"] = [EVRARD_BOX] * 3


def snapshot_time(path: Path) -> float:
    with h5py.File(path) as file:
        return float(file["Header"].attrs["Time"].item())
