"""The units that a figure shows its numbers in, and how they are written."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import unyt
from matplotlib.axis import Axis

from asphodel.snapshot import Snapshot
from asphodel.units import (
    REGISTRY,
    Floats,
    Quantity,
    Units,
    are_alike,
    in_unit,
    parse_unit,
    quantity,
)

# Each unit is taken from that many of it on, until the next one is.
LADDERS: tuple[dict[str, float], ...] = (
    {"mm": 0, "cm": 1, "m": 0.2, "km": 2, "Rsun": 0.05, "AU": 1.5, "pc": 0.05, "kpc": 1, "Mpc": 1},
    {"ms": 0, "s": 0.1, "min": 5, "hr": 1, "day": 2, "yr": 1, "kyr": 1, "Myr": 1, "Gyr": 1},
    {"g": 0, "kg": 1, "Mearth": 1e-4, "Mjup": 0.1, "Msun": 0.02},
    {"cm/s": 0, "m/s": 0.1, "km/s": 0.1},
    {"nG": 0, "uG": 0.1, "mG": 1, "G": 1, "kG": 10, "MG": 10},
    {"nT": 0, "uT": 1, "mT": 1, "T": 1},
)
# The run's own unit is kept if it is on a ladder, and gives numbers in this range.
HANDY = (0.1, 1000)
# For other dimensions: in a run in SI, in one with a galaxy's lengths, and in any other.
SI = ("kg/m**3", "kg/m**2", "Pa", "J", "J/kg", "kg/s", "m/s**2", "kg*m/s", "kg*m**2/s", "W/kg")
GALACTIC = ("Msun/pc**2",)
CUSTOMARY = ("Msun/yr", "erg", "erg/g", "dyn/cm**2", "erg/g/s")
GALACTIC_CM = 1e21
# Problems without dimensions are run in cgs, with numbers that are nowhere near this mass in grams.
ASTRONOMICAL_GRAMS = 1e18
# Tables of constants differ by less than this.
NAME_TOLERANCE = 1e-3
SYMBOLS = {
    "AU": "au",
    "hr": "hour",
    **{f"{letter}sun": rf"${letter}_\odot$" for letter in "MRL"},
    **{f"{letter}earth": rf"${letter}_\oplus$" for letter in "MR"},
    **{f"{letter}jup": rf"${letter}_\mathrm{{J}}$" for letter in "MR"},
}


def number_text(value: float, digits: int = 3) -> str:
    rounded = float(f"{value:.{digits}g}")
    if not rounded or 1e-3 <= abs(rounded) < 1e5:
        return f"{rounded + 0.0:.{max(digits, 5)}g}"
    mantissa, exponent = f"{rounded:.{digits - 1}e}".split("e")
    factor = "" if float(mantissa) == 1 else rf"{float(mantissa):.{digits}g}\times"
    return f"${factor}10^{{{int(exponent)}}}$"


def unit_text(unit: Any) -> str:
    """As journals print it, with the negative powers last."""
    number, product = unit.expr.as_coeff_Mul()
    powers = [(str(name), power) for name, power in product.as_powers_dict().items()]
    # Mass before length before time, as in g cm^2 s^-1.
    powers.sort(key=lambda p: (bool(p[1] < 0), p[0] not in ("g", "kg", "Msun"), p[0] == "s"))
    words = [SYMBOLS.get(n, n) + ("" if power == 1 else f"$^{{{power}}}$") for n, power in powers]
    return " ".join([number_text(float(number))] * (number != 1) + words).replace("$$", "")


def has_physical_units(snapshot: Snapshot) -> bool:
    if snapshot.units != Units():
        return True
    kinds = [kind for kind in snapshot.counts if "Masses" in snapshot.fields(kind)]
    return bool(snapshot.gather("Masses", kinds).sum() > ASTRONOMICAL_GRAMS)


@dataclass(frozen=True)
class Scale:
    """The unit of one axis or color bar."""

    unit: Any
    text: str  # empty for plain numbers

    def __call__(self, values: Quantity) -> Floats:
        return in_unit(values, self.unit)

    def label(self, name: str) -> str:
        return f"{name} [{self.text}]" if self.text else name

    def stamp(self, name: str, value: Quantity, digits: int = 3) -> str:
        return f"{name} = {number_text(float(self(value)), digits)} {self.text}".strip()


class Labels:
    """Chooses a figure's units: those in `units` where they have the dimension, else by size.

    A run without physical units gets plain numbers unless some unit is asked for, and so does any
    run with `units="code"`.
    """

    def __init__(self, snapshot: Snapshot, units: Any = None) -> None:
        self.system, self.is_physical = snapshot.units, has_physical_units(snapshot)
        self.is_plain = self.wants_code = isinstance(units, str) and units == "code"
        given = units if isinstance(units, list | tuple) else [] if units is None else [units]
        self.asked = [] if self.is_plain else [parse_unit(str(name)) for name in given]
        self.is_plain |= not self.is_physical and not self.asked
        self.clock = "a" if self.system.is_cosmological else "t"
        self.shown: list[Any] = []
        self.on_axes: dict[Any, Scale] = {}

    def scale(self, values: Quantity, like: Quantity = None) -> Scale:
        """For numbers that reach the size of `values`. `like` may be a text with a unit to use."""
        own = values.units
        if own.is_dimensionless:
            return Scale(own, "")
        if self.is_plain:
            return Scale(own, "code units" if self.is_physical else "")
        sizes = np.abs(np.asarray(values, dtype=float))
        wishes = [*self.asked, quantity(like).units] if isinstance(like, str) else self.asked
        asked = (unit for unit in wishes if are_alike(unit, own))
        unit = next(asked, None) or self.suitable(own, sizes[np.isfinite(sizes)].max(initial=0))
        self.shown.append(unit)
        return Scale(unit, unit_text(unit))

    def has_wish_for(self, unit: Any) -> bool:
        """Whether `units` says in what to show quantities of this dimension."""
        return self.wants_code or any(unit.dimensions == each.dimensions for each in self.asked)

    def time_stamp(self, snapshot: Snapshot) -> str:
        return self.scale(snapshot.time).stamp(self.clock, snapshot.time)

    def along(self, axis: Axis, name: str, values: Quantity) -> Scale:
        """Names an axis that is to show `values`. Axes of one dimension get one unit."""
        scale = self.on_axes.setdefault(values.units.dimensions, self.scale(values))
        axis.set_label_text(scale.label(name))
        return scale

    def suitable(self, own: Any, size: float) -> Any:
        for ladder in LADDERS:
            if parse_unit(next(iter(ladder))).dimensions == own.dimensions:
                return rung(ladder, own, size)
        is_si = (self.system.length, self.system.mass) == (100, 1000)
        names = SI if is_si else GALACTIC * (self.system.length > GALACTIC_CM) + CUSTOMARY
        alike = (unit for unit in map(parse_unit, names) if unit.dimensions == own.dimensions)
        return next(alike, None) or unyt.Unit(str(own.get_cgs_equivalent()), registry=REGISTRY)

    def check(self) -> None:
        """Refuses a unit that was asked for, if nothing so far has its dimension."""
        for unit in self.asked:
            if not any(unit is shown for shown in self.shown):
                names = ", ".join(dict.fromkeys(map(str, self.shown))).replace("**", "^")
                raise ValueError(
                    f"units: nothing in this figure can be in {str(unit).replace('**', '^')}; "
                    f"its quantities are in {names or 'no units'}"
                )


def rung(ladder: dict[str, float], own: Any, size: float) -> Any:
    """The unit of a ladder for `size` times the unit `own`."""
    size, choice = size or 1.0, None
    for name, least in ladder.items():
        unit = parse_unit(name)
        ratio = own.base_value / unit.base_value
        # One centimeter, gram or second is a default, rather than the user's choice.
        is_own = math.isclose(ratio, 1, rel_tol=NAME_TOLERANCE) and name not in ("cm", "g", "cm/s")
        if is_own and HANDY[0] <= size <= HANDY[1]:
            return unit
        if size * ratio >= least:
            choice = unit
    return choice
