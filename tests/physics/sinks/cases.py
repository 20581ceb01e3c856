"""Runs in which sinks form, accrete and merge, in open and in periodic space."""

import numpy as np

from case import Case, assert_steps_differ, problem
from harness import lattice, write_ic
from sinks import SINK, TWO_CORES, UNIT_G, ball, isothermal, sinks, turning, two_cores


def check_cores(result):
    table = result.table("sinks")
    assert len(np.unique(table["id"])) == 2
    assert result.stdout.count("has swallowed") == 1
    (mass,) = result.snapshot(particle_type=SINK)["Masses"]
    assert mass > 0.3
    assert_steps_differ(result)


def cluster_in_gas(directory):
    """More sinks than fill a block, among gas and stars."""
    random = np.random.default_rng(3)
    others = sinks(random.normal(0, 0.4, (11, 3)), random.normal(0, 0.4, (11, 3)), 0.05)
    others[1] = {"Coordinates": random.normal(0, 0.5, (40, 3)), "Masses": 1e-3}
    write_ic(directory / "ic.hdf5", ball(9), Velocities=turning(ball(9), 0.3), others=others)


def assert_accreted(result):
    mass = result.table("statistics")["sink_mass"]
    assert mass[-1] > mass[0]


def check_cluster(result):
    assert_accreted(result)
    assert result.table("statistics")["removed_mass"][-1] > 0


def box_with_sinks(directory):
    others = sinks([[0.95, 0.5, 0.5], [0.2, 0.55, 0.4]], [[1, 0, 0], [0, 0.3, 0]], 0.1)
    write_ic(directory / "ic.hdf5", lattice(8), box=1.0, others=others)


CASES = {
    "cores": Case(TWO_CORES, two_cores, check_cores, sanitize=["three_ranks", "restarts"]),
    "cluster": Case(
        {
            **UNIT_G,
            **isothermal(0.5),
            "sinks": {"accretion_radius": 0.1},
            "gravity.external": {"type": "plummer", "mass": 0.5, "radius": 1},
            "box.remove_beyond": 1.2,
            "time.end": 0.5,
        },
        cluster_in_gas,
        check_cluster,
        quick=True,
        emulate=["emulated_ranks"],
    ),
    "periodic": Case(
        {
            "gravity": {"constant": 1, "self": True, "softening": 0.02},
            "sinks": {"accretion_radius": 0.1},
            "time.end": 0.15,
        },
        box_with_sinks,
        assert_accreted,
        sanitize=["restarts"],
        emulate=["emulated"],
    ),
    "alone": Case(problem("pythagorean", 1, 4.0), sanitize=["three_ranks"]),
}
