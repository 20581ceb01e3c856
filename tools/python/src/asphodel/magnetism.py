"""What follows from the magnetic field of the gas, in a snapshot or in a running simulation."""

from collections.abc import Callable

import numpy as np
import unyt

from asphodel.units import SPEED, Quantity, Units

MAGNETIC_FIELD, PERMEABILITY = "MagneticField", "Permeability"
# The name under which SWIFT's readers find the same dataset.
FLUX_DENSITIES = "MagneticFluxDensities"
# By the names that yt has for them, with those in figures.
DERIVED = {
    "magnetic_field_strength": "magnetic field strength",
    "magnetic_pressure": "magnetic pressure",
    "plasma_beta": r"plasma $\beta$",
    "alfven_speed": "Alfvén speed",
}


def derived(read: Callable[[str], Quantity], units: Units, name: str) -> Quantity:
    """One of `DERIVED`, from the datasets that `read` gives. Where B is 0, beta is infinite."""
    field = read(MAGNETIC_FIELD)
    strength = np.linalg.norm(np.asarray(field), axis=1)
    if name == "magnetic_field_strength":
        return unyt.unyt_array(strength, field.units)
    pressure = strength**2 / (2 * units.permeability)
    if name == "plasma_beta":
        thermal = np.asarray(read("Pressure"))
        beta = np.divide(thermal, pressure, out=np.full_like(thermal, np.inf), where=pressure > 0)
        return unyt.unyt_array(beta, units.unit())
    density, speed = read("Density"), units.unit(**SPEED)
    if name == "magnetic_pressure":
        return unyt.unyt_array(pressure, density.units * speed**2)
    return unyt.unyt_array(np.sqrt(2 * pressure / np.asarray(density)), speed)
