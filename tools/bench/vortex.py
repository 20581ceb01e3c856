"""The Orszag-Tang vortex in the files of three codes, and how far particles are from a grid.

All of it is in the unit box from 0 to 1, with the field in units where B^2/2 is a pressure.
"""

import math
import re
from pathlib import Path
from typing import NamedTuple

import h5py
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import map_coordinates
from scipy.spatial import cKDTree

from codes import BenchError
from phantom import read_phantom

Floats = NDArray[np.float64]

GAMMA = 5 / 3
H_IN_SPACINGS = 1.2  # Phantom's default
PARTICLES_AT_ONCE = 10_000
# Athena++'s names, and those of a snapshot.
QUANTITIES = {"rho": "Density", "press": "Pressure", "vel": "Velocities", "Bcc": "MagneticField"}


class Grid(NamedTuple):
    time: float
    cells: dict[str, Floats]  # indexed [x, y, component]


class Gas(NamedTuple):
    time: float
    box: Floats  # two sides or three
    positions: Floats  # as many columns as sides
    masses: Floats
    values: dict[str, Floats]  # indexed [particle, component]


def read_grid(path: Path) -> Grid:
    """Athena++'s VTK output of `prim`, from one mesh block that spans -0.5 to 0.5."""
    content = path.read_bytes()

    def find(pattern: str) -> re.Match[bytes]:
        if match := re.search(pattern.encode(), content):
            return match
        raise BenchError(f"{path} is not Athena++'s VTK output of a magnetized run's 'prim'")

    def numbers_after(pattern: str, count: int) -> Floats:
        start = find(pattern).end()
        if start + 4 * count > len(content):
            raise BenchError(f"{path} is cut short")
        return np.frombuffer(content, ">f4", count, start).astype(float)

    nx, ny = (int(faces) - 1 for faces in find(r"DIMENSIONS (\d+) (\d+) 1\n").groups())
    for axis, count in (("X", nx), ("Y", ny)):
        faces = numbers_after(rf"{axis}_COORDINATES \d+ float\n", count + 1)
        if not np.allclose(faces, np.linspace(-0.5, 0.5, count + 1), atol=1e-6):
            raise BenchError(f"{path} is not one even mesh block from -0.5 to 0.5")
    cells = {}
    for theirs, name in QUANTITIES.items():
        width = 3 if find(rf"(SCALARS|VECTORS) {theirs} ")[1] == b"VECTORS" else 1
        values = numbers_after(rf"S {theirs} float\n(LOOKUP_TABLE default\n)?", nx * ny * width)
        cells[name] = values.reshape(ny, nx, width).swapaxes(0, 1)
    return Grid(float(find(r"time=(\S+)")[1]), cells)


def read_dump(path: Path) -> Gas:
    frame = read_phantom(path)
    if "Bx" not in frame:
        raise BenchError(f"{path} is not a full dump with a magnetic field")

    def columns(*names: str) -> Floats:
        return np.array(frame[list(names)], float)

    header = frame.params
    low, high = (np.array([header[axis + end] for axis in "xyz"]) for end in ("min", "max"))
    density = header["massoftype"] * (header["hfact"] / columns("h")) ** 3
    values = {
        "Density": density,
        "Pressure": (GAMMA - 1) * density * columns("u"),
        "Velocities": columns("vx", "vy", "vz"),
        "MagneticField": columns("Bx", "By", "Bz"),
    }
    masses = np.full(len(frame), header["massoftype"])
    return Gas(float(header["time"]), high - low, columns("x", "y", "z") - low, masses, values)


def read_snapshot(path: Path) -> Gas:
    with h5py.File(path) as file:
        gas, header = file["PartType0"], file["Header"].attrs
        if missing := {"Masses", *QUANTITIES.values()} - set(gas):
            raise BenchError(f"{path} has no {min(missing)}")
        masses = gas["Masses"][:].astype(float)
        values = {
            name: gas[name][:].astype(float).reshape(len(masses), -1)
            for name in QUANTITIES.values()
        }
        values["MagneticField"] /= np.sqrt(gas["MagneticField"].attrs.get("Permeability", 1))
        axes = slice(header["Dimension"].item())
        box = np.broadcast_to(header["BoxSize"], 3)[axes]
        return Gas(header["Time"].item(), box, gas["Coordinates"][:, axes], masses, values)


def read_gas(path: Path) -> Gas:
    """A snapshot of Asphodel or a dump of Phantom."""
    return read_snapshot(path) if h5py.is_hdf5(path) else read_dump(path)


def write_initial_conditions(gas: Gas, path: Path) -> None:
    with h5py.File(path, "w") as file:
        file.create_group("Header").attrs["BoxSize"] = gas.box
        group = file.create_group("PartType0")
        group["ParticleIDs"] = np.arange(1, len(gas.masses) + 1, dtype=np.uint64)
        group["Coordinates"] = gas.positions
        group["Masses"] = gas.masses
        energies = gas.values["Pressure"] / ((GAMMA - 1) * gas.values["Density"])
        group["InternalEnergy"] = energies.ravel()
        for name in ("Velocities", "MagneticField"):
            group[name] = gas.values[name]


def interpolate(cells: Floats, positions: Floats) -> Floats:
    places = (positions[:, :2] * cells.shape[:2] - 0.5).T
    planes = np.moveaxis(cells, -1, 0)
    return np.column_stack([map_coordinates(p, places, order=1, mode="grid-wrap") for p in planes])


def divergence_error(gas: Gas) -> float:
    """The mean of h |div B| / |B|, with the same cubic spline whichever kernel the run had.

    It is the difference operator of Price (2012), whose Omega rho is -sum(m r dW/dr) / dimension.
    """
    dimension, field = len(gas.box), gas.values["MagneticField"]
    h = H_IN_SPACINGS * (gas.masses / gas.values["Density"].ravel()) ** (1 / dimension)
    # The second remainder is for a tiny negative coordinate, which the first rounds to the side.
    positions = gas.positions % gas.box % gas.box
    tree = cKDTree(positions, boxsize=gas.box)
    divergence = np.zeros(len(h))
    for rows in np.array_split(np.arange(len(h)), math.ceil(len(h) / PARTICLES_AT_ONCE)):
        neighbors = tree.query_ball_point(positions[rows], 2 * h[rows])
        i, j = np.repeat(rows, list(map(len, neighbors))), np.concatenate(neighbors)
        i, j = i[i != j], j[i != j]
        offsets = (positions[i] - positions[j] + gas.box / 2) % gas.box - gas.box / 2
        r = np.linalg.norm(offsets, axis=1)
        q = r / h[i]
        weights = gas.masses[j] * ((2 - q) ** 2 - 4 * np.maximum(1 - q, 0) ** 2)
        jumps = np.einsum("pk,pk->p", (field[i] - field[j])[:, :dimension], offsets) / r
        sums = [np.bincount(i, weights * terms, len(h))[rows] for terms in (jumps, r)]
        divergence[rows] = dimension * sums[0] / sums[1]
    strength = np.linalg.norm(field, axis=1)
    return float(np.sum((h * np.abs(divergence))[strength > 0] / strength[strength > 0]) / len(h))


def energies(values: dict[str, Floats], shares: Floats | float) -> dict[str, float]:
    """Means over the box, of which each particle or cell has a share."""
    return {
        "magnetic energy": float(np.sum(shares * values["MagneticField"] ** 2) / 2),
        "kinetic energy": float(np.sum(shares * values["Density"] * values["Velocities"] ** 2) / 2),
    }


def grid_energies(grid: Grid) -> dict[str, float]:
    return energies(grid.cells, 1 / grid.cells["Density"].size)


def score(gas: Gas, grid: Grid) -> dict[str, float]:
    """An L1 error is the mean over the particles of the length of the difference."""
    if not math.isclose(gas.time, grid.time, abs_tol=1e-6):
        raise BenchError(f"the particles are at t = {gas.time:g}, and the grid at {grid.time:g}")
    if not np.allclose(gas.box[:2], 1):
        raise BenchError("the box of the particles is not 1 wide along x and y")
    scores = {}
    for name, cells in grid.cells.items():
        differences = gas.values[name] - interpolate(cells, gas.positions)
        scores[f"L1 {name}"] = float(np.linalg.norm(differences, axis=1).mean())
    shares = gas.masses[:, None] / gas.values["Density"] / gas.box.prod()
    return {**scores, **energies(gas.values, shares), "h |div B| / |B|": divergence_error(gas)}
