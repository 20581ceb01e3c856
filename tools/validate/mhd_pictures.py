"""The panels of the problems with a magnetic field."""

import numpy as np
from matplotlib.axes import Axes
from pictures import MOST_DOTS, Picture

from asphodel import Run
from asphodel.run import read_table
from asphodel.units import Floats

# Of the vortex: the y of its exact_solution.csv.
CUT = 0.3125


def compare(axes: Axes, dots: tuple[Floats, Floats], line: tuple[Floats, Floats]) -> None:
    shown = np.random.default_rng(0).permutation(len(dots[0]))[:MOST_DOTS]
    axes.plot(dots[0][shown], dots[1][shown], ".", ms=1.5, c="0.4")
    axes.plot(*line, c="C3", lw=1.2)


def wave_phase(axes: Axes, run: Run) -> None:
    """The Alfven wave's field along one direction across its mean, after a whole period."""
    along = np.array([1.0, 2.0, 2.0]) * (np.arange(3) < run[-1].dimension)
    along /= np.linalg.norm(along)
    across = np.cross([0.0, 0.0, 1.0], along) / np.hypot(*along[:2])
    phases, exact = np.asarray(run[-1]["Coordinates"]) @ along % 1, np.linspace(0, 1, 200)
    fields = np.asarray(run[-1]["MagneticField"]) @ across
    compare(axes, (phases, fields), (exact, 0.1 * np.sin(2 * np.pi * exact)))
    axes.set(xlabel="phase", ylabel="transverse field")


def transverse_field(within: tuple[float, float]) -> Picture:
    def draw(axes: Axes, run: Run) -> None:
        exact = read_table(run.directory / "exact_solution.csv")
        x, field = (np.asarray(run[-1][name]) for name in ("Coordinates", "MagneticField"))
        dots, line = ((within[0] < at) & (at < within[1]) for at in (x[:, 0], exact["x"]))
        compare(axes, (x[dots, 0], field[dots, 1]), (exact["x"][line], exact["field_y"][line]))
        axes.set(xlabel="x", ylabel="field along y")

    return draw


def vortex_cut(axes: Axes, run: Run) -> None:
    """The pressure in a strip that is one particle wide."""
    exact = read_table(run.directory / "exact_solution.csv")
    x, y, _ = np.asarray(run[-1]["Coordinates"]).T
    near = np.abs(y - CUT) < 0.5 / np.sqrt(len(x))
    pressures = np.asarray(run[-1]["Pressure"])
    compare(axes, (x[near], pressures[near]), (exact["x"], exact["pressure"]))
    axes.set(xlabel="x", ylabel="pressure")
