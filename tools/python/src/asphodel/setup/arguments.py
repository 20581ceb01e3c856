"""Turns what a user passes into checked numbers in cgs."""

import numpy as np

from asphodel.units import Floats, Quantity, Units, has_units, quantity

CGS = Units()
DENSITY = {"mass": 1, "length": -3}
AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1)}
# Gas needs a few kernels' worth of particles to have a density at all.
LEAST_COUNT = 100
# Beyond it, the arrays alone would take a terabyte: most likely a mass in the wrong unit.
MOST_COUNT = 10**10


def lacks_unit(value: Quantity) -> bool:
    if isinstance(value, list | tuple):
        return any(map(lacks_unit, value))
    return not has_units(value) and bool(np.any(value))


def finite(name: str, value: Quantity, **exponents: int) -> Floats:
    if value is None:
        raise ValueError(f"{name} is needed")
    if exponents.keys() - {"temperature"} and lacks_unit(value):
        raise ValueError(f"{name} = {value} needs its unit, as in '5 au'; only 0 can do without")
    numbers = CGS.strip(value, name=name, **exponents)
    if not np.isfinite(numbers).all():
        raise ValueError(f"{name} = {value} is not finite")
    return numbers


def gauss(name: str, value: Quantity) -> Floats:
    """A magnetic field of any shape."""
    if lacks_unit(value):
        raise ValueError(f"{name} needs its unit, as in '10 uG' or '1 T'; only 0 can do without")
    numbers = CGS.strip_to(CGS.magnetic, value, name)
    if not np.isfinite(numbers).all():
        raise ValueError(f"{name} is not finite")
    return numbers


def scalar(name: str, value: Quantity, **exponents: int) -> float:
    numbers = finite(name, value, **exponents)
    if numbers.ndim:
        raise ValueError(f"{name} must be one value, and has the shape {numbers.shape}")
    return float(numbers)


def positive(name: str, value: Quantity, **exponents: int) -> float:
    number = scalar(name, value, **exponents)
    if number <= 0:
        raise ValueError(f"{name} = {value} is not positive")
    return number


def not_negative(name: str, value: Quantity, **exponents: int) -> float:
    number = scalar(name, value, **exponents)
    if number < 0:
        raise ValueError(f"{name} = {value} is negative")
    return number


def within(name: str, value: Quantity, low: float, high: float) -> float:
    number = scalar(name, value)
    if not low <= number <= high:
        raise ValueError(f"{name} = {value} is not between {low:g} and {high:g}")
    return number


def whole(name: str, value: float, low: int, high: int) -> int:
    """Takes 1e5 too."""
    if within(name, value, low, high) % 1:
        raise ValueError(f"{name} = {value} is not a whole number")
    return int(value)


def seed_of(seed: int) -> int:
    return whole("seed", seed, 0, 2**53)


def vector(name: str, value: Quantity, **exponents: int) -> Floats:
    numbers = finite(name, value, **exponents)
    if numbers.shape != (3,) and (numbers.ndim or numbers):
        raise ValueError(f"{name} needs three components, along x, y and z")
    return np.broadcast_to(numbers, 3)


def direction(name: str, value: Quantity) -> Floats:
    """From "x", "y", "z" or three numbers."""
    if isinstance(value, str) and value not in AXES:
        raise ValueError(f"{name} = {value!r} is not 'x', 'y', 'z' or three numbers")
    numbers = vector(name, AXES[value] if isinstance(value, str) else value)
    if not numbers.any():
        raise ValueError(f"{name} has no length, and so no direction")
    return numbers / float(np.linalg.norm(numbers))


def radians(name: str, value: Quantity) -> float:
    """A bare number could be meant in degrees or in radians, so only 0 may go without a unit."""
    if not has_units(value) and scalar(name, value) == 0:
        return 0.0
    try:
        angle = quantity(value)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if angle.units.dimensions != quantity("1 rad").units.dimensions:
        raise ValueError(f"{name} = {value} needs the unit of an angle, as in '30 deg' or '1 rad'")
    return scalar(name, angle.to_value("rad"))


def frequency(name: str, value: Quantity) -> float:
    """In radians per second, from "1e-12 /s" as from "3 deg/day"."""
    if "Hz" in str(value):
        raise ValueError(
            f"{name} = {value} may mean turns or radians; write rad/s, or give a period"
        )
    if has_units(value) and "angle" in str((rate := quantity(value)).units.dimensions):
        value = rate / quantity("1 rad")
    return scalar(name, value, time=-1)


def one_of(**choices: Quantity) -> str:
    """The name of the only one that is given."""
    given = [name for name, value in choices.items() if value is not None]
    if len(given) != 1:
        raise ValueError(f"give exactly one of {' and '.join(choices)}")
    return given[0]


def count_of(mass: float, count: int | None, particle_mass: Quantity) -> int:
    if one_of(count=count, particle_mass=particle_mass) == "count" and count is not None:
        return whole("count", count, LEAST_COUNT, MOST_COUNT)
    share = round(mass / positive("particle_mass", particle_mass, mass=1))
    return whole("mass / particle_mass", share, LEAST_COUNT, MOST_COUNT)
