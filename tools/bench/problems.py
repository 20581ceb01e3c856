"""The benchmark problems, as far as a code's parameter file must know them."""

from dataclasses import dataclass
from pathlib import Path

NEIGHBORS = 48
BOX_STEPS = 32
BOX_RESOLUTION = 64


@dataclass(frozen=True)
class Problem:
    """A 3D ideal gas with gamma = 5/3, in units where G = 1."""

    name: str
    end_time: float
    longest_side: float = 1.0
    periodic: bool = True
    softening: float | None = None  # Plummer-equivalent; None turns self-gravity off
    fixed_step: float | None = None
    particles: int | None = None  # known only where the step depends on it
    initial_conditions: Path | None = None  # None selects Asphodel's built-in problem
    resolution: int | None = None

    @property
    def measures_throughput(self) -> bool:
        """With one step for all, every code does the same updates, so rates compare."""
        return self.fixed_step is not None


def box(resolution: int, initial_conditions: Path | None = None) -> Problem:
    """Jittered particles; sound crosses an eighth of their spacing in a step."""
    step = 0.125 / resolution
    return Problem(
        "box",
        end_time=BOX_STEPS * step,
        fixed_step=step,
        particles=resolution**3,
        initial_conditions=initial_conditions,
        resolution=resolution,
    )


NAMES = ("box", "sod", "sedov", "evrard", "gresho")


def from_file(name: str, path: Path, box_resolution: int) -> Problem:
    return {
        "box": box(box_resolution, path),
        "sod": Problem(name, 0.2, longest_side=2.0, initial_conditions=path),
        "sedov": Problem(name, 0.05, initial_conditions=path),
        "evrard": Problem(name, 0.8, periodic=False, softening=0.003, initial_conditions=path),
        "gresho": Problem(name, 1.0, initial_conditions=path),
    }[name]
