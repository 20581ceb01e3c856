"""Gives a system's parts a magnetic field."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from asphodel.setup import arguments
from asphodel.setup.magnetic import CRITICAL_RATIO, Field, Medium, shape_of
from asphodel.setup.part import GAS, Part
from asphodel.units import Floats, Quantity


def mass_per_area(gas: Sequence[Part], direction: Floats) -> float:
    """Of the only ball, or else of the only box, as seen along `direction`."""
    pieces = [part for part in gas if part.radius] or gas
    piece = pieces[0]
    if len(pieces) > 1 or not (piece.radius or piece.box):
        raise ValueError(
            "mass_to_flux is that of one cloud, star or box; magnetize that piece before adding "
            "others, or give the field itself"
        )
    if not piece.box:
        return piece.mass / (np.pi * piece.radius**2)
    if np.count_nonzero(direction) > 1:
        raise ValueError("the mass_to_flux of a box needs an axis along one of its edges")
    return float(piece.mass / piece.box.size.prod() * (piece.box.size @ np.abs(direction)))


def medium_of(density_contrast: float, box_size: Quantity) -> Medium:
    contrast = arguments.within("density_contrast", density_contrast, 1, 1e6)
    size = None if box_size is None else arguments.positive("box_size", box_size, length=1)
    return Medium(contrast, size)


def magnetize(
    parts: Sequence[Part], given: Quantity, ratio: Quantity, axis: Quantity, medium: Medium | None
) -> list[Part]:
    """The first gas gets the field, and any earlier one goes. See `System.magnetized`."""
    gas = [part for part in parts if part.kind == GAS]
    if not gas:
        raise ValueError("only gas can be magnetized, and this system has none")
    if not medium and any(part.gas and part.gas.edge_density for part in gas):
        raise ValueError("a Bonnor-Ebert sphere with a magnetic field needs its medium")
    direction = arguments.direction("axis", "z" if axis is None else axis)
    if arguments.one_of(field=given, mass_to_flux=ratio) == "field":
        field = Field(shape_of(given, direction), medium)
        if axis is not None and (callable(given) or arguments.gauss("field", given).ndim):
            raise ValueError("axis is the direction of one strength, and this field has its own")
    else:
        critical = mass_per_area(gas, direction) / CRITICAL_RATIO
        field = Field(direction * critical / arguments.positive("mass_to_flux", ratio), medium)
    # A faulty function is reported here, rather than when the system is written.
    field.at(gas[0].positions)
    return [replace(part, magnetic=field if part is gas[0] else None) for part in parts]
