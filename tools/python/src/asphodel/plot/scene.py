"""Draws snapshots with the units and colors that several of them share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from asphodel.checks import checked_limits
from asphodel.fields import What
from asphodel.plot.captions import add_scale_bar, add_stamp, free_corner, stamp_digits
from asphodel.plot.colors import inks, make_colormap, make_norm, shows_something
from asphodel.plot.extent import bodies
from asphodel.plot.field_lines import Directions, draw_field_lines, field_directions
from asphodel.plot.labels import Labels, Scale
from asphodel.plot.maps import Map, make_map
from asphodel.plot.markers import mark_sinks, mark_stars
from asphodel.plot.options import Options
from asphodel.plot.subject import Subject
from asphodel.plot.view import Camera, View, check_center
from asphodel.snapshot import Snapshot
from asphodel.units import Floats

# Panels get views of their own if a shared one would be this many times too wide for one of them.
TOO_WIDE = 8
# The room that a number on an axis needs, and the range of the most intervals between them.
TICK_INCHES, TICK_INTERVALS = 0.45, (5, 7)


@dataclass(frozen=True)
class Shot:
    snapshot: Snapshot
    view: View
    map: Map | None
    field_lines: Directions | None


def number_axes(axes: Axes, names: Sequence[str], color: str) -> None:
    axes.tick_params(which="both", direction="in", color=color, top=True, right=True)
    axes.ticklabel_format(useMathText=True, scilimits=(-4, 6))
    axes.apply_aspect()
    counts = np.clip(np.array(axes.bbox.size) / axes.figure.dpi // TICK_INCHES, *TICK_INTERVALS)
    for axis, name, count in zip((axes.xaxis, axes.yaxis), names, counts, strict=True):
        axis.set_label_text(name)
        axis.set_major_locator(MaxNLocator(int(count), steps=[1, 2, 2.5, 5, 10], min_n_ticks=3))


class Scene:
    """The view and the colors suit `samples`. A movie also gives the `times` of all its frames."""

    def __init__(
        self, samples: Sequence[Snapshot], what: What, options: Options, times: Sequence[float] = ()
    ) -> None:
        self.options, self.subject = options, Subject.of(samples, what, options)
        check_center(samples, options.center)
        self.camera = Camera(samples, self.subject, options)
        self.is_grid = len(samples) > 1 and not times
        self.sides, self.fits_each = self.choose_sides(samples)
        self.shots = [self.shoot(snapshot) for snapshot in samples]
        self.corner = free_corner([self.sink_shares(shot) for shot in self.shots])

        first = next(snapshot for snapshot in samples if snapshot.counts)
        self.labels, self.code_length = Labels(first, options.units), first.box_size.units
        self.length = self.length_scale(self.camera.sides)
        moments = np.array(times or [float(each.time) for each in samples]) * first.time.units
        self.time = self.labels.scale(moments)
        self.digits = stamp_digits(self.time(moments))
        self.color, self.norm = None, Normalize(0, 1)
        if maps := [shot.map.values for shot in self.shots if shot.map]:
            largest = max(maps, key=lambda values: np.nan_to_num(np.abs(values.d)).max())
            self.color = self.labels.scale(largest)
            self.labels.check()
            self.norm = self.fit_colors([self.color(values) for values in maps], self.color)
        self.colormap = make_colormap(options.colormap, self.norm)
        self.has_bar = bool(maps) and options.colorbar

    def fit_colors(self, images: Sequence[Floats], unit: Scale) -> Normalize:
        is_density = self.subject.is_density
        limits = checked_limits("limits", self.options.limits, unit.unit)
        images = [values for values in images if shows_something(values, is_density)]
        if not images:
            raise ValueError(f"there is no {'gas' if 0 in self.subject.types else 'star'} in view")
        return make_norm(images, is_density, self.options.scale, limits)

    def own_camera(self, snapshot: Snapshot) -> Camera:
        if not snapshot.counts:
            return self.camera
        return Camera([snapshot], self.subject, self.options, is_close_up=True)

    def choose_sides(self, samples: Sequence[Snapshot]) -> tuple[Floats, bool]:
        """The shape of all panels, and whether each has a width of its own."""
        shared, width = self.camera.sides, self.options.width
        if self.options.has_width or width == "same" or (width is None and not self.is_grid):
            return shared, False
        own = np.array([self.own_camera(snapshot).sides for snapshot in samples])
        if width is None and shared.max() < TOO_WIDE * own.max(axis=1).min():
            return shared, False
        return (own / own.max(axis=1, keepdims=True)).max(axis=0), True

    def shoot(self, snapshot: Snapshot) -> Shot:
        if self.fits_each:
            camera = self.own_camera(snapshot)
            view = camera.view(snapshot, self.sides * (camera.sides / self.sides).max())
        else:
            view = self.camera.view(snapshot)
        lines = None
        if self.options.field_lines:
            lines = field_directions(snapshot, view, self.subject.is_slice)
        return Shot(snapshot, view, make_map(snapshot, self.subject, view), lines)

    def length_scale(self, sides: Floats) -> Scale:
        width = self.options.width if self.options.has_width else None
        like = width[0] if isinstance(width, list | tuple) else width
        return self.labels.scale(sides / 2 * self.code_length, like)

    def sink_shares(self, shot: Shot) -> Floats:
        """Rows of across and up, from 0 to 1 within the image."""
        places = shot.view.places(shot.snapshot, bodies(shot.snapshot)[0])
        return np.asarray((places - shot.view.extent[::2, None]) / shot.view.sides[:, None])

    def caption(self, shot: Shot, length: Scale) -> list[str]:
        lines = [self.time.stamp(self.labels.clock, shot.snapshot.time, self.digits)]
        if self.subject.is_slice and shot.map and shot.snapshot.dimension == 3:
            width, cut = length([shot.view.sides.max(), shot.view.middle[2]] * self.code_length)
            # Digits far below the size of a pixel say nothing.
            cut = np.round(cut, 2 - int(np.floor(np.log10(width))))
            lines.append(length.stamp(f"slice at {self.camera.names[2]}", cut * length.unit, 6))
        return lines

    def draw(self, axes: Axes, shot: Shot) -> AxesImage:
        snapshot, view, ink = shot.snapshot, shot.view, inks(self.colormap)
        length = self.length_scale(view.sides) if self.fits_each else self.length

        def shown(lengths: Floats) -> Floats:
            return length(lengths * self.code_length)

        extent = left, right, bottom, top = tuple(shown(view.extent))
        values = self.color(shot.map.values) if shot.map and self.color else np.full((1, 1), np.nan)
        image = axes.imshow(
            values, self.colormap, self.norm, aspect="equal", origin="lower", extent=extent
        )
        if shot.field_lines:
            scale = float(shown(np.ones(1))[0])
            draw_field_lines(axes, shot.field_lines, scale, self.options.line_density)
        axes.set(xlim=(left, right), ylim=(bottom, top))
        axes.grid(False)
        if self.subject.dots:
            stars = snapshot.gather("Coordinates", self.subject.dots)
            mark_stars(axes, *shown(view.places(snapshot, stars)))
        if self.options.sinks and len(sinks := bodies(snapshot)[0]):
            mark_sinks(axes, *shown(view.places(snapshot, sinks)))
        if self.fits_each:
            axes.set(xticks=[], yticks=[])
            add_scale_bar(axes, length.text, ink)
        else:
            number_axes(axes, [length.label(name) for name in self.camera.names[:2]], ink[0])
        if self.is_grid:
            add_stamp(axes, self.caption(shot, length), self.corner, ink)
        else:
            axes.set_title(", ".join(self.caption(shot, length)), fontsize="medium")
        return image

    def add_bar(self, image: AxesImage, **placement: Any) -> None:
        """`placement` is for `Figure.colorbar`."""
        assert self.color
        assert image.figure
        bar = image.figure.colorbar(image, label=self.color.label(self.subject.name), **placement)
        if not isinstance(self.norm, LogNorm):
            bar.ax.ticklabel_format(useMathText=True, scilimits=(-3, 5))
            bar.ax.yaxis.set_offset_position("left")
            bar.update_ticks()
