"""Checks of the arguments that several measures and plots take."""

from typing import Any

import numpy as np

from asphodel.snapshot import Snapshot
from asphodel.units import are_alike, gaussian, has_units, in_unit, quantity


def check_count(name: str, value: Any, most: float = np.inf) -> None:
    if not (isinstance(value, int | np.integer) and 1 <= value <= most):
        limit = "up" if np.isinf(most) else f"to {most}"
        raise ValueError(f"{name} is {value!r}; expected a whole number from 1 {limit}")


def checked_limits(name: str, limits: Any, unit: Any) -> list[float | None]:
    """The two ends of a range in `unit`, which plain numbers are in already. None stays."""
    if limits is None:
        return [None, None]
    if np.shape(np.array(limits, dtype=object)) != (2,):
        raise ValueError(f"{name} is {limits!r}; expected the lowest and the highest value")
    found: list[float | None] = []
    for limit in limits:
        if has_units(limit):
            given = quantity(limit)
            if not are_alike(given.units, unit):
                cgs = gaussian(unit).get_cgs_equivalent()
                raise ValueError(f"{name} is in {given.units}, and needs a unit such as {cgs}")
            limit = in_unit(given, unit)
        if limit is not None and not np.isfinite(limit):
            raise ValueError(f"{name} is {limits!r}; expected finite values")
        found.append(None if limit is None else float(limit))
    return found


def check_gas(snapshot: Snapshot) -> None:
    if 0 not in snapshot.counts:
        raise ValueError(f"{snapshot.path} has no gas")
