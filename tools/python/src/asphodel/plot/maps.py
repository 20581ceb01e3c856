"""The values of an image's pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import unyt
from numpy.typing import NDArray

from asphodel.interpolation import interpolate, support_radii
from asphodel.plot.splat import ColumnKernel, splat
from asphodel.plot.subject import Subject
from asphodel.plot.view import View
from asphodel.snapshot import Snapshot
from asphodel.units import SURFACE_DENSITY, Floats, Quantity

# A wider view of a periodic box would take its memory many times over, and show nothing new.
MOST_PERIODS = 4


@dataclass(frozen=True)
class Map:
    """As `imshow` takes them with origin="lower". Without matter, a density is 0, all else NaN."""

    values: Quantity  # indexed by [up, across]
    extent: Quantity  # left, right, bottom and top


def with_periodic_copies(
    view: View, places: Floats, radii: Floats
) -> tuple[Floats, NDArray[np.intp]]:
    """The places of all copies that reach into the view, and which particle each one is."""
    rows = np.arange(len(places))
    for axis in np.flatnonzero(view.period):
        period, half = view.period[axis], view.sides[axis] / 2
        if 2 * half > MOST_PERIODS * period:
            raise ValueError(f"width is more than {MOST_PERIODS} times that of the periodic box")
        most = int((half + radii.max(initial=0)) / period + 0.5)
        shifts = period * np.arange(-most, most + 1)
        seen = [np.flatnonzero(np.abs(places[:, axis] + s) < half + radii[rows]) for s in shifts]
        kept = np.concatenate(seen)
        places, rows = places[kept], rows[kept]
        places[:, axis] += np.repeat(shifts, [len(each) for each in seen])
    return places, rows


def project(
    snapshot: Snapshot, types: Sequence[int], fields: Sequence[Floats], view: View
) -> tuple[Floats, list[Floats]]:
    """The column density, and the mass-weighted mean of each field along the line of sight."""
    offsets = view.frame.positions(snapshot, snapshot.gather("Coordinates", types))
    masses = snapshot.gather("Masses", types) * (np.abs(offsets[:, 2]) <= view.depth / 2)
    weights = np.array([masses, *(masses * field for field in fields)])
    pixel = view.sides / view.shape
    radii = support_radii(snapshot, types)
    places, rows = with_periodic_copies(view, offsets[:, :2], np.maximum(radii, pixel.max()))
    places, radii = (places + view.sides / 2) / pixel, radii[rows] / pixel.mean()
    sums = splat(places, radii, weights[:, rows], view.shape, ColumnKernel(snapshot))
    means = zip(sums[1:] / np.where(sums[0] > 0, sums[0], np.nan), fields, strict=True)
    # Rounding errors in the last tails of the kernels must not take a mean beyond its terms.
    clipped = [np.clip(mean.T, field.min(), field.max()) for mean, field in means]
    return sums[0].T / pixel.prod(), clipped


def means_of(
    snapshot: Snapshot, types: Sequence[int], fields: Sequence[Floats], view: View, is_slice: bool
) -> list[Floats]:
    """Of each field, in a slice or along the line of sight. They are NaN in empty space."""
    if not is_slice:
        return project(snapshot, types, fields, view)[1]
    means = interpolate(snapshot, np.column_stack(fields), view.pixel_places, shepard=True)
    return list(np.moveaxis(np.asarray(means), -1, 0))


def pixel_values(snapshot: Snapshot, subject: Subject, view: View) -> Quantity:
    if subject.field is None:
        column, _ = project(snapshot, subject.types, [], view)
        return unyt.unyt_array(column, snapshot.units.unit(**SURFACE_DENSITY))
    field = subject.values(snapshot)
    if subject.is_density:
        # It must fall to zero at a surface; other fields must not.
        return interpolate(snapshot, field, view.pixel_places)
    # An infinite value, such as beta without a field, must spoil only the pixels that it reaches.
    is_wild = ~np.isfinite(field.d)
    fields = [np.where(is_wild, 0.0, field.d), *([is_wild * 1.0] if is_wild.any() else [])]
    mean, *shares = means_of(snapshot, subject.types, fields, view, subject.is_slice)
    return unyt.unyt_array(np.where(shares[0] > 0, np.nan, mean) if shares else mean, field.units)


def make_map(snapshot: Snapshot, subject: Subject, view: View) -> Map | None:
    """None if the snapshot has none of the subject's particles."""
    if not snapshot.counts.keys() & subject.types:
        return None
    extent = unyt.unyt_array(view.extent, snapshot.box_size.units)
    return Map(pixel_values(snapshot, subject, view), extent)
