"""The scores of tools/bench/orszag_tang.py, for flows whose errors are known."""

import re
import subprocess
import sys

import h5py
import numpy as np
import pytest

from harness import REPOSITORY, TIMEOUT_SECONDS

CELLS = (96, 64)
LATTICE = (24, 24, 6)
DENSITY, PERMEABILITY, RIPPLE = 2.0, 4.0, 0.05


def flow(x, y):
    """The vortex at its start, and a pressure that tells the axes and their origins apart."""
    sin_x, sin_y, zero = np.sin(2 * np.pi * x), np.sin(2 * np.pi * y), np.zeros_like(x)
    velocity = np.column_stack([-sin_y, sin_x, zero])
    field = np.column_stack([-sin_y, np.sin(4 * np.pi * x), zero + 3])
    return zero + DENSITY, 4 + sin_x + 2 * sin_y, velocity, field


def centers(counts):
    """With x running fastest."""
    return (np.indices(counts[::-1]).reshape(len(counts), -1)[::-1].T + 0.5) / counts


def write_grid(path):
    nx, ny = CELLS
    density, pressure, velocity, field = flow(*centers(CELLS).T)
    start = "# vtk DataFile Version 2.0\n# Athena++ data at time=5.000000e-01  cycle=1\nBINARY\n"
    blocks = {
        f"{start}DATASET RECTILINEAR_GRID\nDIMENSIONS {nx + 1} {ny + 1} 1": [],
        f"X_COORDINATES {nx + 1} float": np.linspace(-0.5, 0.5, nx + 1),
        f"Y_COORDINATES {ny + 1} float": np.linspace(-0.5, 0.5, ny + 1),
        f"CELL_DATA {nx * ny}\nSCALARS rho float\nLOOKUP_TABLE default": density,
        "SCALARS press float\nLOOKUP_TABLE default": pressure,
        "VECTORS vel float": velocity,
        "VECTORS Bcc float": field,
    }
    parts = [
        f"{text}\n".encode() + np.array(data, ">f4").tobytes() for text, data in blocks.items()
    ]
    path.write_bytes(b"\n".join(parts))


def write_snapshot(path, time=0.5, is_exact=True):
    box = np.array(LATTICE) / LATTICE[0]
    positions = centers(LATTICE) * box
    density, pressure, velocity, field = flow(*positions.T[:2])
    if not is_exact:
        pressure += 0.25
        velocity += [0.3, 0, 0.4]
        field[:, 0] += RIPPLE * np.sin(2 * np.pi * positions[:, 0])
    with h5py.File(path, "w") as file:
        file.create_group("Header").attrs.update(Time=[time], BoxSize=box, Dimension=[3])
        gas = file.create_group("PartType0")
        gas.update(Coordinates=positions, Masses=density * box.prod() / len(positions))
        gas.update(Density=density, Pressure=pressure, Velocities=velocity)
        gas["MagneticField"] = field * np.sqrt(PERMEABILITY)
        gas["MagneticField"].attrs["Permeability"] = [PERMEABILITY]


def score(directory, *snapshots):
    write_grid(directory / "grid.vtk")
    script = REPOSITORY / "tools" / "bench" / "orszag_tang.py"
    return subprocess.run(
        [sys.executable, script, "grid.vtk", "--score", *snapshots],
        cwd=directory,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )


def test_the_scores_are_the_errors_that_were_put_in(tmp_path):
    write_snapshot(tmp_path / "exact.hdf5")
    write_snapshot(tmp_path / "wrong.hdf5", is_exact=False)
    result = score(tmp_path, "exact.hdf5", "wrong.hdf5")
    assert result.returncode == 0, result.stderr
    rows = (re.split(r"  +", line) for line in result.stdout.splitlines()[1:])
    table = {name: list(map(float, numbers)) for name, *numbers in rows}
    # Linear interpolation between the cells is off by up to 0.002.
    assert table["L1 Density"] == pytest.approx([0, 0], abs=1e-12)
    assert table["L1 Pressure"] == pytest.approx([0, 0.25], abs=0.002)
    assert table["L1 Velocities"] == pytest.approx([0, 0.5], abs=0.002)
    assert table["L1 MagneticField"] == pytest.approx([0, RIPPLE * 2 / np.pi], abs=0.002)
    assert table["magnetic energy"] == pytest.approx([5, 5 + RIPPLE**2 / 4, 5], abs=0.001)
    assert table["kinetic energy"] == pytest.approx([1, 1.25, 1], abs=0.001)
    # The mean of |div B| is 4 RIPPLE, and |B|^2 is near its mean of 10.
    expected = 1.2 / LATTICE[0] * 4 * RIPPLE / np.sqrt(10)
    assert table["h |div B| / |B|"] == pytest.approx([0, expected], rel=0.03, abs=1e-12)


def test_a_snapshot_of_another_time_gets_no_score(tmp_path):
    write_snapshot(tmp_path / "early.hdf5", time=0.4)
    result = score(tmp_path, "early.hdf5")
    assert result.returncode != 0
    assert "the particles are at t = 0.4, and the grid at 0.5" in result.stderr
    assert not result.stdout
