"""Reads matter power spectra and catalogs of groups."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import h5py
import numpy as np
import unyt
from numpy.typing import NDArray

from asphodel.run import read_table
from asphodel.snapshot import EXPONENTS, Snapshot, scalar
from asphodel.solver.program import run_program
from asphodel.units import ATTRIBUTES, PathLike, Quantity, Units

CATALOG_FORMAT = 1


@dataclass(frozen=True)
class PowerSpectrum:
    """`power` includes the `shot_noise`. Lengths are comoving in a cosmological run."""

    time: float
    wavenumber: Quantity
    power: Quantity
    modes: NDArray[np.int64]
    shot_noise: Quantity


@dataclass(frozen=True)
class Groups:
    """`groups["GroupMass"]` is a dataset of the catalog, with the most massive group first."""

    time: float
    linking_length: Quantity
    datasets: dict[str, Quantity]
    ids: NDArray[np.uint64]

    def __len__(self) -> int:
        return len(self.datasets["GroupLen"])

    def __getitem__(self, name: str) -> Quantity:
        if name not in self.datasets:
            raise KeyError(f"the catalog has no {name}; it has {', '.join(self.datasets)}")
        return self.datasets[name]

    def members(self, group: int, particle_type: int | None = None) -> NDArray[np.uint64]:
        """The IDs of a group's particles, or of those of one type."""
        edges = self["GroupOffset"][group] + np.cumsum([0, *self["GroupLenType"][group]])
        first, end = edges[[0, -1] if particle_type is None else [particle_type, particle_type + 1]]
        return self.ids[first:end]


def spectrum_in(path: Path) -> PowerSpectrum:
    lines = path.read_text("utf-8-sig", errors="replace").splitlines()
    pairs = (line.strip('#",; ').partition(": ") for line in lines if line.startswith("#"))
    stated = {name: value for name, _, value in pairs}
    if not {"time", "mesh"} <= stated.keys():
        raise ValueError(f"{path} is no power spectrum; `asphodel power` makes one of a snapshot")
    table = read_table(path)
    length = Units(float(stated.get("length_unit_in_cm", 1))).unit(length=1)
    return PowerSpectrum(
        float(stated["time"]),
        unyt.unyt_array(table["k"], length**-1),
        unyt.unyt_array(table["power"], length**3),
        table["modes"].astype(np.int64),
        unyt.unyt_quantity(table["shot_noise"][0], length**3),
    )


def groups_in(path: Path) -> Groups:
    with h5py.File(path) as file:
        version = file["Asphodel"].attrs.get("CatalogFormatVersion") if "Asphodel" in file else None
        if version is None:
            raise ValueError(f"{path} is no catalog; `asphodel groups` makes one of a snapshot")
        if version > CATALOG_FORMAT:
            raise ValueError(f"{path} is a catalog of format {version}; upgrade this package")
        units = Units(**{key: scalar(file["Units"].attrs[n]) for key, n in ATTRIBUTES.items()})
        datasets = {}
        for name, data in file["Group"].items():
            powers = {k: int(scalar(data.attrs[f"{n} exponent"])) for k, n in EXPONENTS.items()}
            is_real = data.dtype.kind == "f"
            datasets[name] = unyt.unyt_array(data[:], units.unit(**powers)) if is_real else data[:]
        header = file["Header"].attrs
        length = unyt.unyt_quantity(header["LinkingLength"], units.unit(length=1))
        return Groups(float(header["Time"]), length, datasets, file["IDs/ID"][:])


Result = TypeVar("Result", PowerSpectrum, Groups)


def read_or_make(
    source: PathLike | Snapshot, read: Callable[[Path], Result], command: str, name: str
) -> Result:
    """`name` is that of the file beside a snapshot, with {} for the number."""
    if not isinstance(source, Snapshot):
        return read(Path(source))
    beside = source.path.with_name(name.format(source.path.stem.removeprefix("snapshot_")))
    if beside.is_file() and (found := read(beside)).time == float(source.time):
        return found
    advice = f"put asphodel on the PATH, or make it with `asphodel {command}`"
    with tempfile.TemporaryDirectory(prefix="asphodel") as scratch:
        made = Path(scratch, beside.name)
        run_program(command, source.path.resolve(), made, if_absent=f"no {beside}; {advice}")
        return read(made)


def read_power_spectrum(source: PathLike | Snapshot) -> PowerSpectrum:
    """That in a file, or that of a snapshot: from the file beside it, or else measured now."""
    return read_or_make(source, spectrum_in, "power", "power_spectrum_{}.csv")


def read_groups(source: PathLike | Snapshot) -> Groups:
    """Those in a catalog, or those of a snapshot: from the file beside it, or else found now."""
    return read_or_make(source, groups_in, "groups", "groups_{}.hdf5")
