"""Ideal magnetohydrodynamics against exact rates, symmetries and conservation laws."""

import re

import numpy as np
import pytest
import yaml

from harness import recorded_parameters, run, run_problem
from magnetized import grid, magnetized
from measures import length

SCHEMES = pytest.mark.parametrize("scheme", ["modern", "classic"])
DIVERGENT = "far from free of divergence"


def shaken(positions, distance, seed=1):
    shifts = np.random.default_rng(seed).uniform(-distance, distance, positions.shape)
    return positions + shifts * positions.any(axis=0)


def relative_change(result, column):
    values = result.table("statistics")[column]
    return values[-1] / values[0] - 1


@SCHEMES
@pytest.mark.parametrize("energy", [0.01, 30])
def test_the_force_and_the_induction_are_those_of_the_continuum(scheme, energy, tmp_path):
    """The two energies are below and above the range in which the tension is corrected."""
    positions, step, k = grid(48, 2), 1e-4, 2 * np.pi
    x, y, _ = k * positions.T
    field = np.column_stack([np.sin(y), 0.5 + np.sin(x), np.cos(x)])
    current = k * np.column_stack([0 * x, np.sin(x), np.cos(x) - np.cos(y)])
    velocity = np.column_stack([np.sin(x), 0 * x, np.cos(y)])
    stretching = np.column_stack([np.cos(x) * field[:, 0], 0 * x, -np.sin(y) * field[:, 1]])
    induction = k * (stretching - field * np.cos(x)[:, None])

    def evolve(name, velocities):
        gas = {"Velocities": velocities, "InternalEnergy": energy}
        settings = magnetized(tmp_path / name, 2, positions, field, **gas)
        settings |= {"hydro.scheme": scheme, "kernel.tolerance": 1e-5, "time.end": step}
        return run(tmp_path / name, settings)

    resting, moving = evolve("resting", 0.0), evolve("moving", velocity)
    force = np.cross(current, field)
    assert length(resting.snapshot(0)["Acceleration"] - force).max() < 0.025 * length(force).max()
    rate = (moving.snapshot()["MagneticField"] - resting.snapshot()["MagneticField"]) / step
    assert length(rate - induction).mean() < 0.03 * length(induction).mean()


@pytest.mark.quick
def test_the_log_states_the_convention_the_alfven_speed_and_beta(tmp_path):
    parsec, sun, gauss = 3.0857e18, 1.98841e33, 5e-6
    settings = magnetized(tmp_path, 3, grid(8, 3), [0, 3e-6, 4e-6], InternalEnergy=0.3)
    del settings["mhd.permeability"]
    units = {"length": "pc", "mass": "Msun", "velocity": "km/s"}
    result = run(tmp_path, settings | {"mhd.enabled": True, "units": units, "time.end": 0.01})
    line = r"in gauss: its rms is (\S+), the Alfven speed (\S+) \((\S+) km/s\), .* beta (\S+)"
    density = sun / parsec**3
    speed = gauss / np.sqrt(4 * np.pi * density) / 1e5
    expected = [gauss, speed, speed, 0.2e10 * density / (gauss**2 / (8 * np.pi))]
    stated = [float(number) for number in re.search(line, result.stdout).groups()]
    assert stated == pytest.approx(expected, rel=0.01)
    assert result.table("statistics")["magnetic_energy"][0] == pytest.approx(speed**2 / 2, rel=0.01)
    assert DIVERGENT not in result.stderr


@SCHEMES
def test_a_divergence_is_reported_at_the_start_and_then_cleaned(scheme, tmp_path):
    positions = grid(32, 2)
    phase = 8 * np.pi * positions[:, 0]
    settings = magnetized(tmp_path, 2, positions, np.outer(0.1 + 0.01 * np.sin(phase), [1, 0, 0]))
    settings |= {"hydro.scheme": scheme, "time.end": 1}
    result = run(tmp_path, settings)
    assert result.stderr.count(DIVERGENT) == 1

    first, errors = result.snapshot(0), result.table("statistics")["divergence_error"]
    exact = (
        first["SmoothingLength"] / 2 * 0.08 * np.pi * np.cos(phase) / length(first["MagneticField"])
    )
    # The kernel smooths a wave of eight particles.
    assert np.abs(first["MagneticDivergence"] - exact).max() < 0.3 * exact.max()
    assert errors[0] == pytest.approx(np.abs(first["MagneticDivergence"]).mean(), rel=1e-5)
    assert errors[-1] < 0.02 * errors[0]
    assert result.snapshot()["MagneticField"][:, 0] == pytest.approx(0.1, rel=0.01)


@SCHEMES
def test_a_strong_field_does_not_clump_the_gas(scheme, tmp_path):
    """The plasma beta is 0.01."""
    positions = shaken(grid(20, 2), 0.002)
    settings = magnetized(tmp_path, 2, positions, [0.8, 0.6, 0], InternalEnergy=0.0075)
    result = run(tmp_path, settings | {"hydro.scheme": scheme, "time.end": 3})
    gas = result.snapshot()
    assert gas["Density"].std() < 0.01
    assert length(gas["Velocities"]).max() < 0.01
    assert abs(relative_change(result, "magnetic_energy")) < 2e-3


def test_a_weak_field_keeps_the_momentum(tmp_path):
    positions = shaken(grid(20, 2), 0.01)
    field = 0.1 * np.sin(2 * np.pi * np.roll(positions, 1, axis=1)) + 0.05
    settings = magnetized(tmp_path, 2, positions, field) | {"time.stepping": "global"}
    totals = run(tmp_path, settings | {"time.end": 0.5}).table("statistics")
    assert totals["kinetic_energy"][-1] > 1e-5
    assert max(np.abs(totals[f"momentum_{axis}"]).max() for axis in "xyz") < 1e-7


def test_shear_makes_neither_flux_nor_energy(tmp_path):
    """Sheared particles settle all the time, which a corrected gradient takes for an expansion."""
    positions = grid(32, 2)
    velocities = np.outer(0.5 * np.sin(2 * np.pi * positions[:, 1]), [1, 0, 0])
    settings = magnetized(tmp_path, 2, shaken(positions, 0.005), [1, 0, 0], Velocities=velocities)
    result = run(tmp_path, settings | {"time.end": 2})
    assert abs(relative_change(result, "magnetic_energy")) < 0.02
    assert abs(relative_change(result, "total_energy")) < 0.02


def test_the_vortex_keeps_its_energy_to_two_percent(tmp_path):
    assert abs(relative_change(run_problem(tmp_path, "orszag_tang", 40), "total_energy")) < 0.02


@SCHEMES
@pytest.mark.parametrize("kind", ["pseudovector", "conducting"])
def test_a_wall_acts_as_the_mirror_image_does(scheme, kind, tmp_path):
    half = shaken(grid(24, 2)[:288], 0.005)
    whole = np.concatenate([half, [1, 0, 0] + half * [-1, 1, 1]])
    x, y, _ = 2 * np.pi * whole.T
    if kind == "pseudovector":
        field = np.column_stack([1 + np.cos(x) * np.cos(y), np.sin(x) * np.sin(y), np.sin(x)])
    else:
        field = np.column_stack([np.sin(x) * np.cos(y), 1 - np.cos(x) * np.sin(y), np.cos(x)])

    def evolve(name, count, box):
        settings = magnetized(tmp_path / name, 2, whole[:count], field[:count], Masses=1 / 576)
        steps = {"time.fixed_step": 0.002, "time.end": 0.1, "hydro.scheme": scheme}
        return run(tmp_path / name, settings | steps | box)

    walls = {"box": {"size": [0.5, 1], "boundaries": ["free_slip", "periodic"]}}
    mirrored, doubled = evolve("walls", 288, walls), evolve("doubled", 576, {}).snapshot()
    assert yaml.safe_load(recorded_parameters(mirrored.snapshots[0]))["mhd"]["walls"][0] == kind
    assert length(doubled["MagneticField"] - field).max() > 0.2
    for name in ("MagneticField", "Velocities"):
        assert length(mirrored.snapshot()[name] - doubled[name][:288]).max() < 1e-3


@pytest.mark.parametrize(("walls", "keeps"), [({}, True), ({"mhd.walls": "pseudovector"}, False)])
def test_a_field_along_a_wall_is_kept_by_default(walls, keeps, tmp_path):
    positions = shaken(grid(16, 2), 0.01)
    settings = magnetized(tmp_path, 2, positions, [0, 0.3, 0]) | walls
    box = {"box.boundaries": ["free_slip", "periodic"], "mhd.resistivity": 0.01, "time.end": 1}
    assert (relative_change(run(tmp_path, settings | box), "magnetic_energy") > -0.02) == keeps


@SCHEMES
def test_cold_gas_beside_a_field_stays_finite(scheme, tmp_path):
    positions = grid(16, 2)
    field = np.outer(positions[:, 0] < 0.3, [0, 0, 1])
    settings = magnetized(tmp_path, 2, positions, field, InternalEnergy=0.0)
    result = run(tmp_path, settings | {"hydro.scheme": scheme, "time.end": 0.2})
    assert relative_change(result, "magnetic_energy") < -0.1
    assert abs(relative_change(result, "total_energy")) < 0.05


def test_a_wave_stands_between_walls_that_hold_the_field_lines(tmp_path):
    positions = grid(64, 1)
    velocities = np.outer(0.01 * np.sin(np.pi * positions[:, 0]), [0, 1, 0])
    settings = magnetized(tmp_path, 1, positions, [1, 0, 0], Velocities=velocities)
    gas = run(tmp_path, settings | {"box.boundaries": "no_slip", "time.end": 1}).snapshot()
    assert length(gas["Velocities"] + velocities).max() < 1e-4


def test_a_slanting_field_rests_at_walls_that_hold_it_and_is_reported_at_others(tmp_path):
    settings = magnetized(tmp_path, 2, grid(12, 2), [0.7, 0.7, 0]) | {"time.end": 0.3}
    held, slipping = (
        run(tmp_path / kind, settings | {"box.boundaries": kind, "mhd.resistivity": 0.01})
        for kind in ("no_slip", "free_slip")
    )
    assert length(held.snapshot()["Velocities"]).max() < 1e-3
    assert not held.stderr
    assert "meets the walls of the y axis at a slant" in slipping.stderr


@SCHEMES
def test_a_uniform_field_does_not_drive_gas_out_of_a_surface(scheme, tmp_path):
    """It expands at about three sound speeds, and far below the Alfven speed of ten."""
    settings = magnetized(tmp_path, 1, grid(100, 1), [10, 0, 0], box=0.0, InternalEnergy=0.9)
    gas = run(tmp_path, settings | {"hydro.scheme": scheme, "time.end": 0.03}).snapshot()
    assert length(gas["Velocities"]).max() < 4


def test_a_smooth_divergence_is_reported_at_any_resolution(tmp_path):
    positions = grid(2000, 1)
    settings = magnetized(tmp_path, 1, positions, np.sin(2 * np.pi * positions))
    assert DIVERGENT in run(tmp_path, settings | {"time.end": 1e-5}).stderr


def test_motion_across_a_plane_does_not_shorten_the_steps(tmp_path):
    settings = magnetized(tmp_path, 2, grid(12, 2), [1, 0, 0], Velocities=[0, 0, 100])
    result = run(tmp_path, settings | {"time.end": 0.1})
    assert result.table("timings")["step"][-1] <= 8
    assert result.snapshot()["Velocities"][:, 2] == pytest.approx(100)
