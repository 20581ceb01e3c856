"""External fields, physical units and the temperature floor, in whole runs."""

import numpy as np
import pytest
from scipy import constants

from harness import EVERYTHING, assert_same_bits, lattice, run, write_ic
from measures import energy_drift, length
from orbits import CENTER, POTENTIALS, G, field_of, pull, run_stars
from sinks import ball, turning


@pytest.mark.quick
@pytest.mark.parametrize("name", POTENTIALS)
def test_circular_orbits_keep_their_radius_and_pace(tmp_path, name):
    radii = np.array([[0.3], [1], [4]])
    speeds = np.sqrt(radii * pull(name, radii))
    settings = {"gravity": {"constant": G, "external": field_of(name)}, "time.end": 1}
    result = run_stars(tmp_path, CENTER + radii * [1, 0, 0], speeds * [0, 1, 0], settings)
    end, angles = result.snapshot(-1, 4), speeds / radii
    exact = np.hstack([np.cos(angles), np.sin(angles), 0 * angles])
    np.testing.assert_allclose((end["Coordinates"] - CENTER) / radii, exact, atol=5e-3)
    np.testing.assert_allclose(end["Potential"], POTENTIALS[name](radii[:, 0]), rtol=5e-4)


def test_several_fields_add_up_on_any_number_of_ranks(tmp_path):
    rng = np.random.default_rng(1)
    offsets = rng.normal(size=(100, 3))
    offsets[0] *= 1e-4
    names, uniform = ["plummer", "hernquist", "nfw"], np.array([0.5, 0, -1])
    fields = [*map(field_of, names), {"type": "uniform", "acceleration": uniform}]
    settings = {"gravity": {"constant": G, "external": fields}, "time.end": 2}
    arguments = CENTER + offsets, rng.normal(size=(100, 3)), settings
    result = run_stars(tmp_path, *arguments)
    r = length(offsets)[:, None]
    exact = uniform - offsets / r * sum(pull(name, r) for name in names)
    np.testing.assert_allclose(result.snapshot(0, 4)["Acceleration"], exact, atol=1e-5)
    assert energy_drift(result) < 1e-3
    assert_same_bits(result, run_stars(tmp_path / "three", *arguments, ranks=3))


def test_a_planet_at_one_au_takes_a_year(tmp_path):
    settings = {
        "units": {"length": "AU", "mass": "Msun", "time": "yr"},
        "gravity.external": {"type": "point_mass", "mass": 1},
        "time.end": 1,
    }
    result = run_stars(tmp_path, [[1, 0, 0]], [[0, 2 * np.pi, 0]], settings)
    np.testing.assert_allclose(result.snapshot(-1, 4)["Coordinates"], [[1, 0, 0]], atol=3e-3)


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ({"type": "point_mass", "mass": 1, "radius": 0.1}, "takes no radius"),
        ({**field_of("nfw"), "acceleration": [0, 0, 1]}, "takes no acceleration"),
        ({"type": "uniform", "acceleration": [0, 0, 1], "mass": 1}, "takes no mass"),
        ({"type": "uniform", "acceleration": [0, 0, 1], "center": [0, 1, 0]}, "or center"),
    ],
)
def test_a_key_that_a_field_would_ignore_is_refused(tmp_path, field, cause):
    settings = {"gravity": {"constant": G, "external": [field_of("plummer"), field]}, "time.end": 1}
    message = run_stars(tmp_path, lattice(2), 0, settings, status=2).stderr
    assert "entry 2 of gravity.external" in message
    assert cause in message


@pytest.mark.parametrize(
    ("field", "warns"),
    [(field_of("plummer"), True), ({"type": "uniform", "acceleration": [0, 0, 1]}, False)],
)
def test_a_mass_without_units_gets_a_warning(tmp_path, field, warns):
    result = run_stars(tmp_path, lattice(2), 0, {"gravity.external": field, "time.end": 1})
    assert ("G has its cgs value" in result.stderr) == warns


def test_expanding_gas_cools_to_the_floor_and_no_further(tmp_path):
    positions = lattice(6) - 0.5
    path = write_ic(tmp_path / "ic.hdf5", positions, Velocities=10 * positions, InternalEnergy=0)
    parameters = {
        "initial_conditions": {"file": path, "temperature": 100},
        "units": {"length": "pc", "mass": "Msun", "velocity": "km/s"},
        "eos.mean_molecular_weight": 2.3,
        "time.end": 0.2,
        **EVERYTHING,
    }
    assert run(tmp_path / "free", parameters).snapshot()["Temperature"].max() < 40
    result = run(tmp_path, {**parameters, "eos.temperature_floor": 50})
    np.testing.assert_allclose(result.snapshot(0)["Temperature"], 100, rtol=1e-6)
    np.testing.assert_allclose(result.snapshot()["Temperature"], 50, rtol=1e-6)
    energy = 1.5 * constants.k * 50 / (2.3 * constants.m_p) / 1e6
    np.testing.assert_allclose(result.snapshot()["InternalEnergy"], energy, rtol=1e-5)


@pytest.mark.parametrize("radius", [None, 0.2])
def test_a_point_mass_swallows_the_gas_that_falls_in_and_books_it(tmp_path, radius):
    gas = ball(9)
    path = write_ic(tmp_path / "ic.hdf5", gas, Velocities=turning(gas, 0.05), InternalEnergy=1e-3)
    field = {"type": "point_mass", "mass": 1, "accretion_radius": radius}
    gravity = {"constant": 1, "external": field}
    result = run(tmp_path, {"initial_conditions.file": path, "gravity": gravity, "time.end": 1.0})
    table = result.table("statistics")
    assert table["accreted_mass"][-1] > 0.2
    assert np.ptp(table["mass"] + table["accreted_mass"]) < 1e-14
    turn = table["angular_momentum_z"] + table["accreted_angular_momentum_z"]
    assert np.ptp(turn) < 5e-3 * turn[0]
    energy = table["total_energy"] + table["accreted_energy"]
    assert abs(energy[-1] - energy[0]) < 0.02 * abs(energy[0])
    if radius:
        assert np.linalg.norm(result.snapshot()["Coordinates"], axis=1).min() > radius
    else:
        assert "swallows the gas within" in result.stdout


def test_gas_right_at_a_point_mass_does_not_spoil_the_account(tmp_path):
    gas = np.vstack([ball(7), [0, 0, 0]])
    path = write_ic(tmp_path / "ic.hdf5", gas, InternalEnergy=0.1)
    gravity = {
        "constant": 1,
        "external": {"type": "point_mass", "mass": 1, "accretion_radius": 0.1},
    }
    result = run(tmp_path, {"initial_conditions.file": path, "gravity": gravity, "time.end": 0.3})
    table = result.table("statistics")
    energy = table["total_energy"] + table["accreted_energy"]
    assert table["accreted_mass"][-1] > 0
    assert energy[-1] == pytest.approx(energy[0], rel=0.01)
