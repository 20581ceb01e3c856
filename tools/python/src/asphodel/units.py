"""Values with units as users give them, and a file's system of units."""

import math
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import unyt
from numpy.typing import NDArray

from asphodel import constants

Floats: TypeAlias = NDArray[np.float64]
PathLike: TypeAlias = str | os.PathLike[str]
# A unyt array or quantity. As an argument, also astropy's, a text such as "5 au", or plain numbers
# in the file's units.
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
GAUSS_PER_TESLA = 1e4
MAGNETIC_UNITS = {"nG": 1e-9, "uG": 1e-6, "mG": 1e-3, "G": 1.0, "kG": 1e3, "T": GAUSS_PER_TESLA}
# A unit that is this near to one of those is that. The measured permeability of the vacuum differs
# from 4e-7 pi by less.
SAME_UNIT = 1e-8
# The values that these names have in unyt are older, and depend on its version.
ASTRONOMICAL_UNITS = {
    "AU": (constants.ASTRONOMICAL_UNIT, "cm"),
    "pc": (constants.PARSEC, "cm"),
    "ly": (constants.LIGHT_YEAR, "cm"),
    "Rsun": (constants.SOLAR_RADIUS, "cm"),
    "Rjup": (constants.JUPITER_RADIUS, "cm"),
    "Rearth": (constants.EARTH_RADIUS, "cm"),
    "Msun": (constants.SOLAR_MASS, "g"),
    "Mjup": (constants.JUPITER_MASS, "g"),
    "Mearth": (constants.EARTH_MASS, "g"),
    "yr": (constants.YEAR, "s"),
}

# What parameter files take in any letter case. To unyt, myr would be a thousandth of a year.
NAMES = "AU cm Gyr km kpc kyr Mearth Mjup Msun Myr pc Rearth Rjup Rsun yr"
SPELLINGS = {
    **{name.lower(): name for name in NAMES.split()},
    "kms": "(km/s)",
    "cc": "(cm**3)",
    "msol": "Msun",
    "rsol": "Rsun",
    "sec": "s",
    "seconds": "s",
    "minutes": "min",
    "h": "hr",
    "hours": "hr",
    "days": "day",
    "years": "yr",
    "yrs": "yr",
    "kyrs": "kyr",
    "myrs": "Myr",
    "gyrs": "Gyr",
}
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def make_registry() -> Any:
    """The units of unyt, with the solver's values for those of astronomy."""
    registry = unyt.UnitRegistry()
    for name, (value, cgs) in ASTRONOMICAL_UNITS.items():
        registry.modify(name, value * unyt.Unit(cgs).base_value)
    return registry


REGISTRY = make_registry()


def parse_unit(text: str, registry: Any = REGISTRY) -> Any:
    """The unyt unit of a text such as "g/cm^2" or "km s-1"."""
    formula = text.strip().translate(str.maketrans({"²": "^2", "³": "^3", "⁻": "^-"}))
    formula = re.sub(r"(?<=[A-Za-z])(?<!\d[eE])(?=-?\d)", "^", formula.replace("^-^", "^-"))
    formula = re.sub(r"[A-Za-z]+", lambda name: SPELLINGS.get(name[0].lower(), name[0]), formula)
    formula = "1" * formula.startswith("/") + formula
    formula = re.sub(r"(?<=[\w)])\s+(?=[\w(])", "*", formula).replace("^", "**")
    # unyt evaluates the formula, so it must hold nothing but names, numbers and their products.
    # Nor is mpc taken, which is more often a mistyped Mpc than a thousandth of a parsec.
    if re.fullmatch(r"(?:[\w\s*/()+-]|\.(?=\d))+", formula) and not re.search("__|mpc", formula):
        with suppress(unyt.exceptions.UnitParseError):
            return unyt.Unit(formula, registry=registry)
    raise ValueError(f"{text!r} is no unit, such as au, Msun, kyr or g/cm^3")


def gaussian(unit: Any) -> Any:
    """The same unit, but teslas as so many gauss, which to unyt have another dimension."""
    if unit.dimensions != unyt.dimensions.magnetic_field_mks:
        return unit
    return unyt.Unit(f"{unit.base_value * GAUSS_PER_TESLA!r}*G", registry=REGISTRY)


def are_alike(unit: Any, other: Any) -> bool:
    """Whether they measure the same kind of thing."""
    return bool(gaussian(unit).dimensions == gaussian(other).dimensions)


def in_unit(values: Quantity, unit: Any) -> Floats:
    """The plain numbers of a unyt array, in a unit that is like its own."""
    factor = gaussian(values.units).base_value / gaussian(unit).base_value
    return np.asarray(np.asarray(values) * factor)


def is_astropy(values: Quantity) -> bool:
    # Asked for its `cgs`, a magnetic field raises an error.
    return hasattr(values, "unit") and hasattr(type(values), "cgs")


def has_units(values: Quantity) -> bool:
    if isinstance(values, list | tuple):
        return any(map(has_units, values))
    return isinstance(values, unyt.unyt_array | str) or is_astropy(values)


def quantity(values: Quantity, registry: Any = REGISTRY) -> Any:
    """A unyt array, from a text, from astropy's or unyt's quantities, or from a list of them."""
    if isinstance(values, list | tuple) and has_units(values):
        unit = quantity(next(filter(has_units, values)), registry).units
        parts = [quantity(value, registry) for value in values]
        # Zero needs no unit.
        if any(np.any(part) and part.units.dimensions != unit.dimensions for part in parts):
            raise ValueError(f"the values of {values} need units of one kind")
        return unyt.unyt_array([p.to_value(unit) if np.any(p) else p.value for p in parts], unit)
    if isinstance(values, str):
        match = re.fullmatch(rf"\s*({NUMBER})\s*(?![\s\d.,])\*?(.+)", values)
        if not match or re.search(r"[^*^(\s]\s*[\s*]\d[\d.]*$", match[2]):
            raise ValueError(f"{values!r} is not a number and its unit, such as '5 au'")
        return unyt.unyt_quantity(float(match[1]), parse_unit(match[2], registry))
    if is_astropy(values):
        return from_astropy(values, registry)
    numbers = np.asarray(values, dtype=np.float64)
    unit = getattr(values, "units", unyt.Unit(registry=registry))
    # One Msun of the user's must be one of ours.
    if all(str(atom) in registry and "code_" not in str(atom) for atom in unit.expr.free_symbols):
        unit = unyt.Unit(str(unit), registry=registry)
    return unyt.unyt_array(numbers, unit)


def from_astropy(values: Any, registry: Any) -> Any:
    base = values.decompose()
    powers = zip(base.unit.bases, base.unit.powers, strict=True)
    product = "*".join(f"{name}**({power})" for name, power in powers) or "dimensionless"
    numbers = np.asarray(base.value, dtype=np.float64) * base.unit.scale
    return unyt.unyt_array(numbers, unyt.Unit(product, registry=registry))


@dataclass(frozen=True)
class Units:
    """The units of length, mass and time, in cgs."""

    length: float = 1.0
    mass: float = 1.0
    time: float = 1.0
    # A run counts its numbers as cgs if nobody has said what they mean.
    are_assumed: bool = field(default=False, compare=False, kw_only=True)
    # The time of a cosmological run is its scale factor.
    is_cosmological: bool = field(default=False, compare=False, kw_only=True)
    # What a file or a run states as `permeability`. Without it, the magnetic field is in gauss.
    stated_permeability: float | None = field(default=None, compare=False, kw_only=True)

    @property
    def clock(self) -> dict[str, int]:
        """The exponents of the time that the run has reached, for `unit` and `strip`."""
        return {} if self.is_cosmological else {"time": 1}

    @property
    def permeability(self) -> float:
        """The number mu for which B^2 / (2 mu) is a pressure."""
        return self.stated_permeability or self._permeability_of_gauss

    @property
    def _permeability_of_gauss(self) -> float:
        return 4 * math.pi * self.mass / (self.length * self.time**2)

    @property
    def gauss(self) -> float:
        """The size of the unit of the magnetic field."""
        return math.sqrt(self._permeability_of_gauss / self.permeability)

    @property
    def magnetic(self) -> Any:
        """The unyt unit of the magnetic field: one of `MAGNETIC_UNITS`, or else code_magnetic."""
        sizes = MAGNETIC_UNITS.items()
        fitting = (name for name, size in sizes if abs(self.gauss / size - 1) < SAME_UNIT)
        return unyt.Unit(next(fitting, "code_magnetic"), registry=self._registry)

    @cached_property
    def _registry(self) -> Any:
        registry = make_registry()
        for name, cgs in CGS_NAMES.items():
            base = unyt.Unit(cgs)
            registry.add(f"code_{name}", getattr(self, name) * base.base_value, base.dimensions)
        gauss = unyt.Unit("G")
        registry.add("code_magnetic", self.gauss * gauss.base_value, gauss.dimensions)
        return registry

    def unit(self, length: int = 0, mass: int = 0, time: int = 0, temperature: int = 0) -> Any:
        """The unyt unit with these exponents, made of code_length, code_mass, code_time and K."""
        powers = {"code_length": length, "code_mass": mass, "code_time": time, "K": temperature}
        factors = [f"{name}**({power})" for name, power in powers.items() if power]
        return unyt.Unit("*".join(factors) or "dimensionless", registry=self._registry)

    def check_meaning(self, values: Quantity, name: object) -> None:
        """Refuses physical units in a run that has none. Temperatures are always in kelvin."""
        unit = (
            quantity(values, self._registry).units if self.are_assumed and has_units(values) else ""
        )
        if unit and are_alike(unit, self.magnetic) and str(self.magnetic) == "G":
            return
        if str(unit) not in ("", "K", "dimensionless") and "code_" not in str(unit):
            raise ValueError(f"{name} is in {unit}, but the run has no units; start it with some")

    def strip(self, values: Quantity, name: object = "the value", **exponents: int) -> Floats:
        """Plain numbers in these units. What has no units is taken to be in them already."""
        return self.strip_to(self.unit(**exponents), values, name)

    def strip_to(self, unit: Any, values: Quantity, name: object) -> Floats:
        """The same for one of these units, such as `magnetic`."""
        if not has_units(values):
            return np.asarray(values, dtype=np.float64)
        if isinstance(values, list | tuple):
            return np.array([self.strip_to(unit, value, name) for value in values])
        try:
            given = quantity(values, self._registry)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if not are_alike(given.units, unit):
            cgs = gaussian(unit).get_cgs_equivalent()
            raise ValueError(f"{name} is in {given.units}, and needs a unit such as {cgs}")
        self.check_meaning(given, name)
        if are_alike(unit, self.magnetic):
            return in_unit(given, unit)
        return np.asarray(given.to(unit), dtype=np.float64)
