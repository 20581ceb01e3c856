"""Time bins, the limiter, sorts, rebalancing and the growth of an open box."""

import numpy as np

import all_pairs
from case import Case, assert_box_grew, assert_sorted_on_the_way, assert_steps_differ, problem
from harness import lattice, write_ic
from restarting import saved_state


def clumps(directory):
    """Supports that differ a hundredfold."""
    write_ic(directory / "ic.hdf5", **all_pairs.clustered(1500, seed=1, box=1.0))


def explosion(directory):
    """With collisionless particles and repeated IDs."""
    rng = np.random.default_rng(2)
    positions = rng.normal(size=(1001, 3))
    stars = {"Coordinates": rng.normal(size=(300, 3)), "Velocities": rng.normal(size=(300, 3))}
    write_ic(
        directory / "ic.hdf5",
        positions,
        Velocities=3 * positions + rng.normal(size=positions.shape),
        ParticleIDs=np.arange(1001) // 3,
        others={2: stars},
    )


def scattering(directory):
    """Gas and stars in fast common motion."""
    rng = np.random.default_rng(3)
    gas, stars = rng.normal(size=(201, 3)), rng.normal(size=(50, 3))
    others = {4: {"Coordinates": stars, "Velocities": 1e5 - stars}}
    write_ic(directory / "ic.hdf5", gas, Velocities=3 * gas + 1e5, others=others)


def pileup(directory):
    """One octant of a cold lattice shrinks to a point, which it would reach at t = 1."""
    positions = lattice(12)
    velocities = (0.25 - positions) * (positions < 0.5).all(axis=1, keepdims=True)
    write_ic(directory / "ic.hdf5", positions, box=1.0, Velocities=velocities, InternalEnergy=1e-9)


def assert_time_bins_and_a_sort(result):
    assert_steps_differ(result)
    assert_sorted_on_the_way(result)


def assert_rebalanced(result):
    """With a fixed h, the pairs only gather in the pile. The busiest rank's share of the work can
    thus fall only if it hands particles over, and the run is too short for a sort to do that."""
    assert saved_state(result.output / "checkpoint.hdf5")["history.updates_at_last_sort"][0] == 0
    assert np.diff(result.table("timings")["imbalance"]).min() < -0.05


CASES = {
    "blast": Case(
        problem("sedov", 20, 0.04),
        check=assert_time_bins_and_a_sort,
        many_ranks=True,
        quick=True,
        sanitize=["three_ranks"],
    ),
    "clumps": Case(
        {"time.end": 4e-3, "time.stepping": "global"},
        clumps,
        assert_sorted_on_the_way,
        many_ranks=True,
        sanitize=["three_ranks"],
    ),
    "explosion": Case(
        {"time.end": 10, "output.snapshot_interval": 4},
        explosion,
        assert_box_grew,
        many_ranks=True,
        quick=True,
        sanitize=["three_ranks", "restarts"],
    ),
    "scattering": Case(
        {"time.end": 4, "gravity.external": [{"type": "uniform", "acceleration": [0, 0, -1]}]},
        scattering,
        assert_box_grew,
        emulate=["emulated"],
    ),
    "pileup": Case(
        {
            "time.end": 0.875,
            "time.fixed_step": 0.0625,
            "kernel.h": 0.08,
            "hydro": {"alpha": 0, "beta": 0},
        },
        pileup,
        check_on_ranks=assert_rebalanced,
        quick=True,
        emulate=["emulated_ranks"],
    ),
}
