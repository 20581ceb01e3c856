"""Driven boxes: one that only clumps, one that loses gas to a sink, and one that cools."""

import numpy as np

import interstellar
from case import Case, assert_steps_differ, problem
from harness import lattice, write_ic
from sinks import sinks


def write_box_with_sink(directory):
    boost = [20, 0, 0]
    sink = sinks([0.5, 0.5, 0.5], boost, 0.2)
    write_ic(directory / "ic.hdf5", lattice(8), box=1, others=sink, Velocities=boost)


def write_cold_box(directory):
    interstellar.write_gas(directory, 6, 20, 10)


def assert_warmed_and_formed_stars(result):
    table = result.table("statistics")
    assert table["thermal_energy"].max() > 4 * table["thermal_energy"][0]
    assert table["formed_stellar_mass"][-1] > 0


def assert_accreted(result):
    mass = result.table("statistics")["sink_mass"]
    assert np.ptp(mass) > 0.01


CASES = {
    "clumps": Case(
        problem("turbulence", 24, 0.04, driving={"solenoidal": 0.3}, kernel={"dim": 2}),
        check=assert_steps_differ,
        quick=True,
        sanitize=["restarts"],
    ),
    "sink": Case(
        {
            "driving": {"mach": 2, "seed": 7},
            "hydro.scheme": "classic",
            "gravity": {"constant": 1},
            "sinks": {"accretion_radius": 0.15},
            "time.end": 0.1,
        },
        initial_conditions=write_box_with_sink,
        check=assert_accreted,
        emulate=["emulated"],
    ),
    "cooling": Case(
        {
            **interstellar.UNITS,
            "initial_conditions.temperature": 50,
            "cooling.type": "metal_line",
            "driving.mach": 8,
            "star_formation": {"efficiency": 0.5, "feedback": False},
            "time.end": 2,
        },
        initial_conditions=write_cold_box,
        check=assert_warmed_and_formed_stars,
    ),
}
