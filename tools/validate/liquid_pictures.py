"""The panels of the liquid problems: each run against its solution or its measurements."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from asphodel import Run, Snapshot

Array = NDArray[np.float64]

GRAVITY, WATER_DENSITY = 9.81, 1000
# Martin & Moyce (1952): the front of a dam break, x / a against t sqrt(2 g / a).
MEASURED_TIMES = (0.832, 1.219, 1.997, 2.547, 3.345, 4.034)
MEASURED_FRONTS = (1.217, 1.474, 2.292, 2.995, 4.134, 4.944)
GATE_DELAY = 0.2


def positions(snapshot: Snapshot) -> Array:
    """With a column for each dimension of the run."""
    all_axes = np.asarray(snapshot["Coordinates"], dtype=float)
    return all_axes[:, np.ptp(all_axes, axis=0) > 0]


def times(run: Run) -> Array:
    return np.array([float(snapshot.time) for snapshot in run])


def column(axes: Axes, run: Run) -> None:
    heights = np.array([np.sort(positions(snapshot)[:, 0]) for snapshot in run])
    axes.plot(times(run), heights[:, ::4], "_", c="0.4")
    axes.plot([0.3, 0.4] * 2, [0.54991, 0.23397, 0.30848, 0.11050], "C3x", label="top, center")
    axes.set(xlabel="time", ylabel="x")
    axes.legend()


def tank(axes: Axes, run: Run) -> None:
    axes.plot([0, 1], [WATER_DENSITY * GRAVITY, 0], "C3", lw=1)
    axes.plot(positions(run[-1])[:, -1], np.asarray(run[-1]["Pressure"]), ".", ms=3, c="0.4")
    axes.set(xlabel="height", ylabel="pressure")


def poiseuille(axes: Axes, run: Run) -> None:
    y, k, viscosity = np.linspace(0, 1, 101), np.pi * np.arange(1, 100, 2), 0.2
    for snapshot, time in zip(run, times(run), strict=True):
        modes = -32 / k**3 * np.expm1(-viscosity * k**2 * time)
        axes.plot(y, np.sin(np.outer(y, k)) @ modes, "C3", lw=1)
        speeds = np.asarray(snapshot["Velocities"])[:, 0]
        axes.plot(positions(snapshot)[:, 1], speeds, ".", ms=3, c="0.4")
    axes.set(xlabel="y", ylabel="velocity")


def drop(axes: Axes, run: Run) -> None:
    """The run lasts one period of Rayleigh's."""
    squares = np.array([np.mean(positions(snapshot) ** 2, axis=0) for snapshot in run])
    stretch, phase = squares[:, 0] - squares[:, 1], np.linspace(0, 1, 101)
    axes.plot(phase * times(run)[-1], stretch.max() * np.sin(2 * np.pi * phase), "C3", lw=1)
    axes.plot(times(run), stretch, ".", c="0.4")
    axes.set(xlabel="time", ylabel="mean of x² - y²")


def cube(axes: Axes, run: Run) -> None:
    """A slice through the middle, and the sphere of the same volume."""
    angle, radius = np.linspace(0, 2 * np.pi, 101), (3 / (4 * np.pi)) ** (1 / 3)
    axes.plot(radius * np.cos(angle), radius * np.sin(angle), "C3", lw=1)
    x, y, z = positions(run[-1]).T
    axes.plot(x[abs(z) < 0.07], y[abs(z) < 0.07], ".", ms=3, c="0.4")
    axes.set(xlabel="x", ylabel="y", aspect="equal")


def dam_break(axes: Axes, run: Run) -> None:
    """The front against the measurements, under a side view colored by density."""
    fronts = [positions(snapshot)[:, 0].max() + positions(run[0]).min() for snapshot in run]
    axes.plot(times(run) * np.sqrt(2 * GRAVITY) + GATE_DELAY, fronts, c="0.4")
    axes.plot(MEASURED_TIMES, MEASURED_FRONTS, "C3x")
    axes.set(xlabel=f"T + {GATE_DELAY}", ylabel="front", ylim=(0.5, 7))
    side = axes.inset_axes((0.02, 0.6, 0.7, 0.38), aspect="equal", xticks=[], yticks=[])
    middle = run[len(run) // 2]
    density = np.asarray(middle["Density"])
    low, high = np.percentile(density, [1, 99])
    x, *_, height = positions(middle).T
    side.scatter(x, height, c=density, s=3, lw=0, vmin=low, vmax=high)
