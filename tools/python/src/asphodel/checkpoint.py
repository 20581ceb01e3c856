"""Turns a checkpoint into a snapshot, which takes the solver."""

import shutil
import subprocess
from pathlib import Path

import h5py


def is_checkpoint(path: Path) -> bool:
    with h5py.File(path) as file:
        return "AsphodelCheckpointFormat" in file.attrs


def convert_checkpoint(path: Path, directory: Path) -> Path:
    """Writes the snapshot into `directory`, and returns its path."""
    program, snapshot = shutil.which("asphodel"), directory / "checkpoint.hdf5"
    if program is None:
        raise ValueError(
            f"{path} is a checkpoint; put asphodel on the PATH, or make a snapshot of it with "
            "`asphodel convert`"
        )
    command = [program, "convert", str(path.resolve()), str(snapshot)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise ValueError(result.stderr.strip().removeprefix("asphodel: "))
    return snapshot
