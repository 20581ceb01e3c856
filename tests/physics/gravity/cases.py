"""Self-gravity in open and periodic boxes, adaptive softening and orbits."""

import numpy as np

import direct_sum
from case import Case, assert_box_grew, assert_steps_differ, problem
from harness import write_ic
from orbits import gravity, planet_in_disk
from sinks import ball


def galaxy(directory):
    """Gas and stars on steps of many lengths, some of which leave the first box."""
    rng = np.random.default_rng(6)
    stars = {"Coordinates": direct_sum.cusped(1203, rng), "Velocities": rng.normal(size=(1203, 3))}
    stars["Velocities"][:3] = [[200, 0, 0], [0, -100, 0], [30, 30, 30]]
    write_ic(directory / "ic.hdf5", direct_sum.cusped(500, rng, 0.2), others={2: stars})


def gas_and_halos(directory):
    rng = np.random.default_rng(7)
    halos = {"Coordinates": direct_sum.two_clumps(300, rng)}
    write_ic(directory / "ic.hdf5", rng.random((600, 3)), box=1.0, others={1: halos})


def assert_steps_differ_and_box_grew(result):
    assert_steps_differ(result)
    assert_box_grew(result)


def assert_the_hilbert_curve_turned_several_times(result):
    """It turns after every eight updates per particle."""
    assert result.table("timings")["active"].sum() > 50 * 200


def infall(directory):
    write_ic(directory / "ic.hdf5", ball(8), InternalEnergy=0.01)


def assert_swallowed(result):
    assert result.table("statistics")["accreted_mass"][-1] > 0


CASES = {
    "point_mass": Case(
        {
            "gravity": {"constant": 1, "external": {"type": "point_mass", "mass": 1}},
            "time.end": 0.5,
        },
        infall,
        assert_swallowed,
    ),
    "galaxy": Case(
        {"time.end": 0.012, **gravity(softening=0.01)},
        galaxy,
        assert_steps_differ_and_box_grew,
        many_ranks=True,
        quick=True,
        sanitize=["three_ranks"],
    ),
    "adaptive_box": Case(
        {"time.end": 0.01, **gravity(softening=0.01, adaptive_softening=True)},
        gas_and_halos,
        many_ranks=True,
        sanitize=["three_ranks"],
        emulate=["emulated"],
    ),
    "planet_in_disk": Case(
        {
            "time.end": 3,
            "output.statistics_interval": 0.1,
            **gravity(softening=0.08, external={"type": "plummer", "mass": 2, "radius": 0.5}),
        },
        lambda directory: planet_in_disk(directory, 200),
        assert_the_hilbert_curve_turned_several_times,
    ),
    "adaptive_collapse": Case(problem("evrard", 8, 0.8, gravity={"adaptive_softening": True})),
    "jeans": Case(problem("jeans", 6, 0.3), emulate=["emulated_ranks"]),
    "plummer": Case(problem("plummer", 7, 1), emulate=["emulated_ranks"]),
}
