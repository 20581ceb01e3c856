"""Particles along one coordinate, against the exact solution where the run left one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import unyt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from asphodel.fields import scalar_field
from asphodel.frames import center_of_mass, central_frame
from asphodel.magnetism import DERIVED, MAGNETIC_FIELD
from asphodel.plot.canvas import panel_axes
from asphodel.plot.labels import Labels
from asphodel.plot.markers import mark_sinks, mark_sinks_along
from asphodel.run import read_table
from asphodel.sinks import Sinks
from asphodel.snapshot import Snapshot
from asphodel.units import SPEED, Floats, Quantity

# Columns of exact_solution.csv, and the datasets that they are compared with.
PANELS = {
    "density": "Density",
    "velocity": "Velocities",
    "pressure": "Pressure",
    "internal_energy": "InternalEnergy",
}
COORDINATES = ("x", "y", "z", "radius")
BINS = 50
MOST_DOTS = 100_000
# Without an exact solution, a panel is logarithmic if its values span more than this.
LOGARITHMIC_CONTRAST = 100
# How far a panel grows to show the exact solution, in units of the range of the particles.
EXACT_ROOM = 4


@dataclass(frozen=True)
class Geometry:
    """The coordinate is `coordinate` (x, y, z or radius), a radius being measured over `axes`."""

    coordinate: str
    center: Floats
    axes: str
    velocity: str

    def measure(self, snapshot: Snapshot, sinks: Sinks | None = None) -> tuple[Floats, Floats]:
        """The coordinate and the component of the velocity, of each gas particle or of `sinks`."""
        particles = snapshot if sinks is None else sinks
        positions = np.asarray(particles["Coordinates"])
        velocities = np.asarray(particles["Velocities"])
        if self.coordinate != "radius":
            axis = "xyz".index(self.coordinate)
            return positions[:, axis], velocities[:, axis]
        offsets = snapshot.nearest_image(positions - self.center) * [a in self.axes for a in "xyz"]
        radii = np.linalg.norm(offsets, axis=1)
        directions = offsets / np.where(radii > 0, radii, 1.0)[:, None]
        if self.velocity == "azimuthal":
            directions = np.cross([0.0, 0.0, 1.0], directions)
        return radii, np.sum(velocities * directions, axis=1)


@dataclass(frozen=True)
class ExactSolution:
    problem: str
    time: float
    geometry: Geometry
    columns: dict[str, Floats]


def exact_solution(snapshot: Snapshot) -> ExactSolution | None:
    path = snapshot.path.with_name("exact_solution.csv")
    if not path.exists():
        return None
    comments = (line[1:] for line in path.read_text().splitlines() if line.startswith("#"))
    notes = {key.strip(): text.strip() for key, _, text in (c.partition(":") for c in comments)}
    if "center" not in notes:  # a power spectrum, which is no profile
        return None
    columns = {
        f"magnetic_{name}" if name.startswith("field_") else name: values
        for name, values in read_table(path).items()
    }
    center = np.array(notes["center"].split(), dtype=float)
    geometry = Geometry(next(iter(columns)), center, notes["axes"], notes["velocity"])
    return ExactSolution(notes["problem"], float(notes["time"]), geometry, columns)


def default_geometry(snapshot: Snapshot) -> Geometry:
    """Spheres around the middle of a periodic box, or else the center of the gas and the sinks."""
    types = [kind for kind in snapshot.counts if kind in (0, snapshot.sinks.particle_type)] or [0]
    center = np.where(snapshot.periodic, snapshot.period / 2, center_of_mass(snapshot, types))
    coordinate = "radius" if snapshot.dimension > 1 else "x"
    return Geometry(coordinate, center, "xyz"[: snapshot.dimension], "radial")


def binned_means(coordinates: Floats, values: Floats) -> tuple[Floats, Floats]:
    counts, edges = np.histogram(coordinates, BINS)
    places, means = (
        np.histogram(coordinates, edges, weights=weights)[0][counts > 0] / counts[counts > 0]
        for weights in (coordinates, values)
    )
    return places, means


def choose_geometry(
    snapshot: Snapshot, along: str | None, center: Quantity
) -> tuple[Geometry, ExactSolution | None]:
    """The exact solution holds only at its own time, and in its own geometry."""
    if along not in (None, *COORDINATES):
        raise ValueError(f"along is {along!r}; expected one of {', '.join(COORDINATES)}")
    exact = exact_solution(snapshot)
    if exact and along is None and center is None:
        is_now = math.isclose(exact.time, float(snapshot.time), rel_tol=1e-6)
        return exact.geometry, exact if is_now else None
    geometry = default_geometry(snapshot)
    if center is not None:
        geometry = replace(geometry, center=central_frame(snapshot, center).center)
    return replace(geometry, coordinate=along or geometry.coordinate), None


def magnetic_panels(coordinate: str) -> list[str]:
    """Along an axis, they show the field across it."""
    if coordinate == "radius":
        return ["magnetic_field_strength", "alfven_speed"]
    return [f"magnetic_field_{axis}" for axis in "xyz" if axis != coordinate]


def gas_fields(snapshot: Snapshot, speeds: Floats, coordinate: str) -> dict[str, Quantity]:
    fields = {col: snapshot[name] for col, name in PANELS.items() if name in snapshot.fields()}
    if {MAGNETIC_FIELD, "Density"} <= set(snapshot.fields()):
        fields |= {name: scalar_field(snapshot, name, 0) for name in magnetic_panels(coordinate)}
    return fields | {"velocity": unyt.unyt_array(speeds, snapshot.units.unit(**SPEED))}


def draw_profile(
    snapshot: Snapshot,
    along: str | None = None,
    center: Quantity = None,
    sinks: bool = True,
    *,
    ax: Any = None,
    panels: str | Sequence[str] | None = None,
    units: Any = None,
) -> Figure:
    """The gas, or the sinks if there is none."""
    if 0 not in snapshot.counts and not (sinks and snapshot.sinks):
        raise ValueError(f"{snapshot.path} has no such particles as gas or sinks")
    geometry, exact = choose_geometry(snapshot, along, center)
    marked = geometry.measure(snapshot, snapshot.sinks) if sinks and snapshot.sinks else None
    length, speed = snapshot.units.unit(length=1), snapshot.units.unit(**SPEED)
    has_gas = not marked or 0 in snapshot.counts
    if marked and not has_gas:
        places = marked[0]
        fields = {"mass": snapshot.sinks["Masses"], "velocity": unyt.unyt_array(marked[1], speed)}
    else:
        places, speeds = geometry.measure(snapshot)
        fields = gas_fields(snapshot, speeds, geometry.coordinate)
    shown = places <= (exact.columns[geometry.coordinate][-1] if exact else np.inf)
    coordinates = unyt.unyt_array(places[shown], length)

    labels = Labels(snapshot, units)
    prefix = f"{exact.problem}, " if exact else "" if has_gas else "sinks, "
    figure, chosen = panel_axes(list(fields), panels, ax, prefix + labels.time_stamp(snapshot))
    for column, axes in chosen.items():
        field = fields[column][shown]
        x = labels.along(axes.xaxis, geometry.coordinate, coordinates)
        y = labels.along(axes.yaxis, DERIVED.get(column, column.replace("_", " ")), field)
        if not has_gas:
            mark_sinks(axes, x(coordinates), y(field))
            continue
        draw_particles(axes, x(coordinates), y(field), may_be_logarithmic=not exact)
        if exact and column in exact.columns:
            along_exact = unyt.unyt_array(exact.columns[geometry.coordinate], length)
            draw_exact(axes, x(along_exact), y(unyt.unyt_array(exact.columns[column], field.units)))
        if marked and column == "velocity":
            mark_sinks(axes, x(marked[0] * length), y(marked[1] * speed))
        elif marked:
            mark_sinks_along(axes, x(marked[0] * length))
    if has_gas:
        add_legend(next(iter(chosen.values())))
    labels.check()
    return figure


def draw_particles(axes: Axes, places: Floats, values: Floats, may_be_logarithmic: bool) -> None:
    dots = np.random.default_rng(0).permutation(len(places))[:MOST_DOTS]
    axes.plot(places[dots], values[dots], ".", ms=1, c="0.7", rasterized=True, label="particles")
    axes.plot(*binned_means(places, values), "o", ms=3, c="C0", label="mean")
    if may_be_logarithmic and 0 < LOGARITHMIC_CONTRAST * values.min() < values.max():
        axes.set_yscale("log")


def add_legend(axes: Axes) -> None:
    """Above the lower end of the means. To find the best place among all dots would take long."""
    means = np.asarray(next(line for line in axes.lines if line.get_label() == "mean").get_ydata())
    axes.legend(fontsize="small", loc="upper left" if means[0] < means[-1] else "upper right")


def draw_exact(axes: Axes, coordinates: Floats, values: Floats) -> None:
    """A solution may diverge, as Sedov's u does at the center, so it gets only some more room."""
    low, high = axes.get_ylim()
    room = EXACT_ROOM * (high - low)
    axes.plot(coordinates, values, c="C3", lw=1.2, label="exact")
    bottom, top = axes.get_ylim()
    axes.set_ylim(bottom if bottom > low - room else low, top if top < high + room else high)
