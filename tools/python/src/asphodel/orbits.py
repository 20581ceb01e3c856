"""The orbits of a run's sinks about the most massive one."""

from collections.abc import Mapping

import numpy as np
import unyt

from asphodel.snapshot import Snapshot
from asphodel.units import Floats, Quantity

Histories = Mapping[int, Mapping[str, Quantity]]
STATE = ("time", "mass", "x", "y", "z", "vx", "vy", "vz")


def by_mass(histories: Histories) -> list[int]:
    """The IDs, starting with the sink that reaches the largest mass."""
    return sorted(histories, key=lambda sink: (-np.asarray(histories[sink]["mass"]).max(), sink))


def sink_orbits(histories: Histories, snapshot: Snapshot) -> dict[int, dict[str, Quantity]]:
    """The `distance` and `semimajor_axis` for each row of `Run.sinks()`; `snapshot` is of that run.

    The primary is the first of `by_mass` that exists at the time, so that twins do not take turns.
    Its own values are NaN, and so is the semimajor axis of an unbound pair.
    """
    states: dict[int, Floats] = {
        sink: np.column_stack([np.asarray(histories[sink][name]) for name in STATE])
        for sink in by_mass(histories)
    }
    if not states:
        return {}
    rows = np.vstack(list(states.values()))
    _, first, moment = np.unique(rows[:, 0], return_index=True, return_inverse=True)
    primaries = rows[first[moment]]
    relative = rows - primaries
    distance = np.linalg.norm(snapshot.nearest_image(relative[:, 2:5]), axis=1)
    distance[distance == 0] = np.nan
    attraction = snapshot.gravitational_constant * (rows[:, 1] + primaries[:, 1])
    inverse_axis = 2 / distance - np.sum(relative[:, 5:] ** 2, axis=1) / attraction
    semimajor_axis = 1 / np.where(inverse_axis > 0, inverse_axis, np.nan)
    ends = np.cumsum([len(state) for state in states.values()])[:-1]
    length = snapshot.units.unit(length=1)
    return {
        sink: {"distance": unyt.unyt_array(r, length), "semimajor_axis": unyt.unyt_array(a, length)}
        for sink, r, a in zip(
            states, np.split(distance, ends), np.split(semimajor_axis, ends), strict=True
        )
    }
