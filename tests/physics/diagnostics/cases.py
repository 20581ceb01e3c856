"""Measuring between the steps, where the gas has an interior, a wall and a free surface."""

from case import Case, problem


def assert_all_regions_occur(result):
    last = result.table("statistics")[-1]
    assert all(last[f"{region}_particles"] > 0 for region in ("interior", "wall", "surface"))


CASES = {
    "blast_on_a_floor": Case(
        problem("sedov", 16, 0.04, kernel={"dim": 2}, output={"kernel_diagnostics": True})
        | {"box.boundaries": ["periodic", "free_slip_low", "open"]},
        check=assert_all_regions_occur,
        quick=True,
        emulate=["emulated"],
    ),
}
