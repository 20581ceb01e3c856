"""Magnetic fields of systems, and the medium around clouds."""

import numpy as np
import pytest
import unyt

from asphodel import Run, Simulation, setup
from measures import length
from pieces import MSUN, PC, G, in_cgs, run_system

RADIUS = 0.02 * PC


@pytest.fixture(scope="module")
def cloud():
    return setup.turbulent_cloud("1 Msun", "0.02 pc", count=700, virial_parameter=0)


def cube(size="1 pc", **changes):
    given = {"mass": "1 Msun", "temperature": 10, "count": 216, "arrangement": "lattice"}
    return setup.box(size, **given | changes)


def field_of(system):
    return system.datasets()[0]["MagneticField"]


def swirl(positions):
    """Differs at each place, and has no divergence."""
    return positions.to_value("pc")[:, [1, 2, 0]] * [1, 2, 3] * unyt.Unit("uG")


def test_a_core_has_the_field_of_its_mass_to_flux_ratio(cloud):
    """With the critical ratio as Phantom has it, for a permeability of 1 and G = 1."""
    critical = 2 / 3 * 0.53 * np.sqrt(5 / np.pi)
    gauss = np.sqrt(4 * np.pi * G) * MSUN / (np.pi * RADIUS**2 * 5 * critical)
    assert np.abs(field_of(cloud.magnetized(mass_to_flux=5)) / gauss - [0, 0, 1]).max() < 1e-12


def test_a_box_has_the_mass_to_flux_of_its_columns():
    system = cube(["1 pc", "2 pc", "3 pc"]).magnetized(mass_to_flux=2, axis=[0, -1, 0])
    critical = 0.126 / np.sqrt(G)
    assert MSUN / (field_of(system)[:, 1] * 3 * PC**2) == pytest.approx(-2 * critical, rel=0.003)


def test_a_cloud_gets_a_thin_periodic_medium_with_the_same_field(cloud):
    system = cloud.magnetized("2 nT", axis="x").moved(["1 pc", 0, 0], velocity=[0, "1 km/s", 0])
    positions, velocities, masses = in_cgs(system)
    radii = length(positions - 2 * RADIUS) / RADIUS
    assert radii[:700].max() < 1.05
    assert radii[700:].min() > 1
    assert 0 < positions.min() < 0.1 * positions.max() < 0.4 * RADIUS
    assert masses[700:].sum() / (48 / np.pi - 1) / MSUN == pytest.approx(1 / 30, rel=0.2)
    assert np.ptp(masses) == 0
    assert np.abs(velocities - [0, 1e5, 0]).max() < 1e-6
    assert np.abs(field_of(system) - [2e-5, 0, 0]).max() < 1e-18
    sections = system.parameters()
    assert (sections["box"]["boundaries"], sections["mhd"]) == ("periodic", {"enabled": True})
    assert "mhd" not in cloud.parameters()


def test_a_box_of_ones_own_is_the_medium_and_a_far_sink_stays_in_its_place(cloud):
    magnetized = cloud.magnetized("1 mG")
    gas = {"gamma": 1, "mean_molecular_weight": 2.3, "mass": "0.3 Msun"}
    around = cube("0.1 pc", **gas)
    assert np.array_equal(in_cgs(around + magnetized)[0], in_cgs(around + cloud)[0])
    assert (field_of(around + magnetized) == [0, 0, 1e-3]).all()
    assert len(field_of(cloud.magnetized("1 mG", medium=False))) == 700
    system = magnetized + setup.sink("1 Msun", "10 au").moved([0, "0.1 pc", 0])
    offset = in_cgs(system, 5)[0][0] - in_cgs(system)[0][:700].mean(axis=0)
    assert offset / PC == pytest.approx([0, 0.1, 0])


def test_a_field_goes_along_when_its_piece_is_moved_turned_and_put_in_orbit(cloud):
    start = cloud.moved(["0.3 pc", 0, "0.1 pc"]).magnetized(swirl, medium=False)
    x, y, z = in_cgs(start)[0].T / PC
    expected = np.column_stack([y, 2 * z, 3 * x])
    assert field_of(start) * 1e6 == pytest.approx(expected)
    turned = start.moved([0, "1 pc", 0]).rotated("90 deg", "x").spun("1 Myr").rotated("90 deg", "z")
    pair = setup.orbit(turned, setup.sink("1 Msun"), semimajor_axis="1 pc")
    assert field_of(pair) * 1e6 == pytest.approx(expected[:, [2, 0, 1]])
    tilted = cloud.magnetized("1 G").rotated("30 deg", "y")
    assert np.abs(field_of(tilted) - [0.5, 0, 0.75**0.5]).max() < 1e-15


def test_a_function_sees_the_places_in_a_box_before_it_is_shifted():
    system = cube().magnetized(swirl)
    x, y, z = in_cgs(system)[0].T / PC - 0.5
    assert field_of(system) * 1e6 == pytest.approx(np.column_stack([y, 2 * z, 3 * x]))


def test_functions_add_up_and_a_uniform_field_counts_once(cloud):
    apart = ["0.1 pc", 0, 0]
    one = cloud.magnetized(["1 uG", 0, "2 uG"])
    assert (field_of(one + one.moved(apart)) == field_of(one)[0]).all()
    one = cloud.magnetized(swirl, medium=False)
    x, y, z = in_cgs(pair := one + one.moved(apart))[0].T / PC
    assert field_of(pair) * 1e6 == pytest.approx(np.column_stack([2 * y, 4 * z, 6 * x - 0.3]))
    assert (field_of(pair.magnetized("1 G")) == [0, 0, 1]).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda c: c.magnetized(), "exactly one of field and mass_to_flux"),
        (lambda c: c.magnetized(1e-5), "field needs its unit"),
        (lambda c: c.magnetized("1 g"), "needs a unit such as G"),
        (lambda c: c.magnetized(["1 G", "1 G"]), "three components"),
        (lambda c: c.magnetized(["1 G", 0, 0], axis="y"), "has its own"),
        (lambda c: c.magnetized(lambda r: r.d), "returns needs its unit"),
        (lambda c: c.magnetized(lambda r: swirl(r).T), r"returns the shape \(3, 700\)"),
        (lambda c: c.magnetized(lambda r: swirl(r) * np.nan), "is not finite"),
        (lambda c: c.magnetized(mass_to_flux=0), "is not positive"),
        (lambda c: (c + c.moved(["1 pc", 0, 0])).magnetized(mass_to_flux=5), "of one cloud"),
        (lambda _: cube().magnetized(mass_to_flux=5, axis=[1, 1, 0]), "one of its edges"),
        (lambda _: setup.sink("1 Msun").magnetized("1 G"), "only gas"),
        (lambda c: c.magnetized("1 G") + c.magnetized("2 G").moved(["1 pc", 0, 0]), "all space"),
        (lambda c: c.magnetized("1 G", density_contrast=1000).datasets(), "needs 216"),
        (lambda c: c.magnetized("1 G", box_size="1 kpc").datasets(), "smaller box_size"),
    ],
)
def test_a_bad_field_is_refused(cloud, make, message):
    with pytest.raises(ValueError, match=message):
        make(cloud)


@pytest.mark.parametrize("units", [{}, {"length": "km", "mass": "Mjup", "time": "day"}])
def test_the_written_files_run_with_the_energy_of_their_field(tmp_path, cloud, units):
    system = cloud.magnetized("100 uG", axis=[1, 2, 2])
    run_system(tmp_path, system, time={"end": "10 yr"}, output={"snapshot_times": [0]}, units=units)
    run = Run(tmp_path / "out")
    assert np.abs(run[0]["MagneticField"].to_value("uG") * 0.03 - [1, 2, 2]).max() < 1e-5
    volume = (run[0]["Masses"] / run[0]["Density"]).to_value("cm**3").sum()
    assert volume == pytest.approx((4 * RADIUS) ** 3, rel=0.25)
    energy = run.statistics()["magnetic_energy"][0].to_value("erg")
    assert energy == pytest.approx(1e-8 / (8 * np.pi) * volume, rel=1e-4)


def test_a_cloud_that_is_added_to_a_run_brings_its_field_and_no_medium(cloud):
    around = cube("0.2 pc", mass="0.3 Msun", gamma=1, mean_molecular_weight=2.3)
    with Simulation(around.magnetized("20 uG")) as simulation:
        added = simulation.add(cloud.magnetized("20 uG").moved(["0.1 pc"] * 3))
        assert len(added) == 700
        assert simulation["magnetic_field_strength"].to_value("uG")[-700:] == pytest.approx(20)


@pytest.mark.slow
def test_the_medium_confines_a_bonnor_ebert_sphere(tmp_path):
    """In a medium of its own temperature, its half-mass radius would nearly triple."""
    sphere = setup.bonnor_ebert("1 Msun", count=4000, xi=3)
    run_system(tmp_path, sphere.magnetized(mass_to_flux=10))
    run = Run(tmp_path / "out")
    # The isothermal sphere's central density is 2.896 times that at xi = 3.
    pressures, ids = run[0]["Pressure"].d, run[0]["ParticleIDs"]
    offsets = run[0]["Coordinates"].d - run[0].box_size.d / 2
    central = pressures[np.argsort(length(offsets))[:30]].mean()
    assert central / np.median(pressures[ids > 4000]) == pytest.approx(2.896, rel=0.05)
    radii = []
    for snapshot in run:
        own = snapshot["Coordinates"].d[snapshot["ParticleIDs"] <= 4000]
        radii.append(np.median(length(own - own.mean(axis=0))))
    assert np.abs(np.array(radii) / radii[0] - 1).max() < 0.4
