"""Turns a checkpoint into a snapshot, which takes the solver."""

from pathlib import Path

import h5py

from asphodel.solver.program import run_program


def is_checkpoint(path: Path) -> bool:
    with h5py.File(path) as file:
        return "AsphodelCheckpointFormat" in file.attrs


def convert_checkpoint(path: Path, directory: Path) -> Path:
    """Writes the snapshot into `directory`, and returns its path."""
    snapshot = directory / "checkpoint.hdf5"
    advice = "put asphodel on the PATH, or make a snapshot of it with `asphodel convert`"
    run_program("convert", path.resolve(), snapshot, if_absent=f"{path} is a checkpoint; {advice}")
    return snapshot
