"""Gas between walls of each kind. Liquids meet them in their own cases."""

from case import Case, problem
from clouds import MIXED_WALLS, stirred_gas, write_gas


def hot_corner(directory):
    write_gas(directory, 3, stirred_gas(3, 8))


def assert_gas_left_only_by_the_open_side(result):
    end = result.snapshot()["Coordinates"]
    assert end.min() >= 0
    assert end[:, [0, 2]].max() <= 1 < end[:, 1].max()


def mixed(scheme, **options):
    settings = {"box": MIXED_WALLS, "time.end": 0.25, "hydro.scheme": scheme}
    return Case(settings, hot_corner, assert_gas_left_only_by_the_open_side, **options)


CASES = {
    "mixed_classic": mixed("classic"),
    "mixed_modern": mixed(
        "modern", quick=True, emulate=["emulated_ranks"], sanitize=["emulated_ranks"]
    ),
    "square": Case(
        problem("box", 12, 0.5, kernel={"dim": 2}, time={"max_step": 1})
        | {"box.boundaries": ["no_slip", "reflecting", "open"]}
    ),
}
