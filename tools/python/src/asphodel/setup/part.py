"""Like particles, and what they need of a run. All numbers are in cgs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from asphodel.constants import GRAVITATIONAL_CONSTANT
from asphodel.parameters import DEFAULT_SINK_TYPE
from asphodel.setup.gas import Gas
from asphodel.setup.magnetic import Field
from asphodel.units import Floats

Datasets: TypeAlias = dict[int, dict[str, NDArray[Any]]]

GAS, SINK = 0, DEFAULT_SINK_TYPE
# The solver's default in three dimensions.
NEIGHBORS = 48


@dataclass(frozen=True, eq=False)
class Part:
    name: str  # of the piece, for messages
    kind: int  # the particle type
    positions: Floats
    velocities: Floats
    particle_mass: float
    duration: float = 0.0  # of a run that shows what it does
    self_gravity: bool = False

    gas: Gas | None = None
    energies: Floats | None = None
    radius: float = 0.0  # of a ball of gas, which displaces the gas of a box
    is_star: bool = False  # in balance by itself, so that no other may overlap it
    creation_density: float = np.inf
    box: "Box | None" = None
    host: "Host | None" = None
    disk: "Disk | None" = None
    magnetic: Field | None = None  # it goes along with this part, and threads all gas of the system

    softening: float | None = None
    is_core: bool = False  # its star is in balance with this softening and no other
    accretion_radius: float | None = None
    room: float = np.inf  # the largest accretion radius that its orbits and disks leave a sink

    # A mark for this part, after those of the parts that it was moved from.
    lineage: tuple[object, ...] = field(default_factory=lambda: (object(),))

    @property
    def count(self) -> int:
        return len(self.positions)

    @property
    def mass(self) -> float:
        return self.particle_mass * self.count

    @property
    def is_cloud(self) -> bool:
        return self.radius > 0 and not self.is_star

    def placed(self, positions: Floats, velocities: Floats) -> "Part":
        lineage = (*self.lineage, object())
        return replace(self, positions=positions, velocities=velocities, lineage=lineage)

    def moved(self, offset: Floats, velocity: Floats) -> "Part":
        box = self.box and replace(self.box, corner=self.box.corner + offset)
        placed = self.placed(self.positions + offset, self.velocities + velocity)
        return replace(placed, box=box, magnetic=self.magnetic and self.magnetic.moved(offset))

    def rotated(self, turn: Floats, center: Floats, velocity: Floats) -> "Part":
        """By the matrix `turn`, about a moving center."""
        placed = self.placed(
            center + (self.positions - center) @ turn.T,
            velocity + (self.velocities - velocity) @ turn.T,
        )
        return replace(placed, magnetic=self.magnetic and self.magnetic.rotated(turn, center))


@dataclass(frozen=True, eq=False)
class Box:
    corner: Floats
    size: Floats
    is_periodic: bool


@dataclass(frozen=True, eq=False)
class Host:
    """The sinks that a disk was made around, until it is added to a system that has them."""

    sinks: tuple[Part, ...]
    inner_radius: float


@dataclass(frozen=True)
class Disk:
    """What its gas was put in orbit around, and where."""

    host_mass: float
    inner_radius: float
    outer_radius: float


def fields_of(parts: Sequence[Part]) -> list[Field]:
    return [part.magnetic for part in parts if part.magnetic]


def total_mass(parts: Sequence[Part]) -> float:
    return sum(part.mass for part in parts)


def center_of(parts: Sequence[Part]) -> Floats:
    return mass_weighted(parts, [part.positions for part in parts])


def velocity_of(parts: Sequence[Part]) -> Floats:
    return mass_weighted(parts, [part.velocities for part in parts])


def mass_weighted(parts: Sequence[Part], vectors: Sequence[Floats]) -> Floats:
    means = [rows.mean(axis=0) for rows in vectors]
    return np.asarray(np.average(means, axis=0, weights=[part.mass for part in parts]))


def lengths(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=-1))


def reach(parts: Sequence[Part], center: Floats) -> float:
    """The farthest particle's radius, but of a halo, which has no edge, that of half its mass."""
    return max(
        float(np.quantile(lengths(part.positions - center), 1 if part.kind == GAS else 0.5))
        for part in parts
    )


def dynamical_time(mass: float, radius: float) -> float:
    """One radian of a circular orbit."""
    return float(np.sqrt(radius**3 / (GRAVITATIONAL_CONSTANT * mass)))


def ball_volume(radius: Any) -> Any:
    return 4 * np.pi / 3 * radius**3


def support_radius(particle_mass: float, density: Any) -> Any:
    return np.cbrt(NEIGHBORS * particle_mass / (ball_volume(1) * density))
