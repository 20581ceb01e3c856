"""The surface density of a disk, seen along its axis."""

from collections.abc import Sequence

import numpy as np
import unyt
from matplotlib.figure import Figure

from asphodel.interpolation import PAIRS_AT_ONCE
from asphodel.kernels import make_kernel
from asphodel.plot.images import COLORMAP, Image, draw_first
from asphodel.plot.view import PIXELS, FaceOnView, View
from asphodel.quantiles import bulk_range
from asphodel.snapshot import Snapshot
from asphodel.units import SURFACE_DENSITY, Floats

# A smaller kernel would lose or gain mass between the centers of the pixels.
LEAST_SUPPORT_PIXELS = 2.5
TABLE_POINTS = 512


def column_kernel(snapshot: Snapshot) -> Floats:
    """The kernel of unit support, integrated along the line of sight, at even steps from 0 to 1."""
    kernel = make_kernel(snapshot.kernel, snapshot.dimension, snapshot.gaussian_cut)
    impact = np.linspace(0, 1, TABLE_POINTS + 1)[:-1]
    if snapshot.dimension == 2:
        return np.append(kernel.value(impact), 0.0)
    half_chord = np.sqrt(1 - impact**2)
    depths = np.outer(half_chord, (np.arange(TABLE_POINTS) + 0.5) / TABLE_POINTS)
    means = kernel.value(np.hypot(impact[:, None], depths)).mean(axis=1)
    return np.append(2 * half_chord * means, 0.0)


def deposit(places: Floats, radii: Floats, masses: Floats, table: Floats, pixels: int) -> Floats:
    """The mass in each pixel of a square. Lengths are in pixels, from the center of the first."""
    first = np.clip(np.ceil(places - radii[:, None]), 0, pixels).astype(int)
    sides = np.clip(np.floor(places + radii[:, None]) + 1, 0, pixels).astype(int) - first
    areas = sides.prod(axis=1)
    batch_numbers = np.cumsum(areas) // max(PAIRS_AT_ONCE, pixels**2)
    image, weights = np.zeros(pixels**2), masses / radii**2
    for batch in np.split(np.arange(len(areas)), np.flatnonzero(np.diff(batch_numbers)) + 1):
        counts = areas[batch]
        particle = np.repeat(batch, counts)
        within = np.arange(len(particle)) - np.repeat(np.cumsum(counts) - counts, counts)
        across, up = first[particle].T + np.divmod(within, sides[particle, 1])
        q = np.hypot(across - places[particle, 0], up - places[particle, 1]) / radii[particle]
        values = table[np.rint(np.minimum(q, 1) * TABLE_POINTS).astype(int)]
        image += np.bincount(across * pixels + up, weights[particle] * values, pixels**2)
    return image.reshape(pixels, pixels)


def render_face_on(snapshot: Snapshot, view: View) -> Image:
    low, high = view.bounds[0]
    pixel = (high - low) / view.pixels
    places = (view.project(snapshot, np.asarray(snapshot["Coordinates"])) - low) / pixel - 0.5
    radii = np.maximum(np.asarray(snapshot["SmoothingLength"]) / pixel, LEAST_SUPPORT_PIXELS)
    masses = np.asarray(snapshot["Masses"])
    image = deposit(places, radii, masses, column_kernel(snapshot), view.pixels) / pixel**2
    # The tails of the kernels would otherwise take most of the colors.
    faintest = bulk_range(image.ravel(), image.ravel())[0] if image.any() else 0.0
    values = unyt.unyt_array(image, snapshot.units.unit(**SURFACE_DENSITY))
    return Image("Surface density", values, faintest=faintest)


def draw_face_on(
    snapshot: Snapshot,
    *,
    center: Sequence[float] | None = None,
    width: float | None = None,
    pixels: int = PIXELS,
    scale: str = "auto",
    limits: Sequence[float] | None = None,
    colormap: str = COLORMAP,
    sinks: bool = True,
) -> Figure:
    """In the frame that `disk_frame` gives. Only gas within `width` / 2 sets the plane."""
    view = FaceOnView.onto([snapshot], pixels, center, width)
    return draw_first([snapshot], view, render_face_on, scale, limits, colormap, sinks)
