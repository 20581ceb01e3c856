"""A checkpoint holds the whole state, whatever the physics."""

import numpy as np
import pytest

from harness import run, write_ic
from restarting import ONE_STEP, assert_same_run


def problem(name, resolution, end, **sections):
    start = {"problem": name, "resolution": resolution}
    return lambda _: {"initial_conditions": start, "time.end": end, **sections}


def scattering(directory):
    """Gas and stars in fast motion that outgrow their box, in an external field."""
    rng = np.random.default_rng(3)
    gas, stars = rng.normal(size=(201, 3)), rng.normal(size=(50, 3))
    path = write_ic(
        directory / "ic.hdf5",
        gas,
        Velocities=3 * gas + 1e5,
        others={4: {"Coordinates": stars, "Velocities": 1e5 - stars}},
    )
    field = {"type": "uniform", "acceleration": [0, 0, -1]}
    return {"initial_conditions.file": path, "time.end": 4, "gravity.external": [field]}


FLAT = {"dim": 2}
SETUPS = {
    "gravity": problem("evrard", 8, 0.8),
    "adaptive_softening": problem("evrard", 8, 0.8, gravity={"adaptive_softening": True}),
    "classic": problem("evrard", 8, 0.4, hydro={"scheme": "classic"}),
    "periodic_gravity": problem("jeans", 6, 0.3),
    "collisionless": problem("plummer", 7, 1),
    "scattering": scattering,
    "normalized": problem(
        "sedov", 16, 0.04, kernel=FLAT, normalization={"mode": "normalized_gradient"}
    ),
    "diagnostics": problem("sedov", 16, 0.04, kernel=FLAT, output={"kernel_diagnostics": True}),
    "walls": problem(
        "box", 12, 0.5, kernel=FLAT, box={"boundaries": "no_slip"}, time={"max_step": 1}
    ),
    "reflecting": problem(
        "box", 12, 0.5, kernel=FLAT, box={"boundaries": "reflecting"}, time={"max_step": 1}
    ),
    "rayleigh_taylor": problem("rayleigh_taylor", 32, 0.1),
    "linked_list": problem("sedov", 16, 0.04, kernel=FLAT, neighbor_search={"type": "linked_list"}),
    "global_steps": problem("gresho", 16, 0.1, time={"stepping": "global"}),
    "liquid": problem("dam_break", 8, 0.02, liquid={"xsph": 0.2, "surface_tension": 0.05}),
    "summed_liquid": problem("dam_break", 8, 0.02, liquid={"density": "summation"}),
}


def prepare(name, directory):
    parameters = SETUPS[name](directory)
    end = parameters["time.end"]
    parameters["output"] = {
        **parameters.get("output", {}),
        "fields": "all",
        "precision": "double",
        "snapshot_interval": end / 2,
        "statistics_interval": end / 20,
    }
    return parameters, run(directory / "whole", parameters)


@pytest.mark.parametrize("name", SETUPS)
def test_stops_at_and_between_outputs_change_no_bit(tmp_path, name):
    parameters, whole = prepare(name, tmp_path)
    run(tmp_path, {**parameters, "time.end": parameters["time.end"] / 2})
    assert run(tmp_path, {**parameters, **ONE_STEP}, "--restart").status == "stopped"
    assert_same_run(run(tmp_path, parameters, "--restart", ranks=2), whole)


@pytest.mark.slow
@pytest.mark.parametrize("name", SETUPS)
def test_a_stop_after_every_step_changes_no_bit(tmp_path, name):
    parameters, whole = prepare(name, tmp_path)
    for step in range(len(whole.table("timings"))):
        ranks = 3 if step % 7 == 3 else 1
        result = run(tmp_path, {**parameters, **ONE_STEP}, "--restart", ranks=ranks)
    assert_same_run(result, whole)


def test_gravity_may_be_forced_on(tmp_path):
    parameters = SETUPS["gravity"](tmp_path)
    run(tmp_path, {**parameters, **ONE_STEP, "gravity.self": False, "time.max_step": 1e-4})
    forced = run(tmp_path, parameters, "--restart", "--force")
    assert "warning: gravity.self changes" in forced.stderr
    speeds = [
        np.linalg.norm(result.snapshot()["Velocities"], axis=1).mean()
        for result in (forced, run(tmp_path / "whole", parameters))
    ]
    assert speeds[0] == pytest.approx(speeds[1], rel=0.02)
