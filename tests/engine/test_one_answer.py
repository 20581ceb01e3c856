"""Snapshots and statistics are the same bits however the work is shared out."""

import numpy as np
import pytest

import all_pairs
from harness import EVERYTHING, PROCESSOR_FLAGS, assert_same_bits, run, write_ic


def blast(_directory):
    """Deep time bins, the limiter and rebalancing."""
    return {"initial_conditions": {"problem": "sedov", "resolution": 20}, "time.end": 0.04}


def clumps(directory):
    """Global steps, many sorts, and supports that differ a hundredfold."""
    path = write_ic(directory / "ic.hdf5", **all_pairs.clustered(1500, seed=1, box=1.0))
    return {"initial_conditions.file": path, "time": {"end": 4e-3, "stepping": "global"}}


def explosion(directory):
    """Outgrows its open box several times, with collisionless particles and repeated IDs."""
    rng = np.random.default_rng(2)
    positions = rng.normal(size=(1001, 3))
    stars = {"Coordinates": rng.normal(size=(300, 3)), "Velocities": rng.normal(size=(300, 3))}
    path = write_ic(
        directory / "ic.hdf5",
        positions,
        Velocities=3 * positions + rng.normal(size=positions.shape),
        ParticleIDs=np.arange(1001) // 3,
        others={2: stars},
    )
    return {"initial_conditions.file": path, "time.end": 10, "output.snapshot_interval": 4}


@pytest.fixture(scope="module", params=[blast, clumps, explosion])
def reference(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("reference")
    parameters = {**request.param(directory), **EVERYTHING}
    return parameters, run(directory, parameters)


def assert_repeats(reference, directory, settings, **launch):
    parameters, first = reference
    second = run(directory, {**parameters, **settings}, **launch)
    assert_same_bits(first, second)
    assert (first.output / "statistics.csv").read_text() == (
        second.output / "statistics.csv"
    ).read_text()


@pytest.mark.parametrize(("ranks", "threads"), [(1, 2), (2, 1), (5, 1), (8, 1)])
def test_ranks_and_threads_change_no_bit(reference, tmp_path, ranks, threads):
    assert_repeats(reference, tmp_path, {}, ranks=ranks, threads=threads)


@pytest.mark.sanitize
def test_split_messages_and_a_tight_memory_cap_change_no_bit(reference, tmp_path):
    settings = {"parallel": {"message_bytes": 1000, "memory_imbalance": 1.1}}
    assert_repeats(reference, tmp_path, settings, ranks=3, threads=2)


@pytest.mark.parametrize(
    ("name", "flag"), [("avx512", "avx512bw"), ("avx2", "avx2"), ("portable", "")]
)
def test_instruction_sets_change_no_bit(reference, tmp_path, name, flag):
    if flag not in PROCESSOR_FLAGS:
        pytest.skip(f"this processor has no {name}")
    assert_repeats(reference, tmp_path, {"parallel.instruction_set": name})
