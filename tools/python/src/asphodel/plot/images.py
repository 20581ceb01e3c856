"""Projections, slices and movies of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import unyt
from matplotlib import animation, colors
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from asphodel.handover import YT_NAMES, to_yt
from asphodel.interpolation import interpolate
from asphodel.plot.labels import label, time_title
from asphodel.plot.markers import mark_sinks, move_markers
from asphodel.plot.view import View
from asphodel.run import Run
from asphodel.snapshot import Snapshot, components
from asphodel.units import SURFACE_DENSITY, Floats, Quantity

# A color scale is logarithmic from this contrast on, and then spans at most this many decades.
LOGARITHMIC_CONTRAST = 10
DECADES = 5
IMAGE_INCHES, LEAST_HEIGHT_INCHES = 6.0, 2.5
SIDE_INCHES, EDGE_INCHES, BAR_INCHES = 1.1, 0.6, 0.4
MOVIE_DPI = 100
COLORMAP = "inferno"


@dataclass(frozen=True)
class Image:
    """`values` is indexed by (across, up), and is NaN or 0 where there is no gas."""

    name: str
    values: Quantity
    cut: float | None = None  # where a slice lies on the line of sight
    faintest: float = 0.0  # logarithmic colors need not tell lower values apart


Renderer = Callable[[Snapshot, View], Image]


def column_name(snapshot: Snapshot, field: str) -> str:
    """Takes a number also for one of three components, which are otherwise x, y and z."""
    name, _, number = field.rpartition("_")
    is_component = field not in snapshot.fields() and name in snapshot.fields()
    if is_component and number in ("0", "1", "2") and snapshot[name].shape[1:] == (3,):
        return f"{name}_{'xyz'[int(number)]}"
    return field


def scalar_field(snapshot: Snapshot, field: str) -> Quantity:
    """A field, or one of its components, as in "Velocities_x" and "Metallicity_0"."""
    stem = field.rpartition("_")[0]
    name = stem if field not in snapshot.fields() and stem in snapshot.fields() else field
    columns = components(name, snapshot[name], "_")
    if (column := column_name(snapshot, field)) not in columns:
        if len(columns) == 1:
            return snapshot[field]
        raise ValueError(f"{name} is a vector; choose a component, such as {next(iter(columns))}")
    return columns[column]


def blank(view: View) -> Image:
    return Image(view.field, np.full(view.shape, np.nan))


def render_slice(snapshot: Snapshot, view: View) -> Image:
    if max(view.plane) >= snapshot.dimension:
        raise ValueError(f"{snapshot.path} is {snapshot.dimension}D, and has no such plane")
    ticks = [np.array([middle]) for middle in view.bounds.mean(axis=1)]
    for axis, count in zip(view.plane, view.shape, strict=True):
        low, high = view.bounds[axis]
        ticks[axis] = np.linspace(low, high, 2 * count + 1)[1::2]
    points = np.stack(np.meshgrid(*ticks, indexing="ij"), axis=-1).squeeze(view.axis)
    # Density must fall to zero at a surface; other fields must not.
    shepard = view.field != "Density"
    values = interpolate(snapshot, scalar_field(snapshot, view.field), points, shepard=shepard)
    return Image(
        view.field, values, float(ticks[view.axis][0]) if view.axis < snapshot.dimension else None
    )


def render_projection(snapshot: Snapshot, view: View) -> Image:
    """The column density, or the mass-weighted mean of another field along the line of sight."""
    import yt
    from yt.visualization.fixed_resolution import FixedResolutionBuffer

    yt.set_log_level("error")
    unit = getattr(scalar_field(snapshot, view.field), "units", snapshot.units.unit())
    name, separator, component = column_name(snapshot, view.field).partition("_")
    field = ("PartType0", YT_NAMES.get(name, name) + separator + component)
    is_column = view.field == "Density"
    dataset = to_yt(snapshot)
    weight = None if is_column else ("PartType0", "density")
    projection = dataset.proj(field, view.axis, weight_field=weight)

    # yt's images show the axes in cyclic order, and are indexed by (up, across).
    cyclic = [(view.axis + 1) % 3, (view.axis + 2) % 3]
    swapped = cyclic != view.plane
    shape = view.shape[::-1] if swapped else view.shape
    buffer = FixedResolutionBuffer(projection, view.bounds[cyclic].ravel(), shape)
    unit = snapshot.units.unit(**SURFACE_DENSITY) if is_column else unit
    values = buffer[field].to_value(str(unit))
    return Image(
        "Column density" if is_column else f"{view.field}, mass-weighted",
        unyt.unyt_array(values if swapped else values.T, unit),
    )


def color_scale(
    images: Sequence[Image], scale: str = "auto", limits: Sequence[float] | None = None
) -> colors.Normalize:
    """`scale` is "linear", "log" or "auto"."""
    values = np.concatenate([np.asarray(image.values).ravel() for image in images])
    values = values[np.isfinite(values)]
    if not values.size:
        raise ValueError("there is no gas in view")
    low, high = limits or (values.min(), values.max())
    if scale == "auto":
        scale = (
            "log"
            if 0 <= LOGARITHMIC_CONTRAST * low < high and not (limits and low == 0)
            else "linear"
        )
    if scale == "linear":
        return colors.Normalize(low, high)
    if not limits and high > 0:
        faintest = min(min(image.faintest for image in images), high / LOGARITHMIC_CONTRAST)
        low = max(values[values > 0].min(), high / 10**DECADES, faintest)
    if low <= 0:
        raise ValueError("a logarithmic color scale needs positive values")
    return colors.LogNorm(low, high)


def make_canvas(view: View) -> tuple[Figure, Axes, Axes]:
    """With axes for the image and its color bar, which stay in place from frame to frame."""
    width, height = IMAGE_INCHES * np.array(view.shape) / view.pixels
    height = max(height, LEAST_HEIGHT_INCHES)
    size = np.array([width + 2 * SIDE_INCHES + BAR_INCHES, height + 2 * EDGE_INCHES])
    figure = Figure(figsize=tuple(size))
    image = (SIDE_INCHES, EDGE_INCHES, width, height)
    bar = (SIDE_INCHES + width + BAR_INCHES / 3, EDGE_INCHES, BAR_INCHES / 2, height)
    axes, bar_axes = (figure.add_axes(tuple(box / np.tile(size, 2))) for box in (image, bar))
    return figure, axes, bar_axes


def image_title(snapshot: Snapshot, view: View, image: Image) -> str:
    if image.cut is None:
        return time_title(snapshot) + view.caption(snapshot)
    name = label("xyz"[view.axis], snapshot, snapshot.box_size)
    return f"{time_title(snapshot)}, slice at {name} = {image.cut:.4g}"


def sink_places(snapshot: Snapshot, view: View) -> Floats:
    """Rows of across and up, whatever the depth."""
    if not snapshot.sinks:
        return np.empty((2, 0))
    return view.project(snapshot, np.asarray(snapshot.sinks["Coordinates"])).T


def draw_image(
    snapshot: Snapshot,
    view: View,
    image: Image,
    norm: colors.Normalize | None,
    colormap: str,
    sinks: bool = True,
) -> Figure:
    """Without `norm` there is no gas to show, and no color bar."""
    figure, axes, bar = make_canvas(view)
    left, right, bottom, top = view.bounds[view.plane].ravel()
    drawn = axes.imshow(
        np.asarray(image.values).T,
        colormap,
        norm,
        origin="lower",
        extent=(left, right, bottom, top),
    )
    x_label, y_label = (
        label(view.axis_name(axis), snapshot, snapshot.box_size) for axis in view.plane
    )
    axes.set(
        xlabel=x_label,
        ylabel=y_label,
        title=image_title(snapshot, view, image),
        facecolor=drawn.cmap(0.0),
    )
    if sinks:
        axes.set_autoscale_on(False)
        mark_sinks(axes, *sink_places(snapshot, view))
    if norm is None:
        bar.remove()
    else:
        figure.colorbar(drawn, cax=bar, label=label(image.name, snapshot, image.values))
    return figure


def draw_first(
    snapshots: Sequence[Snapshot],
    view: View,
    render: Renderer,
    scale: str = "auto",
    limits: Sequence[float] | None = None,
    colormap: str = COLORMAP,
    sinks: bool = True,
) -> Figure:
    """Draws the first snapshot, with colors that suit them all."""
    has_gas = any(0 in snapshot.counts for snapshot in snapshots)
    if not has_gas and sinks and any(snapshot.sinks for snapshot in snapshots):
        return draw_image(snapshots[0], view, blank(view), None, colormap)
    rendered = [render(snapshot, view) for snapshot in snapshots]
    norm = color_scale(rendered, scale, limits)
    return draw_image(snapshots[0], view, rendered[0], norm, colormap, sinks)


def write_movie(
    path: Path, run: Run, view: View, render: Renderer, figure: Figure, frame_rate: int
) -> None:
    """Puts each snapshot in turn into `figure`, which is from `draw_image`."""
    encoder = animation.PillowWriter if path.suffix.lower() == ".gif" else animation.FFMpegWriter
    if not encoder.isAvailable():
        raise ValueError(f"{path} needs ffmpeg; install it, or ask for a .gif")
    writer = encoder(frame_rate)
    axes = figure.axes[0]
    with writer.saving(figure, path, MOVIE_DPI):
        for snapshot in run:
            image = render(snapshot, view) if 0 in snapshot.counts else blank(view)
            axes.images[0].set_data(np.asarray(image.values).T)
            for markers in axes.lines:
                move_markers(markers, *sink_places(snapshot, view))
            axes.set_title(image_title(snapshot, view, image))
            writer.grab_frame()
