"""Where an image looks, and where it looks unless the user says. Lengths are in the run's units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from asphodel.frames import Frame, NoSuchSinkError, central_frame, disk_frame
from asphodel.plot.cut import cut_through_matter
from asphodel.plot.extent import default_bounds, pleasing
from asphodel.plot.options import DISK_AXES, Options
from asphodel.plot.subject import Subject
from asphodel.snapshot import Snapshot
from asphodel.units import Floats, Quantity

# Which axes of the run, or of its disk, point across, up and along the line of sight.
ORDERS = {
    "x": [1, 2, 0],
    "y": [0, 2, 1],
    "z": [0, 1, 2],
    "face-on": [0, 1, 2],
    "edge-on": [0, 2, 1],
}


@dataclass(frozen=True)
class View:
    frame: Frame  # about the middle of the image, with the axes across, up and in depth
    middle: Floats  # the coordinates that the image gives to its middle
    sides: Floats
    shape: tuple[int, int]  # pixels across and up
    depth: float
    period: Floats  # across and up; 0 where the image does not repeat

    @property
    def extent(self) -> Floats:
        """Left, right, bottom and top."""
        return np.asarray((self.middle[:2, None] + np.outer(self.sides, [-0.5, 0.5])).ravel())

    @property
    def pixel_offsets(self) -> list[Floats]:
        """From the middle of the image to those of its columns, and to those of its rows."""
        return [
            np.linspace(-side / 2, side / 2, 2 * count + 1)[1::2]
            for side, count in zip(self.sides, self.shape, strict=True)
        ]

    @property
    def pixel_places(self) -> Floats:
        """In the run's coordinates, as [up, across, axis]."""
        (across, up), axes = self.pixel_offsets, self.frame.axes
        places = self.frame.center + across[:, None] * axes[0] + up[:, None, None] * axes[1]
        return np.asarray(places)

    def places(self, snapshot: Snapshot, coordinates: Floats) -> Floats:
        """Where those particles appear that lie within the depth, as rows of across and up."""
        offsets = self.frame.positions(snapshot, coordinates)
        return np.asarray((self.middle + offsets[np.abs(offsets[:, 2]) <= self.depth / 2]).T[:2])


def lengths(snapshot: Snapshot, value: Quantity, name: str, most: int) -> Floats:
    found = np.atleast_1d(snapshot.units.strip(value, name, length=1))
    if found.ndim > 1 or not 1 <= len(found) <= most or not ((found > 0) & (found < np.inf)).all():
        raise ValueError(
            f"{name} is {value!r}; expected a positive length{', or two' * (most - 1)}"
        )
    return found


class Camera:
    """Gives each snapshot a view of the same size, which suits all of `samples`.

    Its center is fixed, and the image has the run's coordinates. But if the center has a name, or
    the view is that of a disk, it is found in each snapshot, and the coordinates start from it.
    """

    def __init__(
        self,
        samples: Sequence[Snapshot],
        subject: Subject,
        options: Options,
        is_close_up: bool = False,
    ) -> None:
        samples = [snapshot for snapshot in samples if snapshot.counts]
        first, self.order = samples[0], ORDERS[options.axis]
        if first.dimension == 2 and self.order[2] != 2:
            raise ValueError(f"{first.path} is 2D, and cannot be seen along {options.axis}")
        self.subject, self.options, self.is_close_up = subject, options, is_close_up
        self.sees_disk = options.axis in DISK_AXES
        self.follows = self.sees_disk or isinstance(options.center, str)
        self.names = ["xyz"[axis] + "'" * self.sees_disk for axis in self.order]
        self.period = np.zeros(2) if self.sees_disk else first.period[self.order[:2]]
        self.depth, self.width = np.inf, None
        if options.depth is not None:
            self.depth = float(lengths(first, options.depth, "depth", 1)[0])
        if options.has_width:
            self.width = np.resize(lengths(first, options.width, "width", 2), 2)
        self.shift, self.sides = self.fit(samples)

    def anchor(self, snapshot: Snapshot, center: Quantity) -> Frame:
        if not snapshot.counts or (center is None and not self.sees_disk):
            middle = np.where(snapshot.periodic, snapshot.period / 2, 0.0)
            frame = Frame("the middle", middle, np.zeros(3))
        elif self.sees_disk:
            radius = None if self.width is None else self.width.max() / 2
            frame = disk_frame(snapshot, center, radius, self.subject.types)
        else:
            frame = central_frame(snapshot, center, self.subject.types)
        return replace(frame, axes=frame.axes[self.order])

    def frame(self, snapshot: Snapshot) -> Frame:
        center = self.options.center
        try:
            return self.anchor(snapshot, center)
        except NoSuchSinkError:
            return self.anchor(snapshot, "mass")

    def fit(self, samples: Sequence[Snapshot]) -> tuple[Floats, Floats]:
        """From the anchor to the middle of the image, and the image's sides."""
        is_free = self.options.center is None and not self.sees_disk
        if self.width is not None and not is_free:
            return np.zeros(3), self.width
        frames = [self.frame(snapshot) for snapshot in samples]
        types = [*self.subject.types, *self.subject.dots]
        every = np.hstack(
            [
                default_bounds(s, frame, types, self.is_close_up)
                for s, frame in zip(samples, frames, strict=True)
            ]
        )
        low, high = every[:2].min(axis=1), every[:2].max(axis=1)
        shift, repeats = np.zeros(3), self.period > 0
        if is_free:
            shift[:2] = np.where(repeats, 0.0, (low + high) / 2)
            with_gas = [snapshot for snapshot in samples if 0 in snapshot.counts]
            axis = self.order[2]
            if axis < samples[0].dimension and (self.subject.is_slice or self.depth < np.inf):
                is_gas = with_gas and self.subject.types == [0]
                shift[2] = (
                    cut_through_matter(with_gas, axis) - frames[0].center[axis]
                    if is_gas
                    else every[2].mean()
                )
        if self.width is not None:
            return shift, self.width
        sides = 2 * np.maximum(high - shift[:2], shift[:2] - low)
        sides = np.where(repeats, self.period, sides)
        return shift, sides if repeats.any() else pleasing(sides, self.options.axis == "face-on")

    def view(self, snapshot: Snapshot, sides: Floats | None = None) -> View:
        anchor, sides = self.frame(snapshot), self.sides if sides is None else sides
        frame = replace(anchor, center=anchor.center + self.shift @ anchor.axes)
        middle = np.zeros(3) if self.follows else frame.axes @ frame.center
        across, up = shape = np.maximum(np.rint(self.options.pixels * sides / sides.max()), 1)
        # Pixels are square, so an open side gives way by a part of one.
        sides = np.where(sides == self.period, sides, shape * sides.max() / shape.max())
        return View(frame, middle, sides, (int(across), int(up)), self.depth, self.period)


def check_center(snapshots: Sequence[Snapshot], center: Quantity) -> None:
    """A sink to center on may be missing from some of the snapshots, but not from all."""
    if isinstance(center, str) and center.startswith("sink"):
        for snapshot in snapshots[:-1]:
            try:
                central_frame(snapshot, center)
            except NoSuchSinkError:
                continue
            return
        central_frame(snapshots[-1], center)
