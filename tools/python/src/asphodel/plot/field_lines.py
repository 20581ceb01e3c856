"""The lines of the magnetic field in the plane of an image."""

from dataclasses import dataclass, replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from asphodel.magnetism import MAGNETIC_FIELD
from asphodel.plot.maps import means_of
from asphodel.plot.view import View
from asphodel.snapshot import Snapshot
from asphodel.units import Floats

# Lines are followed on the image's pixels, but on no more than this along its longer side.
MOST_CELLS = 160
# Of the strength. A field with less than this in the plane is seen end on, and has no lines.
LEAST_SHARE = 1e-3
# The length of the mean of a cell's four directions.
LEAST_AGREEMENT = 0.3
# In matplotlib's measure, where 1 keeps lines a thirtieth of the image apart.
DENSITY, MATPLOTLIB_LINES = 0.8, 30
# The outline shows on bright colors, and the line on dark ones.
LINE_POINTS, OUTLINE_POINTS, OUTLINE_OPACITY, ARROW_SIZE = 0.5, 1.1, 0.45, 0.55
# Above the image, and below the markers.
LAYER = 1.5


@dataclass(frozen=True)
class Directions:
    """Unit vectors, which are NaN where there is no line."""

    across: Floats  # the coordinates of the columns
    up: Floats  # and of the rows
    vectors: Floats  # [component, row, column]


def field_directions(snapshot: Snapshot, view: View, is_slice: bool) -> Directions | None:
    """Of the field in a slice, or of its mass-weighted mean along the line of sight."""
    if 0 not in snapshot.counts:
        return None
    columns, rows = np.maximum(
        np.rint(min(MOST_CELLS / max(view.shape), 1) * np.array(view.shape)), 2
    )
    view = replace(view, shape=(int(columns), int(rows)))
    field = np.asarray(snapshot[MAGNETIC_FIELD]) @ view.frame.axes.T
    field[:, 2] = np.linalg.norm(field, axis=1)
    means = np.array(means_of(snapshot, [0], list(field.T), view, is_slice))
    in_plane = np.hypot(means[0], means[1])
    vectors = means[:2] / np.where(in_plane > LEAST_SHARE * means[2], in_plane, np.nan)
    # Where the four corners of a cell cancel, the field has a null, and a line no direction.
    cells = (
        vectors[:, :-1, :-1] + vectors[:, 1:, :-1] + vectors[:, :-1, 1:] + vectors[:, 1:, 1:]
    ) / 4
    vectors[:, :-1, :-1][:, np.hypot(*cells) < LEAST_AGREEMENT] = np.nan
    across, up = view.pixel_offsets
    return Directions(view.middle[0] + across, view.middle[1] + up, vectors)


def draw_field_lines(axes: Axes, directions: Directions, scale: float, density: float) -> None:
    """`scale` turns the run's lengths into those of the axes."""
    if np.isnan(directions.vectors).all():
        return
    shape = np.array([len(directions.across), len(directions.up)])
    densities = np.maximum(DENSITY * density * shape / shape.max(), 2 / MATPLOTLIB_LINES)
    before = set(axes.patches)
    lines = axes.streamplot(
        scale * directions.across,
        scale * directions.up,
        directions.vectors[0],
        directions.vectors[1],
        density=tuple(densities),
        color="w",
        linewidth=LINE_POINTS,
        arrowsize=ARROW_SIZE,
        zorder=LAYER,
    ).lines
    lines.set_label("field lines")
    outline = withStroke(linewidth=OUTLINE_POINTS, foreground="k", alpha=OUTLINE_OPACITY)
    for artist in (lines, *(set(axes.patches) - before)):
        artist.set_path_effects([outline])
