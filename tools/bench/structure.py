"""Compare the power spectra and the largest groups of final snapshots, whatever their units."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import h5py
import numpy as np
from numpy.typing import NDArray

from codes import execute
from expanding_box import GADGET_MASS, Box
from report import print_table

Floats = NDArray[np.float64]

GROUPS_SHOWN = 10


class Structure(NamedTuple):
    waves: Floats  # across the box, up to half the particles' Nyquist wavenumber
    powers: Floats  # over the box's volume
    masses: Floats  # of the largest groups, in 1e10 Msun/h


def measure_structure(program: Path, snapshot: Path, box: Box, directory: Path) -> Structure:
    directory.mkdir()
    execute([str(program), "power", str(snapshot), "power.csv"], directory)
    execute([str(program), "groups", str(snapshot), "groups.hdf5"], directory)
    with h5py.File(directory / "groups.hdf5") as file:
        side = file["Header"].attrs["BoxSize"].max()
        unit = file["Units"].attrs["Unit mass in cgs (U_M)"] * box.hubble / GADGET_MASS
        masses = np.sort(file["Group/GroupMass"][:])[::-1][:GROUPS_SHOWN] * unit
    lines = (directory / "power.csv").read_text().splitlines()
    table = np.genfromtxt([line for line in lines if line[0] != "#"], delimiter=",", names=True)
    waves = table["k"] * side / (2 * np.pi)
    # A bin is centered on a whole number of waves, and the mean of its modes lies a little above.
    kept = waves.round() <= round(box.per_side) / 4
    return Structure(waves[kept], table["power"][kept] / side**3, masses)


def farthest_ratio(ours: Floats, theirs: Floats) -> tuple[int, float]:
    """The ratio that is farthest from 1, and its index."""
    index = int(np.abs(np.log(ours / theirs)).argmax())
    return index, float(ours[index] / theirs[index])


def print_ratios(pair: str, ours: Structure, theirs: Structure, box: Box) -> None:
    index, ratio = farthest_ratio(ours.powers, theirs.powers)
    k, limit = 2000 * np.pi / box.side * np.array([ours.waves[index], box.per_side / 4])
    print(f"{pair}, power up to {limit:.3g} h/Mpc: farthest ratio {ratio:.4f}, at {k:.3g} h/Mpc")
    if count := min(len(ours.masses), len(theirs.masses)):
        index, ratio = farthest_ratio(ours.masses[:count], theirs.masses[:count])
        print(f"{pair}, {count} largest groups: farthest ratio {ratio:.4f}, for group {index + 1}")


def print_masses(found: Mapping[str, Structure]) -> None:
    ranks = range(min(len(structure.masses) for structure in found.values()))
    rows = {f"group {k + 1}": {name: found[name].masses[k] / 100 for name in found} for k in ranks}
    if rows:
        print_table("1e12 Msun/h", rows)
