"""A run says how it is doing."""

import re

import numpy as np
import pytest

from harness import NO_GAS, finish, lattice, run, write_ic
from restarting import ONE_STEP, launch

STARS = {"initial_conditions.file": "ic.hdf5", "time.end": 1}


def place_in(message):
    return np.float64(re.search(r"it is at \((.*?)\)", message)[1].split(","))


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_collapsing_step_is_named_with_its_particle_and_place(tmp_path, ranks):
    """Two stars fall together from rest, and the steps follow the time that is left."""
    places = [[9.5, 20, 30], [10.5, 20, 30]]
    write_ic(tmp_path / "ic.hdf5", NO_GAS, others={1: {"Coordinates": places}})
    gravity = {"self": True, "constant": 1, "softening": 1e-7}
    time = {"end": 2}
    process = launch(tmp_path, {**STARS, "gravity": gravity, "time": time}, ranks=ranks)
    warning = process.stderr.readline()
    (tmp_path / "out" / "stop").touch()
    finish(process)
    assert re.search(r"down from \S+, .* particle [12] needs .* gravity criterion", warning)
    free_fall_time = np.pi / 8**0.5
    assert float(re.search(r"at time (\S+),", warning)[1]) == pytest.approx(free_fall_time, 0.02)
    assert place_in(warning) == pytest.approx([10, 20, 30], abs=0.05)


@pytest.mark.sanitize
def test_an_escaping_particle_is_named(tmp_path):
    velocities = np.zeros((64, 3))
    velocities[41] = 0, -3e4, 4e4
    stars = {"Coordinates": lattice(4) + 100, "Velocities": velocities}
    write_ic(tmp_path / "ic.hdf5", NO_GAS, others={1: stars})
    (warning,) = run(tmp_path, STARS).stderr.splitlines()
    assert run(tmp_path, STARS, "--overwrite", ranks=3).stderr.splitlines() == [warning]
    assert "particle 42 is escaping" in warning
    assert "speed of 5e+04" in warning
    time = float(re.search(r"at time (\S+),", warning)[1])
    expected = stars["Coordinates"][41] + velocities[41] * time
    assert place_in(warning) == pytest.approx(expected, rel=1e-3)


def test_a_stray_particle_in_the_initial_conditions_is_named(tmp_path):
    places = np.vstack([lattice(4), [[0, 3e7, 0]]])
    write_ic(tmp_path / "ic.hdf5", NO_GAS, others={1: {"Coordinates": places}})
    assert "particle 65 is escaping" in run(tmp_path, STARS).stderr


def test_a_cloud_that_expands_as_a_whole_has_no_escaper(tmp_path):
    stars = {"Coordinates": lattice(4), "Velocities": 1e6 * (lattice(4) - 0.5)}
    write_ic(tmp_path / "ic.hdf5", NO_GAS, others={1: stars})
    assert not run(tmp_path, STARS).stderr


def test_timings_grow_with_the_logarithm_of_the_steps_and_lose_none(tmp_path):
    write_ic(tmp_path / "ic.hdf5", NO_GAS, others={1: {"Coordinates": np.eye(3)}})
    parameters = {**STARS, "time.fixed_step": 1e-5}
    run(tmp_path, {**parameters, "time.end": 0.30001})
    run(tmp_path, {**parameters, **ONE_STEP}, "--restart")
    timings = run(tmp_path, parameters, "--restart").table("timings")
    assert timings["step"][-1] == pytest.approx(100_000, abs=2)
    assert np.array_equal(timings["step"][:8192], np.arange(1, 8193))
    assert len(timings) < 8192 + 4 * 1024
    assert np.array_equal(timings["active"], 3 * np.diff(timings["step"], prepend=0))


def test_angular_momentum_is_kept_in_rows_between_snapshots(tmp_path):
    """In a central field, leapfrog keeps each particle's to rounding."""
    radii = np.geomspace(0.1, 10, 20)
    zero = np.zeros_like(radii)
    stars = {
        "Coordinates": np.column_stack([radii, zero, zero]),
        "Velocities": np.column_stack([zero, radii**-0.5, zero]),
    }
    write_ic(tmp_path / "ic.hdf5", NO_GAS, others={1: stars})
    gravity = {"constant": 1, "external": {"type": "point_mass", "mass": 1}}
    result = run(tmp_path, {**STARS, "gravity": gravity, "time.end": 20})
    momentum = result.table("statistics")["angular_momentum_z"]
    assert len(momentum) > 30
    assert np.abs(momentum / momentum[0] - 1).max() < 1e-6
