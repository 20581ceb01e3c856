"""Reads the output directory of a run."""

from collections.abc import Sequence
from pathlib import Path
from typing import overload

import numpy as np
import unyt

from asphodel.snapshot import Snapshot
from asphodel.units import Floats, PathLike, Quantity

# By the start or the end of a column's name.
STATISTICS_EXPONENTS = {
    "time": {"time": 1},
    "mass": {"mass": 1},
    "energy": {"mass": 1, "length": 2, "time": -2},
    "angular_momentum": {"mass": 1, "length": 2, "time": -1},
    "momentum": {"mass": 1, "length": 1, "time": -1},
}


def read_table(path: Path) -> dict[str, Floats]:
    """A CSV file's columns by name, without comments or a row that is still being written."""
    lines = [
        line for line in path.read_text("utf-8-sig").split("\n")[:-1] if not line.startswith("#")
    ]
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
        columns = {}
        for name, values in read_table(self.directory / "statistics.csv").items():
            total = name.removeprefix("removed_")
            kinds = (k for k in STATISTICS_EXPONENTS if total.startswith(k) or total.endswith(k))
            exponents = STATISTICS_EXPONENTS.get(next(kinds, ""), {})
            columns[name] = unyt.unyt_array(values, units.unit(**exponents))
        return columns

    def timings(self) -> dict[str, Floats]:
        """The columns of timings.csv, as plain numbers."""
        return read_table(self.directory / "timings.csv")
