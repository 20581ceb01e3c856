"""Expanding boxes, with a mesh and with Ewald's sum."""

from case import Case, assert_steps_differ, problem

CLUSTERING = {"box.size": 4, "time.start": 0.0625}

CASES = {
    "lcdm": Case(
        problem("lcdm", 8, 0.3125, **CLUSTERING),
        check=assert_steps_differ,
        quick=True,
        sanitize=["three_ranks"],
    ),
    "cooling_under_ewald": Case(
        problem(
            "lcdm",
            6,
            0.3125,
            **CLUSTERING,
            cooling={"type": "primordial"},
            eos={"gamma": 1.6},
            gravity={"mesh": 0, "max_physical_softening": 0.002},
        ),
        check=assert_steps_differ,
    ),
}
