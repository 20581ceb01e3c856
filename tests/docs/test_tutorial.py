"""Follows docs/tutorial.md to the letter, with an installed program and a real Slurm."""

import re
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from harness import REPOSITORY, Run
from slurm_cluster import ENVIRONMENT, start_cluster

BLOCK = re.compile(r"(?:[Ss]ave this as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def test_the_tutorial_leads_from_an_array_through_slurm_to_figures(prefix, tmp_path):
    commands = []
    for name, language, text in BLOCK.findall((REPOSITORY / "docs/tutorial.md").read_text()):
        assert bool(name) != (language == "sh"), f"neither a file nor commands: {text}"
        if name:
            (tmp_path / name).write_text(text)
        else:
            commands.append(text)
    # Stands in for the script that pip would install.
    script = 'asphodel-plot() { python -m asphodel "$@"; }\n' + "".join(commands)
    env = {
        "PATH": f"{prefix / 'bin'}:{Path(sys.executable).parent}:{ENVIRONMENT['PATH']}",
        "PYTHONPATH": str(REPOSITORY / "tools/python/src"),
        "MPLCONFIGDIR": str(tmp_path),
        "OMP_NUM_THREADS": "1",
    }
    (tmp_path / "cluster").mkdir()
    with start_cluster(tmp_path / "cluster") as cluster:
        cluster.command("bash", "-euc", script, cwd=tmp_path, env=env)

    collision = Run(tmp_path / "out")
    assert collision.status == "finished"
    assert np.allclose(collision.snapshot(0)["Temperature"], 50)
    statistics = collision.table("statistics")
    heat = statistics["thermal_energy"][-1] - statistics["thermal_energy"][0]
    assert heat > 0.2 * statistics["kinetic_energy"][0]
    assert np.ptp(statistics["total_energy"]) < 0.02 * heat
    for figure in ("density", "conservation", "phases"):
        with Image.open(tmp_path / f"{figure}.png") as picture:
            assert len(picture.convert("RGB").getcolors(1 << 24)) > 100
