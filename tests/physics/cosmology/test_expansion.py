"""Comoving integration against the Friedmann equation, linear theory and SciPy's integrators."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import direct_sum
from cooling_laws import BOLTZMANN, PROTON
from harness import EVERYTHING, asphodel, lattice, run, run_problem, write_parameters
from measures import length, reported
from universe import (
    FLAT,
    H0,
    MEGAPARSEC,
    G,
    expanding_box,
    expansion_rate,
    growth,
    matter_in,
    time_integral,
)

OPEN = {"omega_matter": 0.3, "omega_lambda": 0}
CLOSED = {"omega_matter": 1.2, "omega_lambda": 0.4}
WITH_RADIATION = FLAT | {"omega_radiation": 1e-3}
NO_GRAVITY = {"gravity.self": False}


def uniform_gas(directory, start, energy, side=10.0, velocity=0.0):
    count = 6
    gas = {"Coordinates": side * lattice(count), "InternalEnergy": energy, "Velocities": velocity}
    gas["Masses"] = matter_in(side, FLAT) / count**3
    return expanding_box(directory, side, start, FLAT, gas) | EVERYTHING


@pytest.mark.quick
@pytest.mark.parametrize("scheme", ["modern", "classic"])
def test_uniform_gas_cools_as_the_square_of_the_scale_factor(tmp_path, scheme):
    parameters = uniform_gas(tmp_path, 0.02, 5.0) | {"hydro.scheme": scheme} | NO_GRAVITY
    result = run(tmp_path, parameters | {"output.snapshot_redshifts": [1, 9]})
    first = result.snapshot(0)
    for index, a in enumerate([0.02, 0.1, 0.5, 1]):
        gas = result.snapshot(index)
        assert gas["Time"] == a
        assert gas["Temperature"] == pytest.approx(first["Temperature"] * (0.02 / a) ** 2, 1e-9)
        assert gas["InternalEnergy"] == pytest.approx(5 * (0.02 / a) ** 2, rel=1e-9)
        assert gas["Density"] == pytest.approx(first["Density"], rel=1e-6)
        physical = 2 / 3 * gas["Density"] / a**3 * gas["InternalEnergy"]
        assert gas["Pressure"] == pytest.approx(physical, rel=1e-6)


def test_any_adiabatic_index_cools_by_its_own_law_and_the_floor_is_physical(tmp_path):
    parameters = uniform_gas(tmp_path, 0.1, 5.0) | {"eos.gamma": 1.4} | NO_GRAVITY
    result = run(tmp_path, parameters)
    assert result.snapshot()["InternalEnergy"] == pytest.approx(5 * 0.1**1.2, rel=2e-4)
    table = result.table("statistics")
    balance = table["total_energy"] + table["redshifted_energy"]
    assert balance == pytest.approx(balance[0], rel=1e-3)
    floored = run(tmp_path, parameters | {"eos.temperature_floor": 100}, "--overwrite")
    assert floored.snapshot()["Temperature"] == pytest.approx(100, rel=1e-9)


@pytest.mark.parametrize(
    "model", [FLAT, OPEN, CLOSED, WITH_RADIATION], ids=["flat", "open", "closed", "radiation"]
)
def test_a_free_particle_slows_down_and_goes_as_far_as_it_should(tmp_path, model):
    others = {1: {"Coordinates": [[1, 2, 3]], "Velocities": [[300, 0, 0]]}}
    parameters = expanding_box(tmp_path, 100.0, 0.02, model, others=others) | NO_GRAVITY
    result = run(tmp_path, parameters)
    end = result.snapshot(particle_type=1)
    assert end["Velocities"][0, 0] == pytest.approx(300 * 0.02, rel=1e-14)
    way = end["Coordinates"][0, 0] - 1
    assert way == pytest.approx(300 * 0.02 * time_integral(2, 0.02, 1, model), rel=1e-10)
    if model is FLAT:
        assert way * H0 / (300 * 0.02) == pytest.approx(21.63879, abs=1e-5)
    table = result.table("statistics")
    assert table["momentum_x"] == pytest.approx(300 * 0.02 * (1 + table["redshift"]), rel=1e-12)


def growth_of_a_wave(directory, count, model, settings=None):
    """By how much a wave as long as the box grows from a = 0.02, to 0.5 and to 1."""
    side, start, contrast = 100.0, 0.02, 1e-4
    sites = side * lattice(count)
    shape = np.sin(2 * np.pi * sites[:, 0] / side)
    shift = np.outer(contrast * side / (2 * np.pi) * shape, [1, 0, 0])
    size, slope = growth(start, model)
    dark = {
        "Coordinates": sites + shift,
        "Velocities": shift * start * expansion_rate(start, **model) * slope / size,
        "Masses": matter_in(side, model) / count**3,
    }
    parameters = expanding_box(directory, side, start, model, others={1: dark})
    result = run(directory, parameters | {"output.snapshot_times": [0.5]} | (settings or {}))
    moved = [result.snapshot(k, 1)["Coordinates"][:, 0] - sites[:, 0] for k in (1, 2)]
    return [shape @ way / (shape @ shift[:, 0]) for way in moved]


@pytest.mark.parametrize(
    ("model", "settings"),
    [(FLAT, {}), (OPEN, {}), (CLOSED, {"time.stepping": "global"})],
    ids=["flat", "open", "closed"],
)
def test_a_long_wave_grows_as_in_linear_theory(tmp_path, model, settings):
    exact = [growth(a, model)[0] / growth(0.02, model)[0] for a in (0.5, 1)]
    assert growth_of_a_wave(tmp_path, 16, model, settings) == pytest.approx(exact, rel=0.02)


@pytest.mark.slow
def test_a_long_wave_of_32_particles_grows_within_half_a_percent(tmp_path):
    assert growth_of_a_wave(tmp_path, 32, FLAT) == pytest.approx([23.829, 38.949], rel=5e-3)


@pytest.mark.parametrize("stepping", ["individual", "global"])
def test_cooling_acts_on_the_physical_gas_in_cosmic_time(tmp_path, stepping):
    """Lambda = 1e-26 sqrt(T), in a box that is all hydrogen."""
    start, hot = 0.1, 3e7
    per_kelvin = 1.5 * BOLTZMANN / PROTON / 1e10
    cooling = {"temperatures": [1, 1e10], "lambdas": [1e-26, 1e-21], "hydrogen_fraction": 1}
    parameters = uniform_gas(tmp_path, start, hot * per_kelvin, side=1000.0) | NO_GRAVITY
    parameters["eos.mean_molecular_weight"] = 1
    result = run(tmp_path, parameters | {"cooling": cooling, "time.stepping": stepping})
    gas = result.snapshot()
    sun = 1.3271244e26 / 6.6743e-8
    nuclei = gas["Density"].mean() * 1e10 * sun / MEGAPARSEC**3 / PROTON

    def slopes(a, state):
        seconds = MEGAPARSEC / 1e5 / (a * expansion_rate(a, **FLAT))
        loss = nuclei / a**3 * 1e-26 * np.sqrt(state[0]) / (1.5 * BOLTZMANN) * seconds
        return [-2 * state[0] / a - loss, loss]

    cold, radiated = solve_ivp(slopes, [start, 1], [hot, 0], rtol=1e-10).y[:, -1]
    assert cold < 0.8 * hot * start**2
    assert gas["Temperature"] == pytest.approx(cold, rel=1e-3)
    table = result.table("statistics")
    booked = table["radiated_energy"][-1] / table["mass"][-1]
    assert booked == pytest.approx(radiated * per_kelvin, rel=1e-3)
    balance = table["total_energy"] + table["redshifted_energy"] + table["radiated_energy"]
    assert balance == pytest.approx(balance[0], rel=2e-3)


def test_the_softening_is_comoving_up_to_its_physical_limit(tmp_path):
    side, a, softening = 10.0, 0.5, 0.2
    places = side * direct_sum.two_clumps(600, np.random.default_rng(1))
    masses = np.full(600, matter_in(side, FLAT) / 600)
    others = {1: {"Coordinates": places, "Masses": masses}}
    parameters = expanding_box(tmp_path, side, 0.49, FLAT, others=others) | EVERYTHING
    parameters |= {"time.end": a, "gravity": {"softening": softening, "tolerance": 1e-3}}
    for limit, comoving in [(1, softening), (0.03, 0.03 / a)]:
        settings = {"gravity.max_physical_softening": limit}
        found = run(tmp_path, parameters | settings, "--overwrite").snapshot(particle_type=1)
        targets = np.arange(0, 600, 6)
        pull, potential = direct_sum.field(found["Coordinates"], masses, comoving, targets, side)
        errors = length(found["Acceleration"][targets] - G * pull / a**2) / length(G * pull / a**2)
        assert errors.max() < 0.02
        assert found["Potential"][targets] == pytest.approx(
            G * potential / a, abs=5e-3 * G * np.abs(potential).max() / a
        )


def test_each_type_of_a_zoom_is_softened_by_its_own_spacing(tmp_path):
    coarse = lattice(4)
    fine = lattice(4) / 4
    unit = matter_in(100.0, FLAT) / 64
    others = {
        1: {"Coordinates": 100 * fine, "Masses": unit / 64},
        2: {"Coordinates": 100 * coarse[1:], "Masses": unit},
    }
    parameters = expanding_box(tmp_path, 100.0, 0.02, FLAT, others=others)
    result = run(tmp_path, parameters | {"time.end": 0.021})
    assert "softening of each type is [0.25, 0.25, 1, null, null, null]" in result.stdout


def imbalance(result):
    """What Layzer and Irvine's equation misses, over the potential energy at the end."""
    table = result.table("statistics")
    balance = table["total_energy"] + table["redshifted_energy"]
    return np.abs(balance - balance[0]).max() / abs(table["potential_energy"][-1])


def test_the_energy_of_a_small_box_balances_to_one_percent(tmp_path):
    settings = {"box.size": 20, "output.statistics_interval": 1e-9}
    result = run_problem(tmp_path, "lcdm", 8, settings)
    assert imbalance(result) < 0.01
    table = result.table("statistics")
    assert table["thermal_energy"][-1] > 0.01 * table["kinetic_energy"][-1]
    virial = 2 * (table["kinetic_energy"] + table["thermal_energy"]) + table["potential_energy"]
    loss = np.sum((virial[1:] + virial[:-1]) / 2 * np.diff(np.log(table["time"])))
    assert abs(table["redshifted_energy"][-1] - loss) < 1e-3 * abs(table["potential_energy"][-1])


@pytest.mark.parametrize("scheme", ["modern", "classic"])
def test_gas_that_converges_only_in_comoving_coordinates_is_not_heated(tmp_path, scheme):
    """The middle of the pancake turns around at z = 3."""
    settings = {"hydro.scheme": scheme, "time.end_redshift": 4}
    found = reported(run_problem(tmp_path, "zeldovich", 12, settings))
    assert found["central temperature"] == pytest.approx(
        100 * (5 / 101) ** 2 / 0.6 ** (2 / 3), 0.06
    )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"eos": {"type": "isothermal", "sound_speed": 1}}, "cannot have any but an ideal gas"),
        ({"box.boundaries": "open"}, "cannot have a box that is not periodic"),
        ({"time.fixed_step": 0.1}, "cannot have a fixed step"),
        ({"gravity.constant": 1}, "cannot have another G"),
        ({"sinks.enabled": True}, "cannot have sinks"),
        ({"driving.mach": 1}, "cannot have driven turbulence"),
        ({"mhd.field": [0, 0, 1]}, "cannot have a magnetic field"),
        ({"gravity.external": {"type": "point_mass", "mass": 1}}, "cannot have external fields"),
        ({"time.end": 1000}, "it is a scale factor"),
        ({"time.end_redshift": 99}, "is not after the start"),
        ({"time": {"end": 1, "end_redshift": 0}}, "time.end_redshift"),
        ({"cosmology.omega_lambda": 3}, "the expansion halts"),
        ({"cosmology.omega_baryon": 0.5}, "includes the baryons"),
        ({"gravity.mesh": 8}, "needs at least 15 cells"),
    ],
)
def test_what_cannot_expand_is_refused(tmp_path, settings, cause):
    path = write_parameters(tmp_path / "run.yml", uniform_gas(tmp_path, 0.1, 1.0) | settings)
    assert cause in asphodel("run", path, "--dry-run", status=2).stderr


@pytest.mark.parametrize("key", ["time.end_redshift", "gravity.max_physical_softening"])
def test_a_static_run_refuses_the_keys_of_cosmology(tmp_path, key):
    parameters = {"initial_conditions.problem": "box", key: 1}
    path = write_parameters(tmp_path / "run.yml", parameters)
    assert "needs a cosmological run" in asphodel("run", path, "--dry-run", status=2).stderr
