"""Hashed cells and Verlet lists give the bits that the tree gives."""

import re

import numpy as np
import pytest

import all_pairs
from harness import assert_same_bits, lattice, run, write_ic

LINKED = {"neighbor_search.type": "linked_list"}
SUPPORT = 0.16


def stirred(directory, speed, box=1.0):
    """A fixed h, and gas so cold that each particle keeps its velocity."""
    rng = np.random.default_rng(1)
    directions = rng.normal(size=(12**3, 3))
    velocities = speed * directions / np.linalg.norm(directions, axis=1)[:, None]
    path = write_ic(
        directory / "ic.hdf5", lattice(12), box=box, Velocities=velocities, InternalEnergy=1e-9
    )
    return {
        "initial_conditions.file": path,
        "kernel.h": SUPPORT / 2,
        "hydro": {"alpha": 0, "beta": 0},
        "time": {"end": 15, "fixed_step": 1},
    }


def rebuilds(result):
    return int(re.search(r"rebuilt (\d+) times", result.stdout)[1])


@pytest.mark.quick
@pytest.mark.sanitize
@pytest.mark.parametrize(("ranks", "box"), [(1, 1.0), (3, 0.0)])
def test_a_fixed_h_gives_the_trees_bits(tmp_path, ranks, box):
    parameters = stirred(tmp_path, 0.03 * SUPPORT, box)
    linked = run(tmp_path / "linked", {**parameters, **LINKED}, ranks=ranks, threads=2)
    assert rebuilds(linked) > 0
    assert_same_bits(run(tmp_path / "tree", parameters), linked)


@pytest.mark.parametrize(
    ("settings", "steps_per_list"),
    [
        ({}, 4),  # the first step beyond 0.1 H
        ({"verlet_skin": 1.4 * SUPPORT}, 7),
        ({"rebuild_displacement": 0.05 * SUPPORT}, 2),
        ({"rebuild_displacement": SUPPORT, "cell_size": 0.1 * SUPPORT}, 4),  # both would lose pairs
    ],
)
def test_lists_last_until_a_particle_has_moved_half_the_skin(tmp_path, settings, steps_per_list):
    parameters = stirred(tmp_path, 0.03 * SUPPORT)
    result = run(tmp_path / "linked", {**parameters, **LINKED, "neighbor_search": settings})
    assert_same_bits(run(tmp_path / "tree", parameters), result)
    assert rebuilds(result) == pytest.approx(15 / steps_per_list, abs=1)


def test_very_unequal_supports_and_individual_steps_give_the_trees_bits(tmp_path):
    path = write_ic(tmp_path / "ic.hdf5", **all_pairs.clustered(20000, seed=1, box=1.0))
    parameters = {"initial_conditions.file": path, "time.end": 3e-5}
    linked = run(tmp_path / "linked", {**parameters, **LINKED})
    assert rebuilds(linked) > 0
    assert_same_bits(run(tmp_path / "tree", parameters), linked)
