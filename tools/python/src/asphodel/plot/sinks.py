"""How the sinks grew and moved."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from asphodel.orbits import by_mass, sink_orbits
from asphodel.plot.labels import label
from asphodel.run import Run
from asphodel.units import Floats

PANELS = {
    "mass": "mass",
    "accretion_rate": "accretion rate",
    "distance": "distance from the most massive sink",
    "semimajor_axis": "semimajor axis about it",
}
ADDITIVE = ("mass", "accretion_rate")
# For the most massive sinks. The others are gray, which is C7.
COLORS = ("C0", "C1", "C2", "C3", "C4", "C9")
# A panel is logarithmic if its values span more than this.
LOGARITHMIC_CONTRAST = 30
# A line through so few points may have none to join, and so needs dots.
FEW_POINTS = 3

Curve = tuple[Floats, Floats]


def total(curves: Sequence[Curve]) -> Curve:
    times, values = (np.concatenate(parts) for parts in zip(*curves, strict=True))
    moments, moment = np.unique(times, return_inverse=True)
    return moments, np.asarray(np.bincount(moment, values), dtype=float)


def joined(curves: Sequence[Curve]) -> Curve:
    """One line with gaps, which draws far faster than a thousand lines."""
    times, values = (
        np.concatenate([np.append(part, np.nan) for part in parts])
        for parts in zip(*curves, strict=True)
    )
    return times, values


def draw_panel(axes: Axes, curves: Mapping[int, Curve], is_additive: bool) -> None:
    """`curves` start with the most massive sink."""
    every = list(curves.values())
    for rank, (sink, color) in enumerate(zip(curves, COLORS, strict=False)):
        times, values = curves[sink]
        marker = "." if np.count_nonzero(values > 0) <= FEW_POINTS else ""
        axes.plot(times, values, c=color, marker=marker, zorder=3 - rank / 10, label=f"sink {sink}")
    if others := every[len(COLORS) :]:
        name = f"{len(others)} more"
        width = np.clip(8 / np.sqrt(len(others)), 0.25, 0.8)
        axes.plot(*joined(others), c="0.75", lw=width, zorder=1, rasterized=True, label=name)
    if is_additive and len(every) > 1:
        axes.plot(*total(every), "k--", lw=1, label="all sinks")
    shown = np.concatenate([np.asarray(line.get_ydata()) for line in axes.lines])
    shown = shown[shown > 0]
    if shown.size and shown.max() > LOGARITHMIC_CONTRAST * shown.min():
        axes.set_yscale("log", nonpositive="mask")


def draw_sinks(run: Run) -> Figure:
    """The most massive sinks get colors. The orbits are left out if no sink ever has company."""
    histories, first = run.sinks(), run[0]
    if not histories:
        raise ValueError(f"{run.directory} has no sinks: its sinks.csv is absent or has no rows")
    orbits = sink_orbits(histories, first)
    columns = {sink: histories[sink] | orbits[sink] for sink in by_mass(histories)}
    has_orbits = any(np.isfinite(orbit["distance"]).any() for orbit in orbits.values())
    names = list(PANELS if has_orbits else ADDITIVE)
    figure = Figure(figsize=(10, 7 if has_orbits else 3.8), constrained_layout=True)
    for axes, name in zip(
        figure.subplots(len(names) // 2, 2, sharex=True).flat, names, strict=True
    ):
        curves = {
            sink: (np.asarray(history["time"]), np.asarray(history[name]))
            for sink, history in columns.items()
        }
        draw_panel(axes, curves, name in ADDITIVE)
        axes.set_ylabel(label(PANELS[name], first, next(iter(columns.values()))[name]))
    for axes in figure.axes[-2:]:
        axes.set_xlabel(label("t", first, first.time))
    figure.axes[1].legend(fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
    return figure
