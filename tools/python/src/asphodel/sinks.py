"""The sink particles of a snapshot."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import unyt

from asphodel.units import ANGULAR_MOMENTUM, SPEED, Quantity

if TYPE_CHECKING:
    from asphodel.snapshot import Snapshot

# The shapes and units of the fields where there are no sinks, and so no datasets to tell them.
EMPTY_FIELDS = {
    "Coordinates": ((0, 3), {"length": 1}),
    "Velocities": ((0, 3), SPEED),
    "Masses": ((0,), {"mass": 1}),
    "Potential": ((0,), {"length": 2, "time": -2}),
    "AccretionRadius": ((0,), {"length": 1}),
    "Spin": ((0, 3), ANGULAR_MOMENTUM),
    "FormationTime": ((0,), {"time": 1}),
}


@dataclass(frozen=True)
class Sinks:
    """`len(sinks)` counts them, and `sinks["Masses"]` is a field, with no rows if there is none."""

    snapshot: "Snapshot"
    particle_type: int | None  # None in a run without sinks

    def __len__(self) -> int:
        return 0 if self.particle_type is None else self.snapshot.counts.get(self.particle_type, 0)

    def fields(self) -> list[str]:
        if self.particle_type is None or not self:
            return ["ParticleIDs", *EMPTY_FIELDS]
        return self.snapshot.fields(self.particle_type)

    def __getitem__(self, name: str) -> Quantity:
        if self.particle_type is not None and self:
            return self.snapshot[name, self.particle_type]
        if name == "ParticleIDs":
            return np.empty(0, np.uint64)
        if name not in EMPTY_FIELDS:
            raise KeyError(f"sinks have no {name}; they have {', '.join(self.fields())}")
        shape, exponents = EMPTY_FIELDS[name]
        return unyt.unyt_array(np.empty(shape), self.snapshot.units.unit(**exponents))
