"""A dye and metals that diffuse in a blast, between a wall and an outflow face."""

import h5py
import numpy as np

from case import Case, assert_steps_differ
from harness import lattice, write_ic


def dyed_blast(directory):
    positions = lattice(10)
    hot = np.linalg.norm(positions - 0.25, axis=1) < 0.15
    energy = np.where(hot, 100, 0.01)
    path = write_ic(directory / "ic.hdf5", positions, box=1.0, InternalEnergy=energy, Dye=hot)
    with h5py.File(path, "a") as file:
        file["PartType0/Metallicity"] = np.random.default_rng(3).uniform(0, 0.02, (1000, 6))


def check(result):
    assert_steps_differ(result)
    dye = result.snapshot()["Dye"]
    assert dye.min() >= 0
    assert dye.max() < 0.99
    statistics = result.table("statistics")
    assert statistics["removed_Dye_mass"][-1] > 0
    for name in ("Dye_mass", "Metallicity_5_mass"):
        total = statistics[name] + statistics[f"removed_{name}"]
        assert np.allclose(total, total[0], rtol=1e-7, atol=0)


CASES = {
    "dyed_blast": Case(
        {
            "box.boundaries": ["free_slip", "outflow", "periodic"],
            "scalars": {"diffusivity": 1e-3, "turbulent_diffusion": 0.1},
            "time.end": 0.12,
        },
        dyed_blast,
        check,
        quick=True,
        sanitize=["three_ranks"],
    ),
}
