"""Follows the tutorials to the letter, with an installed program and a real Slurm."""

import re
import sys
from pathlib import Path

import h5py
import numpy as np
from PIL import Image

from harness import REPOSITORY, Run, call
from slurm_cluster import ENVIRONMENT, start_cluster

BLOCK = re.compile(r"(?:[Ss]ave this as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def unpack(page, prefix, directory):
    """Saves the page's files. Returns its commands as one script, and their environment."""
    commands = []
    for name, language, text in BLOCK.findall((REPOSITORY / "docs" / page).read_text()):
        assert bool(name) != (language == "sh"), f"neither a file nor commands: {text}"
        if name:
            (directory / name).write_text(text)
        else:
            commands.append(text)
    # Stands in for the script that pip would install.
    script = 'asphodel-plot() { python -m asphodel "$@"; }\n' + "".join(commands)
    return script, {
        "PATH": f"{prefix / 'bin'}:{Path(sys.executable).parent}:{ENVIRONMENT['PATH']}",
        "PYTHONPATH": str(REPOSITORY / "tools/python/src"),
        "MPLCONFIGDIR": str(directory),
        "OMP_NUM_THREADS": "1",
    }


def assert_drawn(directory, *figures):
    for figure in figures:
        with Image.open(directory / f"{figure}.png") as picture:
            assert len(picture.convert("RGB").getcolors(1 << 24)) > 100


def test_the_tutorial_leads_from_an_array_through_slurm_to_figures(prefix, tmp_path):
    script, env = unpack("tutorial.md", prefix, tmp_path)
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
    assert_drawn(tmp_path, "density", "conservation", "phases")


def test_the_tutorial_leads_from_a_cloud_to_its_stars(prefix, tmp_path):
    script, env = unpack("tutorial-stars.md", prefix, tmp_path)
    printed = call("bash", "-euc", script, cwd=tmp_path, **env).stdout
    cloud = Run(tmp_path / "out")
    masses = cloud.snapshot(particle_type=5)["Masses"]
    assert printed.count("Msun, formed at") == len(masses) >= 2
    assert masses.sum() > 1
    assert np.ptp(cloud.table("statistics")["mass"]) < 1e-12
    assert_drawn(tmp_path, "core", "stars", "histories", "conservation")


def test_the_tutorial_leads_from_a_cosmological_box_to_its_halos(prefix, tmp_path):
    script, env = unpack("tutorial-cosmology.md", prefix, tmp_path)
    printed = call("bash", "-euc", script, cwd=tmp_path, **env).stdout
    with h5py.File(tmp_path / "groups.hdf5") as catalog:
        masses = catalog["Group/GroupMass"][:]
    assert f"{len(masses)} groups, of up to" in printed
    assert 1e4 < masses.max() < 1e5
    assert_drawn(tmp_path, "box")
    own, from_gadget = Run(tmp_path / "out").snapshot(1), Run(tmp_path / "from_gadget").snapshot()
    assert own["Time"] == from_gadget["Time"] == 0.1
    change = own["Velocities"] - from_gadget["Velocities"]
    assert change.std() < 0.01 * own["Velocities"].std()
