"""What a run conserved."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import unyt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from asphodel.plot.canvas import panel_axes
from asphodel.plot.labels import Labels
from asphodel.plot.legends import legend_on_top
from asphodel.plot.movies import spread
from asphodel.run import ACCOUNTS, Run
from asphodel.snapshot import Snapshot
from asphodel.units import Floats, Quantity

PANELS = ("energy", "energy_drift", "momentum", "angular_momentum")
ENERGIES = ("kinetic", "thermal", "potential", "magnetic")
# The columns of a run with a magnetic field, which has a further panel.
DIVERGENCES = {"divergence_error": "mean", "largest_divergence_error": "largest"}
RELATIVE_DRIFTS = {
    "momentum": r"$\Delta P\ /\ \Sigma\,m\,|v|$",
    "angular_momentum": r"$\Delta L\ /\ \Sigma\,m\,|r|\,|v|$",
}
# The panel reaches this factor below the peak of the mean.
DIVERGENCE_RANGE = 1e3
# Those sums are the largest in this many snapshots, spread over the run.
SAMPLES = 3


def accounts(columns: dict[str, Floats], total: str) -> dict[str, Floats]:
    """By account, what has left or entered a total in ways that are no error.

    An account that a restart has opened is empty in the rows before.
    """
    names = {way: f"{way}_{total}" for way in ACCOUNTS}
    return {way: np.nan_to_num(columns[name]) for way, name in names.items() if name in columns}


def kept(columns: dict[str, Floats], name: str, total: str) -> Floats:
    """A column, with what `total` has lost and without what it has gained."""
    booked = (ACCOUNTS[way] * values for way, values in accounts(columns, total).items())
    return np.asarray(columns[name] + sum(booked))


def energies(columns: dict[str, Floats]) -> dict[str, Floats]:
    """By kind, the parts of the total energy that the run has."""
    return {kind: columns[f"{kind}_energy"] for kind in ENERGIES if f"{kind}_energy" in columns}


def draw_energies(
    axes: Axes, time: Floats, statistics: dict[str, Quantity], labels: Labels
) -> None:
    columns = plain(statistics)
    held = energies(columns) | {"total": columns["total_energy"]}
    curves = {kind: (values, "-") for kind, values in held.items()}
    if booked := accounts(columns, "energy"):
        curves |= {way: (values, ":") for way, values in booked.items()}
        curves["conserved"] = kept(columns, "total_energy", "energy"), "k--"
    total = statistics["total_energy"]
    y = labels.along(axes.yaxis, "energy", total)
    for name, (values, style) in curves.items():
        axes.plot(time, y(unyt.unyt_array(values, total.units)), style, label=name)
    legend_on_top(axes, 3)


def draw_drift(axes: Axes, time: Floats, columns: dict[str, Floats], equation: str) -> None:
    total = kept(columns, "total_energy", "energy")
    # The total itself may be near zero under gravity, and far more may pass through than stays.
    held = np.abs(list(energies(columns).values())).sum(axis=0)
    scale = np.abs([held, *accounts(columns, "energy").values()]).max()
    axes.plot(time, (total - total[0]) / (scale or 1.0))
    axes.set_ylabel(r"$\Delta E$ / largest energy")
    if equation != "ideal":
        axes.set_title(
            f"With eos.type {equation}, this includes\nthe heat given off or taken in.",
            fontsize="small",
        )


def draw_divergence(axes: Axes, time: Floats, columns: dict[str, Floats]) -> None:
    errors = np.array([columns[name] for name in DIVERGENCES])
    for values, label in zip(errors, DIVERGENCES.values(), strict=True):
        axes.plot(time, values, label=label)
    axes.set_ylabel(r"$h\,|\nabla \cdot B|\ /\ |B|$")
    if (largest := np.nan_to_num(errors).max()) > 0:
        axes.set_yscale("log", nonpositive="mask")
        # A uniform field starts with rounding errors, which would take up most of the panel.
        if axes.get_ylim()[0] < (least := np.nanmax(errors[0]) / DIVERGENCE_RANGE):
            axes.set_ylim(least, 2 * largest)
    legend_on_top(axes, 2)


def momentum_sizes(snapshot: Snapshot) -> Floats:
    """The sums of m |v| and of m |r| |v|, or zeros if the snapshot lacks the fields."""
    kinds = list(snapshot.counts)
    if not all({"Masses", "Velocities"} <= set(snapshot.fields(kind)) for kind in kinds):
        return np.zeros(2)
    speeds, radii = (
        np.linalg.norm(snapshot.gather(name, kinds), axis=1)
        for name in ("Velocities", "Coordinates")
    )
    momenta = snapshot.gather("Masses", kinds) * speeds
    return np.array([momenta.sum(), momenta @ radii])


def draw_momentum(
    axes: Axes,
    time: Floats,
    name: str,
    statistics: dict[str, Quantity],
    size: float,
    labels: Labels,
) -> None:
    """Relative to `size`, unless that is zero or a unit of this momentum is asked for."""
    columns, unit = plain(statistics), statistics[f"{name}_x"].units
    totals = np.array([kept(columns, f"{name}_{axis}", f"{name}_{axis}") for axis in "xyz"])
    drifts = totals - totals[:, :1]
    if size and not labels.has_wish_for(unit):
        drifts = drifts / size
        axes.set_ylabel(RELATIVE_DRIFTS[name])
    else:
        absolute = unyt.unyt_array(drifts, unit)
        drifts = labels.along(axes.yaxis, f"$\\Delta$ {name.replace('_', ' ')}", absolute)(absolute)
    for axis, values in zip("xyz", drifts, strict=True):
        axes.plot(time, values, label=axis)
    legend_on_top(axes, 3)


def plain(statistics: dict[str, Quantity]) -> dict[str, Floats]:
    return {name: np.asarray(values) for name, values in statistics.items()}


def draw_conservation(
    run: Run, *, ax: Any = None, panels: str | Sequence[str] | None = None, units: Any = None
) -> Figure:
    statistics, first = run.statistics(), run[0]
    labels = Labels(first, units)
    has_field = DIVERGENCES.keys() <= statistics.keys()
    figure, chosen = panel_axes([*PANELS, *["divergence"] * has_field], panels, ax)
    if chosen.keys() & RELATIVE_DRIFTS.keys():
        largest = np.max([momentum_sizes(run[i]) for i in spread(len(run), SAMPLES)], axis=0)
        sizes = dict(zip(RELATIVE_DRIFTS, largest, strict=True))
    for name, axes in chosen.items():
        time = labels.along(axes.xaxis, labels.clock, statistics["time"])(statistics["time"])
        if name == "energy":
            draw_energies(axes, time, statistics, labels)
        elif name == "energy_drift":
            draw_drift(axes, time, plain(statistics), first.equation_of_state)
        elif name == "divergence":
            draw_divergence(axes, time, plain(statistics))
        else:
            draw_momentum(axes, time, name, statistics, sizes[name], labels)
        if name == "angular_momentum" and first.periodic.any():
            axes.set_title("A periodic box does not conserve this.", fontsize="small")
    labels.check()
    return figure
