"""A disk of ideal gas that cools in a few orbits."""

from case import Case


def assert_radiated(result):
    statistics = result.table("statistics")
    assert statistics["radiated_energy"][-1] > 0.1 * statistics["thermal_energy"][0]


CASES = {
    "beta": Case(
        {
            "initial_conditions": {"problem": "disk", "resolution": 24, "outer_radius": 4},
            "kernel.dim": 2,
            "eos.type": "ideal",
            "cooling.beta": 3,
            "time.end": 4,
        },
        check=assert_radiated,
        quick=True,
        sanitize=["restarts"],
    ),
}
