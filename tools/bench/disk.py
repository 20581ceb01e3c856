#!/usr/bin/env python3
"""Time Phantom's default disk beside Asphodel's from the same particles, and compare the two.

DIRECTORY holds the program `phantom`, and the disc.in and disc_00000.tmp of its setup.
Needs sarracen. Threads come from OMP_NUM_THREADS.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

from phantom import prepare_phantom, read_phantom

Floats = NDArray[np.float64]

EDGES = np.array([1, 2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 150])
# Those of Phantom's setup.
PHYSICS = {
    "gravity": {"constant": 1},
    "sinks": {"accretion_radius": 1},
    "eos": {"type": "locally_isothermal", "aspect_ratio": 0.05, "reference_radius": 10, "q": 0.25},
    "hydro": {"disk_alpha": 0.005},
}


def seconds_of(command: list[str], directory: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=directory, capture_output=True, check=True)
    return time.perf_counter() - start


def read_dump(path: Path) -> dict[str, Floats]:
    """The gas that is left, and then the star."""
    gas, star = read_phantom(path)
    left = gas[gas["h"] > 0]
    return {
        "Coordinates": np.vstack([part[["x", "y", "z"]] for part in (left, star)]),
        "Velocities": np.vstack([part[["vx", "vy", "vz"]] for part in (left, star)]),
        "Masses": np.append(np.full(len(left), gas.params["massoftype"]), star["m"]),
    }


def run_phantom(source: Path, work: Path, end: float, interval: float) -> float:
    return seconds_of(prepare_phantom(source, "disc", work, end, interval), work)


def run_asphodel(program: Path, work: Path, end: float, interval: float) -> float:
    first = read_dump(work / "disc_00000")
    with h5py.File(work / "disk.hdf5", "w") as file:
        file.create_group("Header")
        for group, rows in (("PartType0", slice(-1)), ("PartType5", slice(-1, None))):
            for name, values in first.items():
                file[f"{group}/{name}"] = values[rows]
    run = {"initial_conditions": {"file": "disk.hdf5"}, "time": {"end": end}}
    outputs = {"output": {"snapshot_interval": interval}}
    (work / "disk.yml").write_text(json.dumps({**run, **PHYSICS, **outputs}))
    return seconds_of([str(program), "run", "disk.yml"], work)


def ring_counts(gas: Floats, star: Floats) -> Floats:
    return np.histogram(np.hypot(*(gas - star)[:, :2].T), EDGES)[0].astype(float)


def compare(work: Path) -> None:
    dumps = sorted(work.glob("disc_0????"))
    first, last = (read_dump(dumps[k])["Coordinates"] for k in (0, -1))
    start, theirs = (ring_counts(positions[:-1], positions[-1]) for positions in (first, last))
    with h5py.File(max(work.glob("out/snapshot_*.hdf5"))) as file:
        ours = ring_counts(file["PartType0/Coordinates"][:], file["PartType5/Coordinates"][:])
    print("ring       particles at the start, in Phantom, in Asphodel, and the last two's ratio")
    for k, counts in enumerate(zip(start, theirs, ours, strict=True)):
        row = "".join(f"{count:8.0f}" for count in counts)
        print(f"{EDGES[k]:3} to {EDGES[k + 1]:3}{row}{counts[2] / counts[1]:8.3f}")
    print(f"mean difference, by mass: {np.abs(ours - theirs).sum() / theirs.sum():.2%}")
    turn = np.genfromtxt(work / "out/statistics.csv", delimiter=",", names=True)[
        "angular_momentum_z"
    ]
    print(f"largest change of angular momentum: {np.abs(turn / turn[0] - 1).max():.1e}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--asphodel", type=Path, default=Path("build/asphodel"))
    parser.add_argument("--end", type=float, default=48)
    parser.add_argument("--interval", type=float, default=48, help="between snapshots")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    times = []
    for repeat in range(arguments.repeats):
        with tempfile.TemporaryDirectory() as scratch:
            span = Path(scratch), arguments.end, arguments.interval
            theirs = run_phantom(arguments.directory.resolve(), *span)
            times.append((theirs, run_asphodel(arguments.asphodel.resolve(), *span)))
            print("Phantom {:.1f} s, Asphodel {:.2f} s".format(*times[-1]), flush=True)
            if repeat == 0:
                compare(Path(scratch))
    medians = np.median(times, axis=0)
    print(f"Asphodel finishes {medians[0] / medians[1]:.1f} times sooner")


if __name__ == "__main__":
    main()
