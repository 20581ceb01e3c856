"""Axis labels. Plots show numbers in the run's units, and name those units."""

import math

import unyt

from asphodel.snapshot import Snapshot
from asphodel.units import Quantity, Units

FAMILIAR_UNITS = (
    *("km", "AU", "pc", "kpc", "Mpc", "Rsun", "Msun", "yr", "kyr", "Myr", "Gyr", "km/s"),
    *("Msun/yr", "Msun/Myr", "Msun/AU**2", "Msun/pc**2", "AU/yr"),
    *("m", "kg", "m/s", "m/s**2", "kg/m**2", "kg/m**3", "Pa", "J", "J/kg", "kg*m/s", "kg*m**2/s"),
)
# Tables of constants differ by less than this.
NAME_TOLERANCE = 1e-3


def as_printed(unit: str) -> str:
    return unit.replace("**", "^").replace("*", " ")


def unit_text(snapshot: Snapshot, quantity: Quantity) -> str:
    """Empty for a run in cgs, which is how problems without dimensions are run."""
    if snapshot.units == Units() or quantity.units.is_dimensionless:
        return ""
    one = unyt.unyt_quantity(1.0, quantity.units)
    for name in FAMILIAR_UNITS:
        alike = unyt.Unit(name).same_dimensions_as(one.units)
        if alike and math.isclose(one.to_value(name), 1, rel_tol=NAME_TOLERANCE):
            return as_printed(name)
    cgs = one.in_cgs()
    name = as_printed(str(cgs.units))
    return name if float(cgs) == 1 else f"{float(cgs):.4g} {name}"


def label(name: str, snapshot: Snapshot, quantity: Quantity) -> str:
    unit = unit_text(snapshot, quantity)
    return f"{name} [{unit}]" if unit else name


def time_title(snapshot: Snapshot) -> str:
    return f"{label('t', snapshot, snapshot.time)} = {float(snapshot.time):.4g}"
