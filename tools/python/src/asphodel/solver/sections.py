"""Turns sections of parameters, given as mappings, into the solver's assignments."""

import ctypes
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
import unyt

from asphodel.solver.library import call, library
from asphodel.units import has_units, quantity

Sections: TypeAlias = Mapping[str, Mapping[str, Any]]

# As in a file, to name one of these sections turns it on.
SWITCHES = ("sinks", "star_formation", "mhd")

BASE_UNITS = {
    unyt.dimensions.mass: "g",
    unyt.dimensions.length: "cm",
    unyt.dimensions.time: "s",
    unyt.dimensions.temperature: "K",
}


def spelled(value: Any) -> Any:
    """A quantity as the text of its value in cgs, or as a list of such."""
    given = quantity(value)
    if given.ndim:
        return [spelled(item) for item in given]
    powers = {base: n for base, n in given.units.dimensions.as_powers_dict().items() if base != 1}
    if not powers:
        return float(given.to_value("dimensionless"))
    if not powers.keys() <= BASE_UNITS.keys():
        raise ValueError(f"no parameter takes a value in {given.units}")
    unit = " ".join(BASE_UNITS[base] + f"^{power}" * (power != 1) for base, power in powers.items())
    is_whole = all(power == int(power) for power in powers.values())
    return f"{float(given.in_cgs())!r} {unit if is_whole else 'cgs'}"


def plain(value: Any) -> Any:
    """`value` in the types that JSON, and so YAML, can hold."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if isinstance(value, unyt.Unit) or hasattr(value, "physical_type"):
        return spelled(1.0 * value)
    if has_units(value):
        return spelled(value)
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def assignments(sections: Sections) -> Iterator[bytes]:
    for section, keys in sections.items():
        if not isinstance(keys, Mapping):
            raise TypeError(f"{section} must be a dictionary of its keys, not {keys!r}")
        for key, value in (keys or {"enabled": True} if section in SWITCHES else keys).items():
            yield f"{section}.{key}={json.dumps(plain(value), ensure_ascii=False)}".encode()


@contextmanager
def loaded(comm: Any, path: bytes | None, *layers: Sections) -> Iterator[ctypes.c_void_p]:
    """Collective. The library's parameters: those of a file or none, and then each of `layers`."""
    params = ctypes.c_void_p()
    call("params_load", comm.handle, path, ctypes.byref(params))
    try:
        for layer in layers:
            for assignment in assignments(layer):
                call("params_set", params, assignment)
        yield params
    finally:
        library().asphodel_params_free(params)
