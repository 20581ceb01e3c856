"""Supernovae from a list and at a rate, in gas that sleeps."""

from case import Case, assert_steps_differ
from interstellar import UNITS, write_gas

START = UNITS | {"initial_conditions.temperature": 5000}


def assert_went_off(least):
    def check(result):
        assert result.table("statistics")["supernovae"][-1] >= least
        assert_steps_differ(result)

    return check


def write_moving_gas(directory):
    write_gas(directory, 16, 240, Velocities=[3000, 0, 0])


EVENTS = [
    {"time": 0.013, "position": [1, 239, 100]},
    {"time": 0.013, "position": [5, 235, 100], "energy": "2e50 erg"},
    {"time": 0.05, "position": 100},
]

CASES = {
    "listed": Case(
        START | {"supernovae.events": EVENTS, "cooling.type": "metal_line", "time.end": 0.1},
        write_moving_gas,
        assert_went_off(3),
        many_ranks=True,
        quick=True,
        sanitize=["three_ranks"],
    ),
    "on_the_gas": Case(
        START
        | {
            "supernovae.rate": 60,
            "box.boundaries": "open",
            "hydro.scheme": "classic",
            "time.end": 0.1,
        },
        lambda directory: write_gas(directory, 12, 300),
        assert_went_off(3),
        emulate=["emulated_ranks"],
    ),
}
