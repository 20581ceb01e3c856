"""What the engine offers to modules and none of the program's own uses, through probe/."""

import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

from extended import build_with_modules
from harness import EVERYTHING, lattice, run, write_ic
from layouts import LAYOUTS, MANY_RANKS
from restarting import assert_same_run

COUNT = 8**3


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    directory = tmp_path_factory.mktemp("probe")
    shutil.copytree(Path(__file__).with_name("probe"), directory / "physics/probe")
    return build_with_modules(directory, ["probe"])


def hot_spot(directory, boundaries, **settings):
    """Gas with an arrow on each particle, whose steps differ."""
    random = np.random.default_rng(5)
    positions = lattice(8) + random.uniform(-0.02, 0.02, (COUNT, 3))
    energy = np.where(np.linalg.norm(positions - 0.3, axis=1) < 0.2, 5.0, 0.05)
    path = write_ic(directory / "ic.hdf5", positions, box=1.0, InternalEnergy=energy)
    with h5py.File(path, "a") as file:
        file["PartType0/Arrow"] = random.normal(size=(COUNT, 3))
    outputs = {"output.snapshot_interval": 0.1, "output.statistics_interval": 0.01}
    start = {"initial_conditions.file": path, "box.boundaries": boundaries, "time.end": 0.2}
    return EVERYTHING | outputs | start | {"probe.split_after": 0.03} | settings


def test_a_vector_field_is_mirrored_in_a_wall(program, tmp_path):
    settings = hot_spot(tmp_path, ["open", "free_slip_low", "open"]) | {"time.end": 1e-3}
    gas = run(tmp_path, settings, binary=program, ranks=2).snapshot(0)
    mirror = np.array([1, -1, 1])
    sources = np.concatenate([gas["Coordinates"], gas["Coordinates"] * mirror])
    arrows = np.concatenate([gas["Arrow"], gas["Arrow"] * mirror])
    distances = np.linalg.norm(gas["Coordinates"][:, None] - sources, axis=2)
    weights = np.maximum(1 - distances / gas["SmoothingLength"][:, None], 0)
    assert weights[:, COUNT:].max() > 0.3
    assert np.allclose(gas["ArrowSum"], weights @ arrows, atol=1e-4)


def test_new_particles_get_new_ids_and_keep_the_totals(program, tmp_path):
    result = run(tmp_path, hot_spot(tmp_path, "periodic"), binary=program)
    gas, stars = result.snapshot(), result.snapshot(particle_type=4)
    ids, parents = (np.concatenate([gas[name], stars[name]]) for name in ("ParticleIDs", "Parent"))
    assert sorted(ids) == list(range(1, COUNT + COUNT // 5 + 1))
    assert sorted(parents[ids > COUNT]) == list(range(5, COUNT, 5))
    assert sorted(stars["Parent"]) == list(range(20, COUNT, 20))
    statistics = result.table("statistics")
    assert (statistics["mass"] == 1).all()
    assert np.abs(statistics["momentum_x"]).max() < 1e-3


@pytest.mark.sanitize
def test_particles_that_come_and_go_have_one_answer(program, tmp_path):
    gravity = {"gravity": {"self": True, "softening": 0.05, "constant": 0.1}}
    settings = hot_spot(tmp_path, "outflow", **gravity)
    expected = run(tmp_path / "one", settings, binary=program)
    last = expected.table("statistics")[-1]
    assert last["removed_mass"] > 0.05
    assert last["mass"] + last["removed_mass"] == 1
    assert expected.snapshot()["ParticleIDs"].max() > COUNT + 50
    for name, layout in (LAYOUTS | MANY_RANKS).items():
        assert_same_run(layout.run(tmp_path / name, settings, program), expected)
