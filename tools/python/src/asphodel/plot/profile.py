"""Particles along one coordinate, against the exact solution where the run left one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import unyt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from asphodel.frames import center_of_mass
from asphodel.plot.labels import label, time_title
from asphodel.plot.markers import mark_sinks, mark_sinks_along
from asphodel.run import read_table
from asphodel.sinks import Sinks
from asphodel.snapshot import Snapshot
from asphodel.units import Floats, Quantity

# Columns of exact_solution.csv, and the datasets that they are compared with.
PANELS = {
    "density": "Density",
    "velocity": "Velocities",
    "pressure": "Pressure",
    "internal_energy": "InternalEnergy",
}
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
    columns = read_table(path)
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


def draw_profile(
    snapshot: Snapshot,
    along: str | None = None,
    center: Sequence[float] | None = None,
    sinks: bool = True,
) -> Figure:
    """The exact solution is drawn only at its own time, and in its own geometry."""
    exact = exact_solution(snapshot)
    geometry = exact.geometry if exact else default_geometry(snapshot)
    if along or center:
        exact, geometry = None, default_geometry(snapshot)
        geometry = replace(
            geometry,
            coordinate=along or geometry.coordinate,
            center=np.asarray(center or geometry.center),
        )
    if exact and not math.isclose(exact.time, float(snapshot.time), rel_tol=1e-6):
        exact = None
    marked = geometry.measure(snapshot, snapshot.sinks) if sinks and snapshot.sinks else None
    if marked and 0 not in snapshot.counts:
        return draw_sinks_alone(snapshot, geometry.coordinate, *marked)
    coordinates, speeds = geometry.measure(snapshot)
    fields: dict[str, Quantity] = {
        column: snapshot[name] for column, name in PANELS.items() if name in snapshot.fields()
    }
    fields["velocity"] = unyt.unyt_array(speeds, fields["velocity"].units)

    figure = Figure(figsize=(10, 7), constrained_layout=True)
    figure.suptitle((f"{exact.problem}, " if exact else "") + time_title(snapshot))
    shown = coordinates <= (exact.columns[geometry.coordinate][-1] if exact else np.inf)
    coordinates = coordinates[shown]
    dots = np.random.default_rng(0).permutation(len(coordinates))[:MOST_DOTS]
    for index, (column, field) in enumerate(fields.items()):
        axes, values = figure.add_subplot(2, 2, index + 1), np.asarray(field)[shown]
        axes.plot(
            coordinates[dots], values[dots], ".", ms=1, c="0.7", rasterized=True, label="particles"
        )
        axes.plot(*binned_means(coordinates, values), "o", ms=3, c="C0", label="mean")
        if not exact and 0 < LOGARITHMIC_CONTRAST * values.min() < values.max():
            axes.set_yscale("log")
        if exact:
            draw_exact(axes, exact.columns[geometry.coordinate], exact.columns[column])
        if marked and column == "velocity":
            mark_sinks(axes, *marked)
        elif marked:
            mark_sinks_along(axes, marked[0])
        axes.set_xlabel(label(geometry.coordinate, snapshot, snapshot.box_size))
        axes.set_ylabel(label(column.replace("_", " "), snapshot, field))
    figure.axes[0].legend(loc="upper right")
    return figure


def draw_sinks_alone(snapshot: Snapshot, coordinate: str, places: Floats, speeds: Floats) -> Figure:
    sinks = snapshot.sinks
    fields = {
        "mass": sinks["Masses"],
        "velocity": unyt.unyt_array(speeds, sinks["Velocities"].units),
    }
    figure = Figure(figsize=(10, 3.8), constrained_layout=True)
    figure.suptitle(f"sinks, {time_title(snapshot)}")
    for axes, (name, field) in zip(figure.subplots(1, 2), fields.items(), strict=True):
        mark_sinks(axes, places, np.asarray(field))
        axes.set_xlabel(label(coordinate, snapshot, snapshot.box_size))
        axes.set_ylabel(label(name, snapshot, field))
    return figure


def draw_exact(axes: Axes, coordinates: Floats, values: Floats) -> None:
    """A solution may diverge, as Sedov's u does at the center, so it gets only some more room."""
    low, high = axes.get_ylim()
    room = EXACT_ROOM * (high - low)
    axes.plot(coordinates, values, c="C3", lw=1.2, label="exact")
    bottom, top = axes.get_ylim()
    axes.set_ylim(bottom if bottom > low - room else low, top if top < high + room else high)
