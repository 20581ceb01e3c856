"""What an image shows, and what it shows unless the user says."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asphodel.frames import Frame, disk_frame
from asphodel.plot.cut import cut_through_matter
from asphodel.quantiles import bulk_range
from asphodel.snapshot import Snapshot
from asphodel.units import Floats

PIXELS = 400
# The room around the bulk of the matter, in units of its longest side.
MARGIN = 0.15


def bulk(positions: Floats, masses: Floats, sinks: Floats) -> Floats:
    """Rows of (low, high) around the gas without its strays, and the sinks that are near it."""
    box = np.array([bulk_range(places, masses) for places in positions.T])
    reach = np.ptp(box, axis=1).max()
    near = ((sinks >= box[:, 0] - reach) & (sinks <= box[:, 1] + reach)).all(axis=1)
    return with_margin(np.vstack([box.T, sinks[near]]))


def with_margin(points: Floats) -> Floats:
    margin = MARGIN * np.ptp(points, axis=0).max()
    return np.column_stack([points.min(axis=0) - margin, points.max(axis=0) + margin])


def around_sinks(snapshot: Snapshot, positions: Floats) -> Floats:
    """A cube, because a few sinks may well lie in a line or be one."""
    box, sinks = with_margin(positions), snapshot.sinks
    radii = np.asarray(sinks["AccretionRadius"]) if "AccretionRadius" in sinks.fields() else 0.0
    half = np.ptp(box, axis=1).max() / 2 + 2 * np.max(radii) or 1.0
    return np.asarray(box.mean(axis=1)[:, None] + [-half, half])


def default_bounds(snapshot: Snapshot) -> Floats:
    """The box on a periodic axis. On an open one, escapers must not shrink the rest to a dot."""
    everything, sinks = snapshot.bounds(), np.asarray(snapshot.sinks["Coordinates"])
    if 0 not in snapshot.counts and len(sinks):
        return np.where(snapshot.periodic[:, None], everything, around_sinks(snapshot, sinks))
    if not {"Masses", "SmoothingLength"} <= set(snapshot.fields()):
        return everything
    box = bulk(np.asarray(snapshot["Coordinates"]), np.asarray(snapshot["Masses"]), sinks)
    box += np.median(np.asarray(snapshot["SmoothingLength"])) * np.array([-1, 1])
    if not len(sinks):  # whose markers need the margin
        box = np.clip(box, everything[:, :1], everything[:, 1:])
    return np.where(snapshot.periodic[:, None], everything, box)


def disk_half_width(snapshot: Snapshot, center: Sequence[float] | None) -> float:
    frame = disk_frame(snapshot, center)
    sinks = frame.positions(snapshot, snapshot.sinks["Coordinates"])
    if 0 not in snapshot.counts and len(sinks):
        return float(np.abs(around_sinks(snapshot, sinks)[:2]).max())
    gas = frame.positions(snapshot, snapshot["Coordinates"])
    half = np.abs(bulk(gas, np.asarray(snapshot["Masses"]), sinks)[:2]).max()
    return float(half or np.asarray(snapshot["SmoothingLength"]).max())


@dataclass(frozen=True)
class View:
    """What an image shows. Lengths are in the run's units."""

    field: str
    axis: int
    pixels: int
    bounds: Floats

    @classmethod
    def around(
        cls,
        snapshots: Sequence[Snapshot],
        field: str = "Density",
        axis: int = 2,
        pixels: int = PIXELS,
        center: Sequence[float] | None = None,
        width: float | None = None,
    ) -> "View":
        """By default the matter in `snapshots`, centered on the gas along the line of sight."""
        every = np.hstack([default_bounds(snapshot) for snapshot in snapshots])
        low, high = every.min(axis=1), every.max(axis=1)
        middle = (low + high) / 2 if center is None else np.asarray(center)
        has_gas = all({"Masses", "SmoothingLength"} <= set(each.fields()) for each in snapshots)
        if center is None and has_gas and axis < snapshots[0].dimension:
            middle[axis] = cut_through_matter(snapshots, axis)
        sides = high - low if width is None else np.full(3, width)
        return cls(field, axis, pixels, np.column_stack([middle - sides / 2, middle + sides / 2]))

    @property
    def plane(self) -> list[int]:
        return [axis for axis in range(3) if axis != self.axis]

    @property
    def shape(self) -> tuple[int, int]:
        """Pixels across and up."""
        sides = np.ptp(self.bounds[self.plane], axis=1)
        across, up = np.maximum(np.rint(self.pixels * sides / sides.max()), 1)
        return int(across), int(up)

    def axis_name(self, axis: int) -> str:
        return "xyz"[axis]

    def caption(self, snapshot: Snapshot) -> str:
        """What a title has to add about the view."""
        return ""

    def project(self, snapshot: Snapshot, coordinates: Floats) -> Floats:
        """Where particles appear, as (across, up)."""
        middle = self.bounds.mean(axis=1)
        return np.asarray((middle + snapshot.nearest_image(coordinates - middle))[:, self.plane])


@dataclass(frozen=True)
class FaceOnView(View):
    """Down the axis of each snapshot's own disk. `bounds` are in the frame of that disk."""

    center: Sequence[float] | None
    radius: float | None  # of the gas that sets the plane

    @classmethod
    def onto(
        cls,
        snapshots: Sequence[Snapshot],
        pixels: int = PIXELS,
        center: Sequence[float] | None = None,
        width: float | None = None,
    ) -> "FaceOnView":
        radius = None if width is None else width / 2
        half = radius or max(disk_half_width(snapshot, center) for snapshot in snapshots)
        return cls("Density", 2, pixels, np.tile([-half, half], (3, 1)), center, radius)

    def frame(self, snapshot: Snapshot) -> Frame:
        return disk_frame(snapshot, self.center, self.radius)

    def axis_name(self, axis: int) -> str:
        return super().axis_name(axis) + "'"

    def caption(self, snapshot: Snapshot) -> str:
        return f", face-on about {self.frame(snapshot).name}" if snapshot.counts else ""

    def project(self, snapshot: Snapshot, coordinates: Floats) -> Floats:
        return self.frame(snapshot).positions(snapshot, coordinates)[:, self.plane]
