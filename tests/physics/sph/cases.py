"""Kernels, normalizations, equations of state and diagnostics, in each dimension."""

from case import Case, problem
from clouds import cloud

BAROTROPIC = {"type": "barotropic", "sound_speed": 1, "break_densities": [1.3], "exponents": [1.4]}
FLAT = {"dim": 2}


def assert_several_steps(result):
    assert len(result.table("timings")) >= 8


def beside_a_wall(dimension, kernel, mode, eos, **options):
    settings = {
        "box.boundaries": ["periodic", "free_slip_low", "open"],
        "kernel": {"dim": dimension, **kernel},
        "normalization.mode": mode,
        "eos": eos,
        "output.kernel_diagnostics": True,
        "time.end": [0.003, 0.05, 0.1][dimension - 1],
    }
    return Case(
        settings,
        lambda directory: cloud(directory, dimension, count=700, box=1.0),
        assert_several_steps,
        **options,
    )


CASES = {
    "gaussian": beside_a_wall(
        2, {"family": "gaussian"}, "shepard", {"type": "isothermal", "sound_speed": 1}
    ),
    "poly6": beside_a_wall(
        3, {"family": "poly6", "h": 0.2}, "normalized_gradient", BAROTROPIC, quick=True
    ),
    "line": beside_a_wall(
        1,
        {"family": "wendland_c4", "gradient_family": "wendland_c2"},
        "none",
        {"type": "polytropic", "polytropic_constant": 1},
    ),
    "quintic": beside_a_wall(
        2, {"family": "quintic_spline", "gradient_family": "wendland_c6"}, "none", {}
    ),
    "normalized_blast": Case(
        problem("sedov", 16, 0.04, kernel=FLAT, normalization={"mode": "normalized_gradient"}),
        emulate=["emulated_ranks"],
    ),
}
