"""Reads the parameters that a snapshot records, which stand one to a line."""

import re
from dataclasses import dataclass

import numpy as np

from asphodel.units import Floats

DEFAULT_SINK_TYPE = 5


@dataclass(frozen=True)
class PointMass:
    """In the run's units."""

    mass: float
    center: Floats


def recorded(parameters: str, key: str, default: str) -> str:
    """The text of the value of a key such as "kernel.family"."""
    section, name = key.split(".")
    match = re.search(rf"^{section}:\n(?: .*\n)*? +{name}: (.+)", parameters, re.MULTILINE)
    return match[1] if match else default


def sink_type(parameters: str) -> int | None:
    if recorded(parameters, "sinks.enabled", "false") != "true":
        return None
    return int(recorded(parameters, "sinks.type", str(DEFAULT_SINK_TYPE)))


def heaviest_point_mass(parameters: str) -> PointMass | None:
    found = []
    for mapping in re.findall(r"{(.*?)}", recorded(parameters, "gravity.external", "")):
        field = dict(re.findall(r"(\w+): (\[.*?\]|[^,]+)", mapping))
        if field["type"] == "point_mass":
            center = np.array(field.get("center", "0, 0, 0").strip("[]").split(","), dtype=float)
            found.append(PointMass(float(field["mass"]), np.pad(center, (0, 3 - len(center)))))
    return max(found, key=lambda point: point.mass, default=None)
