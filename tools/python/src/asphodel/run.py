"""Reads the output directory of a run."""

from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import numpy as np
import unyt

from asphodel.snapshot import Snapshot
from asphodel.units import ANGULAR_MOMENTUM, SPEED, Floats, PathLike, Quantity, Units

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# By the start or the end of a column's name.
STATISTICS_EXPONENTS = {
    "time": {"time": 1},
    "mass": {"mass": 1},
    "energy": {"mass": 1, "length": 2, "time": -2},
    "angular_momentum": ANGULAR_MOMENTUM,
    "momentum_drift": {},
    "momentum": {"mass": 1, "length": 1, "time": -1},
    "largest_density": {"mass": 1, "length": -3},
}
# The prefixes of the columns that count what a total has lost (1) or has been given (-1). With
# these factors, they add up with the total to what is conserved.
ACCOUNTS = {
    "removed": 1,
    "accreted": 1,
    "radiated": 1,
    "redshifted": 1,
    "driven": -1,
    "injected": -1,
}
SINK_EXPONENTS = {
    "time": {"time": 1},
    "mass": {"mass": 1},
    **{name: {"length": 1} for name in ("x", "y", "z", "accretion_radius")},
    **{f"v{axis}": SPEED for axis in "xyz"},
    **{f"spin_{axis}": ANGULAR_MOMENTUM for axis in "xyz"},
    "accretion_rate": {"mass": 1, "time": -1},
}


def statistic_unit(name: str, units: Units) -> Any:
    """That of a column of statistics.csv."""
    if name == "time":
        return units.unit(**units.clock)
    prefix, _, rest = name.partition("_")
    total = rest if prefix in ACCOUNTS else name
    kinds = (k for k in STATISTICS_EXPONENTS if total.startswith(k) or total.endswith(k))
    return units.unit(**STATISTICS_EXPONENTS.get(next(kinds, ""), {}))


def whole_lines(path: Path) -> list[str]:
    """Without comments or a row that is still being written."""
    lines = path.read_text("utf-8-sig").split("\n")[:-1]
    return [line for line in lines if not line.startswith("#")]


def read_table(path: Path) -> dict[str, Floats]:
    """A CSV file's columns by name."""
    lines = whole_lines(path)
    if len(lines) < 2:
        raise ValueError(f"{path} has no rows yet")
    columns = np.loadtxt(lines[1:], delimiter=",", ndmin=2).T
    return dict(zip(lines[0].strip().split(","), columns, strict=True))


class Run(Sequence[Snapshot]):
    """The snapshots in an output directory, in order: `run[-1]` is the newest."""

    def __init__(self, directory: PathLike) -> None:
        self.directory = Path(directory)
        paths = self.directory.glob("snapshot_*.hdf5")
        numbers = {path: path.stem.removeprefix("snapshot_") for path in paths}
        numbered = [(int(number), path) for path, number in numbers.items() if number.isdecimal()]
        # Other codes number theirs with three digits.
        ours = [(number, path) for number, path in numbered if path.stem == f"snapshot_{number:04}"]
        self.paths = [path for _, path in sorted(ours or numbered)]
        if not self.paths:
            raise FileNotFoundError(f"{self.directory} is not a directory with snapshots in it")

    def __len__(self) -> int:
        return len(self.paths)

    @overload
    def __getitem__(self, index: int) -> Snapshot: ...
    @overload
    def __getitem__(self, index: slice) -> list[Snapshot]: ...
    def __getitem__(self, index: int | slice) -> Snapshot | list[Snapshot]:
        if isinstance(index, slice):
            return [Snapshot(path) for path in self.paths[index]]
        return Snapshot(self.paths[index])

    def statistics(self) -> dict[str, Quantity]:
        """The columns of statistics.csv, with units."""
        units = self[0].units
        return {
            name: unyt.unyt_array(values, statistic_unit(name, units))
            for name, values in read_table(self.directory / "statistics.csv").items()
        }

    def sinks(self) -> dict[int, dict[str, Quantity]]:
        """By ID, each sink's columns of sinks.csv, with units. Empty if the run had no sink."""
        path = self.directory / "sinks.csv"
        lines = whole_lines(path) if path.exists() else []
        if len(lines) < 2:
            return {}
        names = lines[0].strip().split(",")
        # A double cannot hold every ID.
        types = [(name, np.uint64 if name == "id" else np.float64) for name in names]
        rows = np.loadtxt(lines[1:], np.dtype(types), delimiter=",", ndmin=1)
        rows = rows[np.argsort(rows["id"], kind="stable")]
        ids, starts = np.unique(rows["id"], return_index=True)
        system = self[0].units
        units = {
            name: system.unit(**SINK_EXPONENTS.get(name, {})) for name in names if name != "id"
        }
        return {
            int(sink): {name: unyt.unyt_array(own[name], unit) for name, unit in units.items()}
            for sink, own in zip(ids, np.split(rows, starts[1:]), strict=True)
        }

    def timings(self) -> dict[str, Floats]:
        """The columns of timings.csv, as plain numbers."""
        return read_table(self.directory / "timings.csv")

    def at(self, time: Quantity) -> Snapshot:
        """The snapshot that is nearest to a time such as "20 kyr", or to a scale factor."""
        units = self[0].units
        wanted = units.strip(time, "time", **units.clock)
        if wanted.ndim or not np.isfinite(wanted):
            raise ValueError(f"time is {time}; expected one finite time")
        first, last = float(self[0].time), float(self[-1].time)
        slack = (last - first) / len(self)
        if not first - slack <= wanted <= last + slack:
            raise ValueError(
                f"the time {time} lies outside the run, which ends at {last:g} in its units"
            )
        after = bisect_left(self, float(wanted), key=lambda snapshot: float(snapshot.time))
        return min(self[max(after - 1, 0) : after + 1], key=lambda s: abs(float(s.time) - wanted))

    def plot(self, what: Any = "column_density", **options: Any) -> "Figure":
        """Draws "sinks", "star_formation", "conservation" or "timings", or a grid of images.

        `times` lists the times of those, or `count` spreads them over the run. See `plot.grid`.
        """
        # Imported here so that reading does not wait for matplotlib.
        from asphodel.plot.kinds import plot_run

        return plot_run(self, what, **options)

    def movie(self, path: PathLike, what: Any = "column_density", **options: Any) -> Path:
        """Writes a .gif or an .mp4 of all snapshots. See `asphodel.plot.movie`."""
        from asphodel.plot.movies import movie

        return movie(self, path, what, **options)
