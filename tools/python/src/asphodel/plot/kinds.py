"""Which figure `Snapshot.plot` and `Run.plot` draw for which name."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from asphodel.checks import check_count
from asphodel.fields import What
from asphodel.plot.canvas import given_axes
from asphodel.plot.disk import draw_disk
from asphodel.plot.history import draw_conservation
from asphodel.plot.images import grid, image
from asphodel.plot.movies import CHARTS, spread
from asphodel.plot.profile import draw_profile
from asphodel.plot.sinks import draw_sinks
from asphodel.plot.star_formation import draw_star_formation
from asphodel.plot.timings import draw_timings
from asphodel.run import Run
from asphodel.snapshot import Snapshot
from asphodel.units import Quantity

PROFILES: dict[str, Callable[..., Figure]] = {"profile": draw_profile, "disk": draw_disk}
HISTORIES: dict[str, Callable[..., Figure]] = {
    "sinks": draw_sinks,
    "star_formation": draw_star_formation,
    "conservation": draw_conservation,
    "timings": draw_timings,
}
PANELS = 6


def plot_snapshot(snapshot: Snapshot, what: What, **options: Any) -> Figure:
    if isinstance(what, str) and what in HISTORIES:
        raise ValueError(f"{what} is a plot of a whole run; ask Run.plot for it")
    if isinstance(what, str) and what in PROFILES:
        return PROFILES[what](snapshot, **options)
    if isinstance(what, str) and what in CHARTS:
        return next(CHARTS[what]([snapshot], **options))
    return image(snapshot, what, **options)


def plot_run(
    run: Run, what: What, *, times: Quantity = None, count: int | None = None, **options: Any
) -> Figure:
    if isinstance(what, str) and what in (*PROFILES, *CHARTS):
        raise ValueError(f"{what} is a plot of one snapshot; ask for run[-1].plot({what!r})")
    if isinstance(what, str) and what in HISTORIES:
        if times is not None or count is not None:
            raise ValueError(f"{what} shows all times, and takes neither times nor count")
        return HISTORIES[what](run, **options)
    if times is not None and count is not None:
        raise ValueError("give either times or count")
    if times is not None:
        moments = np.atleast_1d(run[0].units.strip(times, "times", **run[0].units.clock))
        return grid([run.at(time) for time in moments], what, **options)
    if count is None:
        count = PANELS if options.get("ax") is None else len(given_axes(options["ax"]))
    check_count("count", count)
    return grid([run[index] for index in spread(len(run), count)], what, **options)
