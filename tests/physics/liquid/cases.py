"""Water that splashes in a basin, with each form of the equations, and dam breaks."""

from case import Case, problem
from harness import write_ic
from liquids import BASIN, MULLER, WATER, WENDLAND, blob

ALL_TERMS = {
    "kernel": {"family": "wendland_c2", "eta": 1.3},
    "time.stepping": "individual",
    "normalization.mode": "normalized_gradient",
    "liquid": {"viscosity": 5, "surface_tension": 50, "xsph": 0.3, "artificial_pressure": 0.2},
}


def cube(directory):
    write_ic(directory / "ic.hdf5", **blob(3, 7))


def assert_many_steps(result):
    assert len(result.table("timings")) > 20


def splash(settings, **options):
    return Case(WATER | BASIN | settings, cube, assert_many_steps, **options)


CASES = {
    "usual": splash(WENDLAND),
    "muller": splash(MULLER | {"eos.clamp_negative_pressure": True}),
    "all_terms": splash(
        ALL_TERMS, quick=True, sanitize=["three_ranks", "restarts"], emulate=["emulated"]
    ),
    "dam_break": Case(problem("dam_break", 8, 0.02, liquid={"xsph": 0.2, "surface_tension": 0.05})),
    "summed_dam_break": Case(problem("dam_break", 8, 0.02, liquid={"density": "summation"})),
}
