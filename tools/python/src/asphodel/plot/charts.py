"""What the charts of the gas share. A chart is one pair of axes, with one frame for each snapshot.

Its function takes the snapshots, and yields the figure each time that it shows the next of them.
Units and limits suit all, so that they stay the same throughout a movie.
"""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from asphodel.plot.canvas import DPI, Page, given_axes, whole_figure
from asphodel.plot.captions import stamp_digits
from asphodel.plot.labels import Labels, number_text
from asphodel.snapshot import Snapshot

Frames: TypeAlias = Iterator[Figure]
# In inches.
SIZE = (4.8, 3.6)
# A logarithmic axis of so many decades also has numbers at this multiple of the powers of ten.
LEAST_DECADES, MOST_DECADES, MULTIPLE = 0.5, 2, 3


def chart_axes(ax: Any) -> Axes:
    if ax is None:
        return Page(figsize=SIZE, dpi=DPI, constrained_layout=True).add_subplot()
    return given_axes(ax)[0]


def time_stamps(snapshots: Sequence[Snapshot], labels: Labels) -> list[str]:
    """In one unit, and with enough digits to differ."""
    times = np.array([float(each.time) for each in snapshots]) * snapshots[0].time.units
    scale = labels.scale(times)
    digits = stamp_digits(scale(times))
    return [scale.stamp(labels.clock, time, digits) for time in times]


def number_logarithmic_x(axes: Axes) -> None:
    """The numbers that matplotlib puts between the powers of ten would touch."""

    def text(value: float, _: int) -> str:
        return number_text(value) if int(f"{value:.0e}"[0]) == MULTIPLE else ""

    if LEAST_DECADES < np.ptp(np.log10(axes.get_xlim())) < MOST_DECADES:
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: number_text(value)))
        axes.xaxis.set_minor_formatter(FuncFormatter(text))


def titled(axes: Axes, title: str) -> Figure:
    axes.set_title(title, fontsize="medium")
    return whole_figure(axes)
