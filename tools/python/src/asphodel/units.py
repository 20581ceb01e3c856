"""A file's system of units."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import unyt
from numpy.typing import NDArray

from asphodel import constants

Floats: TypeAlias = NDArray[np.float64]
PathLike: TypeAlias = str | os.PathLike[str]
# A unyt array or quantity; as an argument, also plain numbers in the file's units.
Quantity: TypeAlias = Any

ATTRIBUTES = {
    "length": "Unit length in cgs (U_L)",
    "mass": "Unit mass in cgs (U_M)",
    "time": "Unit time in cgs (U_t)",
}
CGS_NAMES = {"length": "cm", "mass": "g", "time": "s"}
# Exponents for `Units.unit` and `Units.strip`.
SPEED = {"length": 1, "time": -1}
ANGULAR_MOMENTUM = {"mass": 1, "length": 2, "time": -1}
SURFACE_DENSITY = {"mass": 1, "length": -2}
# The values that these names have in unyt are older, and depend on its version.
ASTRONOMICAL_UNITS = {
    "AU": (constants.ASTRONOMICAL_UNIT, "cm"),
    "pc": (constants.PARSEC, "cm"),
    "ly": (constants.LIGHT_YEAR, "cm"),
    "Rsun": (constants.SOLAR_RADIUS, "cm"),
    "Msun": (constants.SOLAR_MASS, "g"),
    "yr": (constants.YEAR, "s"),
}


def make_registry() -> Any:
    """The units of unyt, with the solver's values for those of astronomy."""
    registry = unyt.UnitRegistry()
    for name, (value, cgs) in ASTRONOMICAL_UNITS.items():
        registry.modify(name, value * unyt.Unit(cgs).base_value)
    return registry


@dataclass(frozen=True)
class Units:
    """The units of length, mass and time, in cgs."""

    length: float = 1.0
    mass: float = 1.0
    time: float = 1.0

    @cached_property
    def _registry(self) -> Any:
        registry = make_registry()
        for name, cgs in CGS_NAMES.items():
            base = unyt.Unit(cgs)
            registry.add(f"code_{name}", getattr(self, name) * base.base_value, base.dimensions)
        return registry

    def unit(self, length: int = 0, mass: int = 0, time: int = 0, temperature: int = 0) -> Any:
        """The unyt unit with these exponents, made of code_length, code_mass, code_time and K."""
        powers = {"code_length": length, "code_mass": mass, "code_time": time, "K": temperature}
        factors = [f"{name}**({power})" for name, power in powers.items() if power]
        return unyt.Unit("*".join(factors) or "dimensionless", registry=self._registry)

    def strip(self, values: Quantity, **exponents: int) -> Floats:
        """Plain numbers in these units. What has no units is taken to be in them already."""
        if isinstance(values, list | tuple) and any(map(has_units, values)):
            return np.array([self.strip(value, **exponents) for value in values])
        numbers = np.asarray(values, dtype=np.float64)
        if not has_units(values):
            return numbers
        unit = values.units
        # One Msun of the user's must be one of ours.
        if all(
            str(atom) in self._registry and "code_" not in str(atom)
            for atom in unit.expr.free_symbols
        ):
            unit = unyt.Unit(str(unit), registry=self._registry)
        converted = unyt.unyt_array(numbers, unit)
        return np.asarray(converted.to(self.unit(**exponents)), dtype=np.float64)


def has_units(values: Quantity) -> bool:
    return isinstance(values, unyt.unyt_array)
