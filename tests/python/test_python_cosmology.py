"""A cosmological run in odd units, through our package and other people's readers."""

import numpy as np
import pytest

import asphodel
import cosmological_files as files
from cosmological_files import KPC, LAMBDA, MATTER, ODD, A, H
from harness import EVERYTHING, load_snapshot, run
from particle_files import set_up

LENGTH, MASS, SPEED = ODD
# What makes each stored number a physical one in cgs.
PHYSICAL = {
    "Coordinates": (A * LENGTH, "cm"),
    "Velocities": (SPEED, "cm/s"),
    "Masses": (MASS, "g"),
    "InternalEnergy": (SPEED**2, "erg/g"),
    "Density": (MASS / (A * LENGTH) ** 3, "g/cm**3"),
    "SmoothingLength": (A * LENGTH, "cm"),
    "Pressure": (MASS * SPEED**2 / LENGTH**3, "dyn/cm**2"),
    "Potential": (SPEED**2, "erg/g"),
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    directory = tmp_path_factory.mktemp("cosmological")
    settings = {"initial_conditions.file": files.swift_snapshot(directory / "ic.hdf5")}
    return run(directory, settings | EVERYTHING | {"time.end": 0.2501}).snapshots[0]


def assert_physical(path, name, ids, values, rtol=1e-6):
    expected = load_snapshot(path)[name] * PHYSICAL[name][0]
    found = np.asarray(values, dtype=float)[np.argsort(np.asarray(ids))]
    np.testing.assert_allclose(found, expected, rtol=rtol, err_msg=name)


def age_in_gigayears():
    a = np.linspace(0, A, 100001)[1:] - A / 200000
    rate = np.sqrt(MATTER / a**3 + (1 - MATTER - LAMBDA) / a**2 + LAMBDA)
    return np.mean(A / (a * rate)) * 1e3 * KPC / (1e7 * H) / 3.15576e16


def test_a_snapshot_holds_the_start_and_starts_it_again(path):
    files.assert_holds_the_truth(path)
    gas = load_snapshot(path)
    mean = files.BARYON * files.CRITICAL_DENSITY
    assert np.median(gas["Density"]) * MASS / LENGTH**3 == pytest.approx(mean, rel=0.05)
    pressure = 2 / 3 * gas["Density"] / A**3 * gas["InternalEnergy"]
    np.testing.assert_allclose(gas["Pressure"], pressure, rtol=1e-5)
    set_up(path)
    files.assert_holds_the_truth(path.with_name("set_up.hdf5"))


def test_our_package(path):
    snapshot = asphodel.Snapshot(path)
    assert (snapshot.scale_factor, snapshot.redshift) == (A, 3)
    assert (snapshot.cosmology.omega_matter, snapshot.cosmology.hubble) == (MATTER, H)
    assert snapshot.age.to_value("Gyr") == pytest.approx(age_in_gigayears())
    for name, (_, unit) in PHYSICAL.items():
        assert_physical(path, name, snapshot["ParticleIDs"], snapshot.physical(name).to(unit))
    whole = asphodel.Run(path.parent)
    assert whole.at(snapshot.time).path == path
    assert whole.statistics()["time"].units.is_dimensionless
    with pytest.raises(ValueError, match="Gyr"):
        whole.at("1 Gyr")


def test_swiftsimio(path):
    import swiftsimio

    data = swiftsimio.load(path)
    assert data.metadata.z == 3
    assert data.metadata.cosmology.age(3).value == pytest.approx(age_in_gigayears(), rel=1e-4)
    names = {"coordinates": "Coordinates", "velocities": "Velocities", "densities": "Density"}
    for field, name in (names | {"pressures": "Pressure"}).items():
        values = getattr(data.gas, field).to_physical().to(PHYSICAL[name][1])
        assert_physical(path, name, data.gas.particle_ids, values, rtol=2e-4)


def test_pynbody(path):
    import pynbody

    snapshot = pynbody.load(str(path))
    assert [snapshot.properties[key] for key in ("z", "h", "omegaM0")] == [3, H, MATTER]
    gas = snapshot.gas
    for field, name, unit in [
        ("pos", "Coordinates", "cm"),
        ("vel", "Velocities", "cm s^-1"),
        ("mass", "Masses", "g"),
        ("rho", "Density", "g cm^-3"),
        ("u", "InternalEnergy", "cm^2 s^-2"),
    ]:
        assert_physical(path, name, gas["iord"], gas[field].in_units(unit))
    assert_physical(path, "Coordinates", gas["iord"], A * gas["pos"].in_units("cm a"))


def test_yt(path):
    import yt

    import asphodel.yt_frontend

    dataset = yt.load(path)
    assert (dataset.current_redshift, dataset.hubble_constant) == (3, H)
    assert dataset.current_time.to_value("Gyr") == pytest.approx(age_in_gigayears())
    assert dataset.domain_width[0].to_value("Mpccm/h") == pytest.approx(20)
    data = dataset.all_data()
    ids = data["PartType0", "ParticleIDs"]
    for name, (_, unit) in PHYSICAL.items():
        assert_physical(path, name, ids, data["PartType0", name].to(unit))
    data = asphodel.to_yt(asphodel.Snapshot(path)).all_data()
    ids = data["PartType0", "particle_index"]
    assert_physical(path, "Density", ids, data["gas", "density"].to("g/cm**3"))
    assert_physical(path, "Coordinates", ids, data["PartType0", "particle_position"].to("cm"))


def test_a_simulation_is_changed_in_the_terms_that_it_shows(path):
    with asphodel.Simulation(path) as simulation:
        simulation.advance(0.26, progress=False)
        assert simulation.time.units.is_dimensionless
        before = {name: simulation[name] for name in ("Coordinates", "Velocities", "Density")}
        simulation["Temperature"] = "500 K"
        for name, values in before.items():
            np.testing.assert_allclose(simulation[name].d, values.d, rtol=5e-3, err_msg=name)
        np.testing.assert_allclose(simulation["Temperature"].d, 500, rtol=1e-6)
        place, speed = [[1.0, 2.0, 3.0]], [[0.5, 0.0, 0.0]]
        simulation.add_particles(place, velocities=speed, masses=1e-3, internal_energy=1e-2)
        np.testing.assert_allclose(simulation["Coordinates"].d[-1:], place)
        np.testing.assert_allclose(simulation["Velocities"].d[-1:], speed, atol=1e-6)
        with pytest.raises(asphodel.InputError, match="Omega_m"):
            simulation["Masses"] = 2 * simulation["Masses"]
        with pytest.raises(asphodel.InputError, match="scale factor"):
            simulation.advance("5 Gyr")
        simulation.advance(0.27, progress=False)
        assert simulation.snapshot().scale_factor == 0.27


def test_the_conserved_energy_counts_what_the_expansion_takes(tmp_path):
    parameters = {"initial_conditions": {"problem": "zeldovich", "resolution": 6}}
    result = asphodel.Run(run(tmp_path, parameters | {"time.end_redshift": 50}).output)
    statistics = result.statistics()
    assert statistics["redshifted_energy"].units == statistics["total_energy"].units
    assert abs(statistics["redshifted_energy"][-1]) > 0.1 * abs(statistics["total_energy"][-1])
    (axes,) = result.plot("conservation", panels="energy_drift").axes
    assert np.abs(axes.lines[0].get_ydata()).max() < 1e-3
