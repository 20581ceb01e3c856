"""One number for each particle, from the name of a field or from a function."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
import unyt

from asphodel.magnetism import DERIVED, MAGNETIC_FIELD
from asphodel.snapshot import Snapshot, components
from asphodel.units import Quantity, has_units, quantity

# The name of a field, or a function that gives a value for each particle.
What: TypeAlias = str | Callable[[Snapshot], Quantity]

# The names in figures. With underscores for spaces, they also select the datasets.
NAMES = {
    "Density": "density",
    "Velocities": "velocity",
    "Masses": "mass",
    "InternalEnergy": "internal energy",
    "Pressure": "pressure",
    "Temperature": "temperature",
    "Potential": "potential",
    "Acceleration": "acceleration",
    "SmoothingLength": "smoothing length",
    "StellarFormationTime": "stellar formation time",
    "PendingSupernovae": "pending supernovae",
    MAGNETIC_FIELD: "magnetic field",
    "MagneticDivergence": "divergence error",
}
DATASETS = {name.replace(" ", "_"): dataset for dataset, name in NAMES.items()}


def split_field(field: str, known: Sequence[str]) -> tuple[str, str]:
    """The dataset and the component, if any, of "Density", "velocity_x" or "Metallicity_0"."""
    stem, _, component = field.rpartition("_")
    for name, part in (field, ""), (stem, component):
        for dataset in name, DATASETS.get(name, name):
            if dataset in known:
                return dataset, part
    return field, ""


def scalar_field(snapshot: Snapshot, field: str, kind: int) -> Quantity:
    if field == "speed":
        velocities = snapshot["Velocities", kind]
        return unyt.unyt_array(np.linalg.norm(np.asarray(velocities), axis=1), velocities.units)
    if field in DERIVED:
        return snapshot[field, kind]
    name, part = split_field(field, snapshot.fields(kind))
    values = snapshot[name, kind]
    columns = components(name, values, "_")
    # A number will also do for one of three components, which are otherwise x, y and z.
    if values.ndim > 1 and part.isdecimal() and int(part) < values.shape[1]:
        return values[:, int(part)]
    if (column := f"{name}_{part}" if part else name) in columns:
        return columns[column]
    if values.ndim == 1:
        raise ValueError(f"{name} has no components, and so there is no {field}")
    size = ", or magnetic_field_strength" * (name == MAGNETIC_FIELD)
    raise ValueError(f"{name} is a vector; choose a component, such as {next(iter(columns))}{size}")


def check_field(field: What) -> None:
    if not isinstance(field, str) and not callable(field):
        raise ValueError(f"expected the name of a field or a function, not {type(field)}")


def field_values(snapshot: Snapshot, field: What, types: Sequence[int]) -> Quantity:
    """For the particles of `Snapshot.gather`."""
    check_field(field)
    kinds = [kind for kind in types if kind in snapshot.counts]
    if callable(field):
        given = field(snapshot)
        parts = [quantity(given) if has_units(given) else given]
        if np.shape(parts[0]) != (total := sum(snapshot.counts[kind] for kind in kinds),):
            raise ValueError(f"values of shape {np.shape(parts[0])} for {total} particles")
    else:
        parts = [scalar_field(snapshot, field, kind) for kind in kinds]
    unit = getattr(parts[0], "units", snapshot.units.unit())
    return unyt.unyt_array(np.concatenate([np.asarray(p, float) for p in parts]), unit)


def field_name(snapshot: Snapshot, field: What) -> str:
    if callable(field):
        return getattr(field, "__name__", "").replace("_", " ").replace("<lambda>", "value")
    if field in DERIVED:
        return DERIVED[field]
    dataset, part = split_field(field, [*snapshot.fields(), *NAMES])
    name = NAMES.get(dataset, dataset)
    return f"{part} {name}" if part.isalpha() else f"{name} {part}".strip()
