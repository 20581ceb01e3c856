"""The unit of the magnetic field, in files, in running simulations and in yt."""

import astropy.units
import h5py
import numpy as np
import pytest
import unyt

import asphodel
from asphodel import Simulation
from harness import lattice, run_problem

MU_0 = 4e-7 * np.pi
ODD = ("3e16 cm", "2e33 g", "5e11 s")
# The gas in SI: a field with a strength of 13 nT, a density and a pressure.
TESLA, DENSITY, PRESSURE = np.array([3e-9, -4e-9, 12e-9]), 2e-16, 1e-11
# Units, the permeability, the numbers of that field, and the name of their unit.
CONVENTIONS = {
    "gauss": (ODD, None, TESLA * 1e4, "G"),
    "tesla": (("m", "kg", "s"), MU_0, TESLA, "T"),
    "code": (ODD, 1, TESLA / np.sqrt(MU_0 * 2e30 / 3e14 / 5e11**2), "code_magnetic"),
}


def write(path, side=6, **arguments):
    asphodel.write_initial_conditions(
        path,
        lattice(side) * 1e15 * unyt.m,
        masses=DENSITY * 1e45 / side**3 * unyt.kg,
        internal_energy=1.5 * PRESSURE / DENSITY * unyt.Unit("J/kg"),
        box_size=1e15 * unyt.m,
        **arguments,
    )
    return path


def assert_has_the_field(gas):
    field = gas["MagneticField"].to("G")
    assert np.abs(field.to_value("T") / TESLA - 1).max() < 1e-6
    assert gas["magnetic_field_strength"].to("G").to_value("uG") == pytest.approx(130, rel=1e-6)
    density, pressure = gas["Density"].to_value("kg/m**3"), gas["Pressure"].to_value("Pa")
    magnetic = 13e-9**2 / (2 * MU_0)
    assert gas["magnetic_pressure"].to_value("Pa") / magnetic == pytest.approx(1, rel=1e-5)
    assert gas["plasma_beta"].d == pytest.approx(pressure / magnetic, rel=1e-5)
    speed = 13e-9 / np.sqrt(MU_0 * density)
    assert gas["alfven_speed"].to_value("m/s") == pytest.approx(speed, rel=1e-5)


@pytest.fixture(params=CONVENTIONS)
def started(request, tmp_path):
    units, permeability, numbers, name = CONVENTIONS[request.param]
    path = write(
        tmp_path / "ic.hdf5", units=units, magnetic_field=numbers, permeability=permeability
    )
    with Simulation(path, mhd={"enabled": True}) as simulation:
        yield simulation, numbers, name


def test_runs_and_snapshots_keep_the_numbers_and_know_what_they_mean(started):
    simulation, numbers, name = started
    for gas in simulation, simulation.snapshot():
        assert str(gas["MagneticField"].units) == name
        assert np.abs(gas["MagneticField"].d / numbers - 1).max() < 1e-6
        assert_has_the_field(gas)


def test_a_run_takes_a_field_in_any_unit_or_as_its_own_numbers(started):
    simulation, numbers, _ = started
    for given in (
        ["30 uG", "-40 uG", "120 uG"],
        TESLA * unyt.T,
        TESLA * 1e4 * astropy.units.G,
        numbers,
    ):
        simulation["MagneticField"] *= 2
        assert simulation["MagneticField"].d[0] / numbers == pytest.approx(2, rel=1e-6)
        simulation["MagneticField"] = given
        assert_has_the_field(simulation)
    with pytest.raises(ValueError, match="MagneticField is in km, and needs a unit such as G"):
        simulation["MagneticField"] = "1 km"
    gas = {"masses": simulation["Masses"][0], "internal_energy": simulation["InternalEnergy"][0]}
    for place, given in (1, numbers), (5, TESLA * unyt.T):
        places = np.full((1, 3), place * 1e15 / 6) * unyt.m
        (added,) = simulation.add_particles(places, magnetic_field=given, **gas)
        own = simulation["MagneticField"].d[simulation["ParticleIDs"] == added]
        assert own[0] / numbers == pytest.approx(1, rel=1e-6)


@pytest.mark.parametrize("started", ["code"], indirect=True)
def test_yt_derives_the_same_from_the_field(started):
    import yt

    import asphodel.yt_frontend

    snapshot = started[0].snapshot()
    for dataset in yt.load(snapshot.path), asphodel.to_yt(snapshot):
        data = dataset.all_data()
        assert data["gas", "magnetic_field_y"].to_value("uG") == pytest.approx(-40, rel=1e-6)
        for name, unit in ("plasma_beta", ""), ("alfven_speed", "km/s"):
            ours = snapshot[name].to_value(unit)
            assert data["gas", name].to_value(unit).mean() == pytest.approx(ours.mean(), rel=1e-5)


def test_a_run_without_a_field_does_not_drop_that_of_new_gas(tmp_path):
    piece = asphodel.setup.box("1 au", mass="1 g", temperature=9, count=125, arrangement="lattice")
    with Simulation(write(tmp_path / "ic.hdf5")) as simulation:
        with pytest.raises(ValueError, match="started without"):
            simulation.add(piece.magnetized("1 G"))
        with pytest.raises(ValueError, match="started without"):
            simulation.add_particles([[1, 1, 1]], masses=1, temperature=9, magnetic_field=TESLA)


def test_a_profile_along_an_axis_shows_the_field_across_it(tmp_path):
    path = write(tmp_path / "ic.hdf5", magnetic_field=TESLA * unyt.T)
    with Simulation(path, mhd={}) as simulation:
        panels = simulation.snapshot().plot("profile", along="y").axes[4:]
    assert [axes.get_ylabel() for axes in panels] == [f"magnetic field {a} [μG]" for a in "xz"]
    assert [axes.lines[0].get_ydata()[0] for axes in panels] == pytest.approx([30, 120])


def test_a_shock_tube_shows_its_field_against_the_exact_one(tmp_path):
    snapshot = asphodel.Snapshot(
        run_problem(tmp_path, "ryu_jones", 64, {"kernel.dim": 1}).snapshots[-1]
    )
    lines = snapshot.plot("profile", panels="magnetic_field_y").axes[0].lines
    means, exact = (line.get_xydata().T for line in lines[1:])
    assert np.median(np.abs(means[1] / np.interp(means[0], *exact) - 1)) < 0.03
    assert snapshot["MagneticFluxDensities"].units == snapshot["MagneticField"].units


def test_a_field_with_a_unit_is_written_with_its_permeability(tmp_path):
    path = write(tmp_path / "ic.hdf5", units=("km", "kg", "s"), magnetic_field=TESLA * unyt.T)
    with h5py.File(path) as file:
        field = file["PartType0/MagneticField"]
        pressure = np.sum(field[0] ** 2) / (2 * field.attrs["Permeability"][0])
        assert field[0] == pytest.approx([3e-5, -4e-5, 12e-5])
    assert pressure / 1e3 / (13e-9**2 / (2 * MU_0)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"magnetic_field": "1 uG"}, "needs three components"),
        ({"magnetic_field": [1, 0]}, r"has shape \(2,\)"),
        ({"magnetic_field": [0, 0, np.nan]}, "is not finite"),
        ({"magnetic_field": [0, 0, "1 g"]}, "is in g, and needs a unit such as G"),
        ({"magnetic_field": [0, 0, 1], "types": 1}, "is for gas"),
        ({"magnetic_field": [0, 0, 1], "permeability": 0}, "not a positive number"),
        ({"magnetic_field": [0, 0, 1], "extras": {"MagneticField": 1}}, "another dataset"),
        ({"permeability": 1}, "and there is none"),
    ],
)
def test_a_bad_field_is_not_written(tmp_path, arguments, message):
    with pytest.raises(ValueError, match=message):
        write(tmp_path / "ic.hdf5", **arguments)
    assert not list(tmp_path.iterdir())
