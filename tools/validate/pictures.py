"""The panels of the validation page: each draws the last snapshot of one run."""

from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator
from numpy.typing import NDArray
from PIL import Image

from asphodel import Run, Snapshot
from asphodel.plot.profile import PANELS, exact_solution

Picture = Callable[[Axes, Run], None]

PANEL_INCHES = (3.0, 2.5)
COLORS = 32
MOST_DOTS = 20_000
# Of a map: about how many square points its dots cover together.
INK = 40_000
# Of linear theory, as the problem reports it for gamma = 5/3.
RAYLEIGH_TAYLOR_RATE = 1.270


def profile(
    column: str, logarithmic: bool = False, within: tuple[float, float] = (-np.inf, np.inf)
) -> Picture:
    """The particles against one column of exact_solution.csv, `within` a range of places."""

    def draw(axes: Axes, run: Run) -> None:
        snapshot = run[-1]
        exact = exact_solution(snapshot)
        if exact is None:
            raise ValueError(f"{run.directory} holds no exact solution")
        places, speeds = exact.geometry.measure(snapshot)
        values = speeds if column == "velocity" else np.asarray(snapshot[PANELS[column]])
        exact_places = exact.columns[exact.geometry.coordinate]
        start, end = within[0], min(within[1], exact_places[-1])
        inside = np.flatnonzero((start <= places) & (places <= end))
        shown = np.random.default_rng(0).permutation(inside)
        axes.plot(places[shown[:MOST_DOTS]], values[shown[:MOST_DOTS]], ".", ms=1.5, c="0.4")
        drawn = (start <= exact_places) & (exact_places <= end)
        axes.plot(exact_places[drawn], exact.columns[column][drawn], c="C3", lw=1.2)
        if logarithmic:
            axes.set(xscale="log", yscale="log")
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.xaxis.set_major_formatter("{x:g}")
            axes.tick_params(which="minor", labelbottom=False)
        axes.set(xlabel=exact.geometry.coordinate, ylabel=column)

    return draw


def particle_map(name: str, label: str = "") -> Picture:
    """The particles in the x-y plane, colored by one dataset, or by its length."""

    def draw(axes: Axes, run: Run) -> None:
        positions, values = np.asarray(run[-1]["Coordinates"]), np.asarray(run[-1][name])
        if values.ndim > 1:
            values = np.linalg.norm(values, axis=1)
        low, high = np.percentile(values, [1, 99])
        size = min(INK / len(values), 10)
        x, y, _ = positions.T
        dots = axes.scatter(x, y, c=values, s=size, lw=0, vmin=low, vmax=high)
        axes.figure.colorbar(dots, ax=axes, label=label or name.lower())
        axes.set(xlabel="x", ylabel="y", aspect="equal")
        axes.margins(0)

    return draw


def mass_profile(particle_type: int) -> Picture:
    """The share of the particles within each distance of the origin, at the start and the end."""

    def draw(axes: Axes, run: Run) -> None:
        for snapshot, label, style in ((run[0], "start", "C3"), (run[-1], "end", "k--")):
            radii = np.linalg.norm(np.asarray(snapshot["Coordinates", particle_type]), axis=1)
            axes.loglog(
                np.sort(radii), np.arange(1, len(radii) + 1) / len(radii), style, label=label
            )
        axes.set(xlabel="radius", ylabel="enclosed mass")
        axes.legend()

    return draw


def mode_growth(axes: Axes, run: Run) -> None:
    """How much of its first velocity field the gas has, which linear theory has grow as a cosh."""

    def velocities(snapshot: Snapshot) -> NDArray[np.float64]:
        order = np.argsort(np.asarray(snapshot["ParticleIDs"]))
        return np.asarray(snapshot["Velocities"], dtype=float)[order].ravel()

    seed, times = velocities(run[0]), np.array([float(snapshot.time) for snapshot in run])
    axes.plot(times, np.cosh(RAYLEIGH_TAYLOR_RATE * times), c="C3", lw=1.2)
    axes.plot(
        times, [velocities(snapshot) @ seed / (seed @ seed) for snapshot in run], ".", c="0.4"
    )
    axes.set(xlabel="time", ylabel="growth of the velocity")


def longest_waves(axes: Axes, run: Run) -> None:
    """How much of its first box-long waves of density the dark matter has, in a flat universe."""

    def modes(snapshot: Snapshot) -> NDArray[np.complex128]:
        turns = np.asarray(snapshot["Coordinates", 1]) / snapshot.period
        return np.asarray(np.exp(-2j * np.pi * turns).mean(axis=0))

    universe = run[0].cosmology
    if universe is None:
        raise ValueError(f"{run.directory} is not cosmological")
    seed, times = modes(run[0]), np.array([snapshot.scale_factor for snapshot in run])
    # The integral of Heath (1977).
    a = np.linspace(0, times[-1], 100_001)[1:]
    rate = np.sqrt(universe.omega_matter / a**3 + universe.omega_lambda)
    linear = rate * np.cumsum((a * rate) ** -3)
    axes.plot(a, linear / np.interp(times[0], a, linear), c="C3", lw=1.2)
    growth = [(np.vdot(seed, modes(snapshot)) / np.vdot(seed, seed)).real for snapshot in run]
    axes.plot(times, growth, ".", c="0.4")
    axes.set(xlabel="scale factor", ylabel="growth of the density")


def save_picture(picture: Picture, runs: Mapping[str, Run], path: Path) -> None:
    """One panel for each scheme."""
    width, height = PANEL_INCHES
    figure = Figure(figsize=(width * len(runs), height), constrained_layout=True)
    panels = figure.subplots(1, len(runs), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (scheme, run) in zip(panels, runs.items(), strict=True):
        picture(axes, run)
        axes.set_title(scheme)
    save_figure(figure, path)


def save_figure(figure: Figure, path: Path, colors: int = COLORS) -> None:
    """In a few colors, which keeps the file small."""
    buffer = BytesIO()
    figure.savefig(buffer, format="png", dpi=90)
    Image.open(buffer).convert("RGB").quantize(colors, Image.Quantize.MAXCOVERAGE).save(
        path, optimize=True
    )
