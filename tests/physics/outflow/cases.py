"""Runs that lose particles: some through the faces, or all of their gas beyond a radius."""

import numpy as np

from case import Case, assert_steps_differ, problem
from harness import lattice, write_ic


def assert_mass_is_booked(result, least_share):
    statistics = result.table("statistics")
    first = statistics["mass"][0]
    assert statistics["removed_mass"][0] == 0
    assert statistics["removed_mass"][-1] >= least_share * first
    assert np.allclose(statistics["mass"] + statistics["removed_mass"], first, rtol=1e-14, atol=0)


def check_blast(result):
    assert_mass_is_booked(result, 0.3)
    assert_steps_differ(result)
    end = result.snapshot()
    assert end["Coordinates"].min() >= 0
    assert end["Coordinates"].max() <= 1
    assert np.isclose(end["Masses"].sum(), result.table("statistics")["mass"][-1], rtol=1e-13)


def hot_gas_in_a_cluster(directory):
    stars = {"Coordinates": np.random.default_rng(2).normal(0, 0.2, (150, 3))}
    write_ic(directory / "ic.hdf5", 0.4 * (lattice(6) - 0.5), InternalEnergy=400, others={1: stars})


def check_cluster(result):
    assert_mass_is_booked(result, 0.45)
    assert len(result.snapshot(particle_type=1)["Masses"]) > 100


def cloud_and_stray(directory):
    positions = np.random.default_rng(6).uniform(-0.5, 0.5, (600, 3)) * [1, 1, 0]
    positions[0, 0] = 1e8
    write_ic(directory / "ic.hdf5", positions, InternalEnergy=0.01)


def assert_searches_recovered(result):
    timings = result.table("timings")
    pairs_each = timings["pairs"] / timings["active"]
    assert pairs_each[-1] < 100 < pairs_each[0] / 3
    assert np.abs(result.snapshot()["Coordinates"].mean(axis=0)).max() < 0.03


CASES = {
    "stray": Case(
        {"box.remove_beyond": 10, "kernel.dim": 2, "time.end": 0.4, "time.max_step": 0.01},
        cloud_and_stray,
        assert_searches_recovered,
        emulate=["emulated_ranks"],
    ),
    "blast": Case(
        problem("sedov", 12, 0.4) | {"box.boundaries": "outflow", "time.max_step": 0.1},
        check=check_blast,
        many_ranks=True,
        sanitize=["three_ranks"],
    ),
    "cluster": Case(
        {
            "box.remove_beyond": 1.5,
            "gravity": {"self": True, "softening": 0.05, "constant": 1},
            "output.kernel_diagnostics": True,
            "time.end": 0.6,
        },
        hot_gas_in_a_cluster,
        check_cluster,
        sanitize=["restarts"],
    ),
    "one_face": Case(
        problem("sedov", 16, 0.4, kernel={"dim": 2}, time={"stepping": "global"})
        | {"box.boundaries": ["outflow_high", "periodic", "open"]},
        check=lambda result: assert_mass_is_booked(result, 0.05),
        quick=True,
        emulate=["emulated"],
    ),
}
