"""What an image shows: which particles have the colors, with which field, and which are dots."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from asphodel.fields import What, check_field, field_name, field_values
from asphodel.magnetism import MAGNETIC_FIELD
from asphodel.plot.options import Options
from asphodel.snapshot import Snapshot
from asphodel.units import Quantity

COLUMN_DENSITIES = ("column_density", "surface_density")
# In GADGET's numbering, which other codes follow.
DARK_MATTER = 1
# Fewer collisionless particles than this have no density to speak of, and are drawn as dots.
LEAST_FOR_A_MAP = 100


def present(snapshots: Sequence[Snapshot]) -> set[int]:
    return {kind for snapshot in snapshots for kind in snapshot.counts}


def star_types(snapshots: Sequence[Snapshot]) -> list[int]:
    """Collisionless particles other than sinks. A dark halo would hide any others."""
    kinds = present(snapshots) - {0, *(snapshot.sinks.particle_type for snapshot in snapshots)}
    visible = kinds - {DARK_MATTER}
    return sorted(visible if count(snapshots, visible) >= LEAST_FOR_A_MAP else kinds)


def count(snapshots: Sequence[Snapshot], types: set[int] | list[int]) -> int:
    return max(sum(snapshot.counts.get(kind, 0) for kind in types) for snapshot in snapshots)


def chosen_types(snapshots: Sequence[Snapshot], name: str, choice: Any) -> list[int]:
    named = {"gas": [0], "stars": star_types(snapshots)}
    types = named.get(choice, [choice]) if isinstance(choice, str) else np.ravel(choice).tolist()
    if not types or not set(types) <= present(snapshots):
        held = ", ".join(map(str, sorted(present(snapshots))))
        raise ValueError(
            f"{name} is {choice!r}; expected 'gas', 'stars' or particle types, of which "
            f"{snapshots[-1].path} has {held}"
        )
    return sorted(set(map(int, types)))


@dataclass(frozen=True)
class Subject:
    field: What | None  # None for the column density
    is_slice: bool
    types: list[int]  # of the particles that have the colors; empty if there are only markers
    dots: list[int]
    name: str

    @classmethod
    def of(cls, snapshots: Sequence[Snapshot], what: What, options: Options) -> "Subject":
        last = snapshots[-1]
        if not present(snapshots):
            raise ValueError(f"{last.path} has no such particles as gas, stars or sinks")
        if last.dimension == 1:
            raise ValueError(f"{last.path} is 1D, and has no plane to show; draw its profile")
        check_field(what)
        if options.field_lines and not any(MAGNETIC_FIELD in each.fields() for each in snapshots):
            raise ValueError(f"{last.path} has no {MAGNETIC_FIELD}, and so no field lines")
        is_slice = options.kind == "slice" or (not options.kind and what not in COLUMN_DENSITIES)
        is_column = what in COLUMN_DENSITIES or (what in ("Density", "density") and not is_slice)
        if is_slice and is_column:
            raise ValueError(f"a slice has no {what}; ask for the density")
        if is_slice and options.depth is not None:
            raise ValueError("a slice has no depth; ask for kind='projection'")

        stars = star_types(snapshots)
        types = [0] if 0 in present(snapshots) else stars
        if options.particles is not None:
            types = chosen_types(snapshots, "particles", options.particles)
        elif types == stars and count(snapshots, stars) < LEAST_FOR_A_MAP:
            types = []
        if is_slice and any(types):
            raise ValueError("only gas can be sliced; ask for a projection of other particles")
        if not isinstance(options.stars, bool):
            dots = chosen_types(snapshots, "stars", options.stars)
        else:
            # A slice does not show what lies in front of it.
            has_dots = options.stars and not (is_slice and types)
            dots = [kind for kind in stars if has_dots and kind not in types]
        field = None if is_column else what
        name = options.label or default_name(last, field, is_slice, types, options.axis)
        return cls(field, is_slice, types, dots, name)

    @property
    def is_density(self) -> bool:
        return self.field in (None, "Density", "density")

    def values(self, snapshot: Snapshot) -> Quantity:
        """The field, for the particles of `Snapshot.gather`."""
        assert self.field is not None
        return field_values(snapshot, self.field, self.types)


def default_name(
    snapshot: Snapshot, field: What | None, is_slice: bool, types: list[int], axis: str
) -> str:
    if field is None:
        is_flat = axis == "face-on" or snapshot.dimension == 2
        whose = "" if 0 in types else "dark matter " if types == [DARK_MATTER] else "stellar "
        alone = len(snapshot.counts.keys() - {snapshot.sinks.particle_type}) == 1
        return ("" if alone else whose) + ("surface density" if is_flat else "column density")
    name = field_name(snapshot, field)
    return name if is_slice or snapshot.dimension == 2 else f"mass-weighted {name}"
