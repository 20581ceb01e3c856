"""A file's system of units."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import unyt
from numpy.typing import NDArray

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


@dataclass(frozen=True)
class Units:
    """The units of length, mass and time, in cgs."""

    length: float = 1.0
    mass: float = 1.0
    time: float = 1.0

    @cached_property
    def _registry(self) -> Any:
        registry = unyt.UnitRegistry()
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
        converted = unyt.unyt_array(numbers, values.units)
        return np.asarray(converted.to(self.unit(**exponents)), dtype=np.float64)


def has_units(values: Quantity) -> bool:
    return isinstance(values, unyt.unyt_array)
