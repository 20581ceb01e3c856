"""What every piece is, and what pieces add up to."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import ParamSpec

import numpy as np
from scipy.spatial.transform import Rotation

from asphodel.initial_conditions import write_datasets
from asphodel.setup import arguments
from asphodel.setup.assembly import datasets_of, finished, periodic_box
from asphodel.setup.joining import join
from asphodel.setup.magnetizing import magnetize, medium_of
from asphodel.setup.parameter_file import Sections, as_yaml, overridden
from asphodel.setup.part import GAS, Datasets, Part, center_of, reach, total_mass, velocity_of
from asphodel.setup.settings import parameters_of, scales_of
from asphodel.setup.staging import staged
from asphodel.setup.turbulence import turbulent_velocities
from asphodel.units import SPEED, Floats, PathLike, Quantity, Units, parse_unit

Arguments = ParamSpec("Arguments")


class System:
    """Particles, and what they need of a run. It never changes: `+` and each method that acts on
    it return a new one, so a piece can be used any number of times."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self.parts = tuple(parts)

    def __add__(self, other: "System") -> "System":
        if not isinstance(other, System):
            return NotImplemented
        return System(join(self.parts, other.parts))

    def __radd__(self, other: int) -> "System":
        """Lets `sum` start from 0."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def __repr__(self) -> str:
        pieces = (f"{part.name} ({part.count:,})" for part in self.parts)
        return f"<System of {' + '.join(pieces)}>"

    @property
    def units(self) -> Units:
        """Those of the file, chosen to suit the size, the mass and the duration."""
        return scales_of(self.parts).units

    @property
    def mass(self) -> Quantity:
        return total_mass(self.parts) * parse_unit("g")

    @property
    def particle_mass(self) -> Quantity:
        """Of the gas, or without gas of the most numerous particles. Other pieces take it in place
        of a count."""
        part = max(self.parts, key=lambda part: (part.kind == GAS, part.count))
        return part.particle_mass * parse_unit("g")

    @property
    def center(self) -> Quantity:
        """Of mass."""
        return center_of(self.parts) * parse_unit("cm")

    @property
    def velocity(self) -> Quantity:
        """Of the center of mass."""
        return velocity_of(self.parts) * parse_unit("cm/s")

    def moved(self, by: Quantity = 0, *, velocity: Quantity = 0) -> "System":
        """Shifted `by` a vector, and with a `velocity` added."""
        offset = arguments.vector("by", by, length=1)
        boost = arguments.vector("velocity", velocity, **SPEED)
        return System(part.moved(offset, boost) for part in self.parts)

    def centered(self) -> "System":
        """With its center of mass at rest at the origin."""
        offset, boost = -center_of(self.parts), -velocity_of(self.parts)
        return System(part.moved(offset, boost) for part in self.parts)

    def rotated(self, angle: Quantity, axis: Quantity = "z") -> "System":
        """Turned counterclockwise about its center of mass, which moves as before."""
        if any(part.box for part in self.parts):
            raise ValueError("a box lies along the axes; rotate the other pieces before adding it")
        turn = Rotation.from_rotvec(
            arguments.radians("angle", angle) * arguments.direction("axis", axis)
        )
        center, velocity = center_of(self.parts), velocity_of(self.parts)
        return System(part.rotated(turn.as_matrix(), center, velocity) for part in self.parts)

    def spun(
        self, period: Quantity = None, *, angular_velocity: Quantity = None, axis: Quantity = "z"
    ) -> "System":
        """With a rigid rotation about its center of mass added. `angular_velocity` is in radians
        per time, such as "1e-12 /s"."""
        if arguments.one_of(period=period, angular_velocity=angular_velocity) == "period":
            rate = 2 * np.pi / arguments.positive("period", period, time=1)
        else:
            rate = arguments.frequency("angular_velocity", angular_velocity)
        spin, center = rate * arguments.direction("axis", axis), center_of(self.parts)
        return System(
            part.placed(part.positions, part.velocities + np.cross(spin, part.positions - center))
            for part in self.parts
        )

    def stirred(
        self,
        speed: Quantity = None,
        *,
        mach: float | None = None,
        slope: float = -2,
        solenoidal: float = 1,
        seed: int = 1,
    ) -> "System":
        """With turbulence added to its gas, which keeps its momentum.

        The rms of the three-dimensional velocity is `speed`, or `mach` times that of the sound
        speed. The spectrum is E(k) ~ k^slope, from the size of the gas down to two particle
        spacings, and `solenoidal` is the share of the energy that is free of divergence.
        """
        gas = [part for part in self.parts if part.kind == GAS]
        if not gas:
            raise ValueError("only gas can be stirred, and this system has none")
        if arguments.one_of(speed=speed, mach=mach) == "speed":
            wanted = arguments.not_negative("speed", speed, **SPEED)
        else:
            wanted = arguments.not_negative("mach", mach) * rms_sound_speed(gas)
        field = turbulent_velocities(
            np.concatenate([part.positions for part in gas]),
            *bounds(gas),
            arguments.within("slope", slope, -10, 10),
            arguments.within("solenoidal", solenoidal, 0, 1),
            arguments.seed_of(seed),
        )
        counts = [part.count for part in gas]
        masses = np.repeat([part.particle_mass for part in gas], counts)
        field -= np.average(field, axis=0, weights=masses)
        field *= wanted / np.sqrt(np.average(np.sum(field**2, axis=1), weights=masses))
        shares = iter(np.split(field, np.cumsum(counts)))
        return System(
            part.placed(part.positions, part.velocities + next(shares)) if part.gas else part
            for part in self.parts
        )

    def magnetized(
        self,
        field: Quantity = None,
        *,
        mass_to_flux: float | None = None,
        axis: Quantity = None,
        medium: bool = True,
        density_contrast: float = 30,
        box_size: Quantity = None,
    ) -> "System":
        """With a magnetic field in place of any earlier one. It also threads gas that is added.

        The `field` is a strength along `axis` (z), such as "10 uG"; or three components; or a
        function that takes positions of shape (N, 3) and returns as many vectors, both with units.
        Or give the `mass_to_flux` ratio of a cloud, a star or a box, in units of the critical one.

        Unless the system has a box, clouds get a `medium` when they are written: a periodic cube of
        four radii or of `box_size`, with gas `density_contrast` times thinner than their edge.
        """
        around = medium_of(density_contrast, box_size) if medium else None
        return System(magnetize(self.parts, field, mass_to_flux, axis, around))

    def without_medium(self) -> "System":
        """For a run whose own gas surrounds the clouds."""
        return System(
            replace(part, magnetic=part.magnetic and replace(part.magnetic, medium=None))
            for part in self.parts
        )

    def datasets(self) -> Datasets:
        """What `write` stores: by particle type and name, as plain numbers in `units` and gauss."""
        return datasets_of(finished(self.parts), self.units)

    def parameters(self, **sections: Mapping[str, object]) -> Sections:
        """The sections of the parameter file, but for initial_conditions.file; see `write`."""
        return overridden(parameters_of(finished(self.parts), scales_of(self.parts)), sections)

    def write_particles(self, path: Path) -> None:
        """Without a parameter file, and over any file that is there."""
        parts, units = finished(self.parts), self.units
        box = periodic_box(parts)
        sides = box.size / units.length if box else np.zeros(3)
        datasets = datasets_of(parts, units)
        write_datasets(path, datasets, units, sides, permeability=units.permeability)

    def write(
        self, path: PathLike, *, overwrite: bool = False, **sections: Mapping[str, object]
    ) -> Path:
        """Writes the particles, and beside them a parameter file, whose path it returns.

        `sections` add to its keys or replace them, as in time={"end": "10 yr"}.
        """
        path = Path(path)
        if path.suffix not in (".hdf5", ".h5"):
            raise ValueError(f"{path}: the file is HDF5, so its name must end in .hdf5 or .h5")
        parameter_file = path.with_suffix(".yml")
        parameters: Sections = {"initial_conditions": {"file": path.name}, **self.parameters()}
        text = as_yaml(overridden(parameters, sections))
        with staged([path, parameter_file], overwrite) as drafts:
            self.write_particles(drafts[0])
            drafts[1].write_text(text, encoding="utf-8")
        return parameter_file


def meets_particle_mass(piece: Callable[Arguments, System]) -> Callable[Arguments, System]:
    """Rounds a piece's mass to a whole number of the `particle_mass` that it was given. Some codes
    take only gas whose particles are all alike."""

    @wraps(piece)
    def rounded(*given: Arguments.args, **named: Arguments.kwargs) -> System:
        system = piece(*given, **named)
        if named.get("particle_mass") is None:
            return system
        wanted = arguments.positive("particle_mass", named["particle_mass"], mass=1)
        return System(
            replace(part, particle_mass=wanted)
            if not part.is_core and round(part.mass / wanted) == part.count
            else part
            for part in system.parts
        )

    return rounded


def rms_sound_speed(gas: list[Part]) -> float:
    squares = [
        part.gas.gamma * np.mean(part.energies) / part.gas.energy(1)
        for part in gas
        if part.gas and part.energies is not None
    ]
    return float(np.sqrt(np.average(squares, weights=[part.mass for part in gas])))


def bounds(gas: list[Part]) -> tuple[Floats, Floats]:
    """The corner and the sides of the gas's box, or of the cube around it."""
    if box := periodic_box(gas) or (gas[0].box if len(gas) == 1 else None):
        return box.corner, box.size
    center = center_of(gas)
    radius = max(reach(gas, center), *(part.radius for part in gas))
    return center - radius, np.full(3, 2 * radius)
