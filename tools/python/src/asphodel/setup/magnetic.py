"""Magnetic fields that fill space, and go along with their piece. All numbers are in cgs."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import unyt

from asphodel.constants import GRAVITATIONAL_CONSTANT
from asphodel.setup import arguments
from asphodel.units import Floats, Quantity, parse_unit

# Of mass to flux, for the field in gauss (Mouschovias & Spitzer 1976, with their c_1 = 0.53).
CRITICAL_RATIO = 0.53 / (3 * np.pi) * np.sqrt(5 / GRAVITATIONAL_CONSTANT)


@dataclass(frozen=True)
class Medium:
    """The thin gas that a cloud asks for around itself."""

    contrast: float
    box_size: float | None


@dataclass(frozen=True, eq=False)
class Field:
    """`shape` is a vector or a function of position, in a frame with this origin and these axes."""

    shape: Floats | Callable[[Quantity], Quantity]
    medium: Medium | None
    origin: Floats = field(default_factory=lambda: np.zeros(3))
    turn: Floats = field(default_factory=lambda: np.eye(3))  # its columns are the axes

    @property
    def uniform(self) -> Floats | None:
        return None if callable(self.shape) else self.turn @ self.shape

    def moved(self, offset: Floats) -> "Field":
        return replace(self, origin=self.origin + offset)

    def rotated(self, turn: Floats, center: Floats) -> "Field":
        return replace(self, origin=center + turn @ (self.origin - center), turn=turn @ self.turn)

    def at(self, positions: Floats) -> Floats:
        if not callable(self.shape):
            return np.tile(self.turn @ self.shape, (len(positions), 1))
        places = unyt.unyt_array((positions - self.origin) @ self.turn, parse_unit("cm"))
        values = arguments.gauss("what the function returns", self.shape(places))
        if values.shape not in (positions.shape, (3,)):
            raise ValueError(
                f"the function of the field returns the shape {values.shape} for positions of "
                f"shape {positions.shape}; it needs a row of three components for each"
            )
        return np.broadcast_to(values, positions.shape) @ self.turn.T


def shape_of(given: Quantity, direction: Floats) -> Floats | Callable[[Quantity], Quantity]:
    """From a function, three components, or a strength along `direction`."""
    if callable(given):
        return given  # type: ignore[no-any-return]
    values = arguments.gauss("field", given)
    if values.shape not in ((), (3,)):
        raise ValueError("field must be one strength, three components, or a function of position")
    return values if values.ndim else values * direction


def total_field(fields: list[Field], positions: Floats) -> Floats:
    """Functions add up. The pieces of a system that have a uniform field all have the same."""
    uniform = [one for one in fields if one.uniform is not None]
    terms = [*uniform[:1], *(one for one in fields if one.uniform is None)]
    return np.asarray(sum(one.at(positions) for one in terms))
