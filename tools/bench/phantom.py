"""Phantom's input files and dumps."""

import re
import shutil
from pathlib import Path
from typing import Any


def prepare_phantom(source: Path, name: str, work: Path, end: float, interval: float) -> list[str]:
    """Copy what `phantomsetup NAME` left in `source`; return the command that runs it in `work`."""
    settings = (source / f"{name}.in").read_text()
    for key, value in {"tmax": end, "dtmax": interval, "nfulldump": 1}.items():
        settings = re.sub(rf"(?m)^(\s*{key} =)\s*\S+", rf"\1 {value}", settings)
    (work / f"{name}.in").write_text(settings)
    # A run deletes this dump.
    shutil.copy(source / f"{name}_00000.tmp", work)
    return [str(source / "phantom"), f"{name}.in"]


def read_phantom(path: Path) -> Any:
    """A sarracen frame, or one of the gas and one of the sinks if there are any."""
    import sarracen  # which takes seconds

    return sarracen.read_phantom(str(path))
