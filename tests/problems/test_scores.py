"""A built-in problem is scored only against a solution that applies to the run."""

import re

import pytest

from harness import run, run_problem
from measures import reported
from restarting import ONE_STEP

SCORE = re.compile(r"L1 |exact |error|measured |fraction |amplitude|frequency|period")
LINE, FLAT = {"kernel.dim": 1}, {"kernel.dim": 2}
BRIEF = {"time.end": 1e-3}
FIELD = {"gravity.external": {"type": "uniform", "acceleration": [1, 0, 0]}}
ISOTHERMAL = {"eos": {"type": "isothermal", "sound_speed": 1}}
POLYTROPIC = {"eos": {"type": "polytropic", "polytropic_constant": 1}}


def scores(result):
    return [name for name in reported(result) if SCORE.search(name) and name != "density amplitude"]


def assert_not_scored(result, reason):
    (line,) = [line for line in result.stderr.splitlines() if "is not scored" in line]
    assert reason in line
    assert not scores(result)
    assert not (result.output / "exact_solution.csv").exists()


@pytest.mark.parametrize(
    ("name", "resolution", "settings", "reason"),
    [
        ("sod", 32, LINE | POLYTROPIC, "eos.type is polytropic, and the solution is for ideal"),
        ("sod", 32, LINE | FIELD, "gravity.external"),
        ("sod", 32, LINE | {"time.end": 0.3}, "met their mirror images"),
        ("sedov", 32, LINE | ISOTHERMAL, "eos.type"),
        ("sedov", 32, LINE | {"eos.temperature_floor": 1e-9}, "eos.temperature_floor"),
        ("sedov", 32, LINE | {"time.end": 0.4}, "reached the faces"),
        ("sound_wave", 16, LINE | ISOTHERMAL, "eos.type"),
        ("sound_wave", 16, LINE | {"time.end": 13}, "steepened"),
        ("box", 16, LINE | {"box.boundaries": "reflecting_low"}, "does not hold the gas"),
        ("gresho", 16, ISOTHERMAL, "eos.type"),
        ("square", 16, FIELD, "gravity.external"),
        ("kelvin_helmholtz", 16, ISOTHERMAL, "eos.type"),
        ("evrard", 6, {"gravity.self": False}, "gravity.self is false"),
        ("polytrope", 6, ISOTHERMAL, "eos.type"),
        ("plummer", 6, FIELD, "gravity.external"),
        ("jeans", 8, {"gravity.self": False}, "gravity.self"),
        ("noh", 6, {"gravity": {"self": True, "softening": 0.1}}, "gravity.self is true"),
        ("noh", 16, LINE | {"time.end": 0.8}, "edge of the gas"),
        ("streams", 16, LINE | {"time.end": 0.7}, "have met the shocks"),
        ("rayleigh_taylor", 32, FIELD, "gravity.external"),
        ("rayleigh_taylor", 32, {"box.boundaries": "no_slip"}, "box.boundaries"),
        ("rayleigh_taylor", 32, {"box.boundaries": "periodic"}, "box.boundaries"),
        ("rayleigh_taylor", 32, {"time.end": 2}, "outgrown linear theory"),
        ("alfven_wave", 16, LINE | {"mhd.enabled": False}, "mhd.enabled is false"),
        ("field_loop", 16, {"mhd.resistivity": 1e-3}, "mhd.resistivity"),
        ("ryu_jones", 32, LINE | {"time.end": 0.25}, "waves from the ends"),
        ("brio_wu", 32, LINE | {"time.end": 0.15}, "waves from the ends"),
        ("orszag_tang", 16, {"time.end": 1.1}, "turbulent"),
        ("tank", 8, {"liquid.pressure_form": "muller"}, "liquid.pressure_form"),
        ("tank", 8, {"eos.sound_speed": 5}, "sound speed is too low"),
        ("tank", 8, {"box.boundaries": "no_slip_low"}, "do not hold the liquid"),
        ("tank", 8, {"box.boundaries": "free_slip", "liquid.density": "summation"}, "the lid"),
        ("drop", 8, {"liquid.viscosity": 100}, "too viscous"),
        ("drop", 8, FIELD, "gravity.external"),
        ("dam_break", 4, {"liquid.viscosity": 50, "time.end": 0.2}, "brakes the front"),
        ("dam_break", 4, {}, "not measured at this time"),
    ],
)
def test_other_physics_is_not_scored(name, resolution, settings, reason, tmp_path):
    assert_not_scored(run_problem(tmp_path, name, resolution, BRIEF | settings), reason)


@pytest.mark.parametrize(
    ("name", "resolution", "settings"),
    [
        ("sod", 32, LINE | {"eos": {"gamma": 1.4, "mean_molecular_weight": 2}, "hydro.alpha": 2}),
        ("sedov", 17, FLAT | {"box.boundaries": "reflecting", "units.length": "pc"}),
        ("box", 16, LINE | ISOTHERMAL | {"box.boundaries": "reflecting"}),
        ("gresho", 16, {"box": {"boundaries": ["periodic"] * 2, "size": [1, 1]}}),
        ("polytrope", 6, {"gravity": {"constant": 2, "adaptive_softening": True}}),
        ("rayleigh_taylor", 32, {"eos.gamma": 1.4, "box.boundaries": "reflecting"}),
        ("poiseuille", 8, {"liquid.viscosity": 50, "eos.type": "linear"}),
        ("drop", 8, {"box.boundaries": ["open"] * 2, "liquid.surface_tension": 5}),
        ("dam_break", 4, {"liquid.viscosity": 1e-3, "time.end": 0.2}),
    ],
)
def test_what_the_solution_follows_is_scored(name, resolution, settings, tmp_path):
    result = run_problem(tmp_path, name, resolution, BRIEF | settings)
    assert "not scored" not in result.stderr
    assert scores(result)


@pytest.mark.parametrize(("key", "is_scored"), [("eos.gamma", False), ("hydro.alpha", True)])
def test_physics_that_changed_on_the_way_is_not_scored(key, is_scored, tmp_path):
    tube = {"initial_conditions": {"problem": "sod", "resolution": 32}, **LINE}
    run(tmp_path, tube | ONE_STEP)
    run(tmp_path, tube | ONE_STEP | {key: 1.4}, "--restart", "--force")
    result = run(tmp_path, tube | {key: 1.4}, "--restart")
    if is_scored:
        assert scores(result)
    else:
        assert_not_scored(result, "a restart has changed its physics")
