"""Runs a subcommand of the solver."""

import os
import shutil
import subprocess
import sysconfig

from asphodel.solver.ranks import is_one_of_several


def run_program(*arguments: object, if_absent: str) -> None:
    """Raises a ValueError with the program's complaint, or with `if_absent` if there is none."""
    # pip puts the program there, whether or not that is on the PATH.
    program = shutil.which("asphodel") or shutil.which(
        "asphodel", path=sysconfig.get_path("scripts")
    )
    if program is None:
        raise ValueError(if_absent)
    command = [program, *map(str, arguments)]
    # Under a launcher, the program must not take itself for this rank.
    of_launcher = ("OMPI_", "PMIX_", "PMI_", "SLURM_") if is_one_of_several() else ()
    alone = {name: value for name, value in os.environ.items() if not name.startswith(of_launcher)}
    result = subprocess.run(command, env=alone, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise ValueError(result.stderr.strip().removeprefix("asphodel: "))
