"""The program and the Python package have the constants of CODATA 2018 and IAU 2015."""

import numpy as np
import pytest
import unyt
import yaml
from astropy import units as u
from astropy.constants import codata2018, iau2015

from asphodel import Snapshot, constants, write_initial_conditions
from harness import lattice, run

ROUNDING = 1e-14
G = codata2018.G.cgs.value
SOLAR_MASS = iau2015.GM_sun.cgs.value / G
LENGTHS = {"pc": iau2015.pc, "kpc": iau2015.kpc, "AU": iau2015.au, "Rsun": iau2015.R_sun}


@pytest.mark.parametrize("length", LENGTHS)
def test_named_units_and_g_are_the_same_everywhere(tmp_path, length):
    write_initial_conditions(
        tmp_path / "ic.hdf5",
        lattice(5) * unyt.Unit(length),
        masses=2 * unyt.Unit("Msun"),
        temperature=10,
        units=(length, "Msun", "Myr"),
    )
    named = {"length": length, "mass": "Msun", "time": "Myr"}
    parameters = {"initial_conditions.file": "ic.hdf5", "units": named, "time.end": 1e-15}
    result = run(tmp_path, {**parameters, "output.precision": "double"})
    snapshot = Snapshot(result.snapshots[0])
    cm, s = LENGTHS[length].cgs.value, u.Myr.to(u.s)
    units = snapshot.units
    assert [units.length, units.mass, units.time] == pytest.approx([cm, SOLAR_MASS, s], ROUNDING)
    assert np.asarray(snapshot["Masses"]) == pytest.approx(2, 1e-7)
    assert snapshot["Coordinates"].to_value(length).max() == pytest.approx(0.9, 1e-12)
    assert float(snapshot.units.unit(mass=1).get_conversion_factor(unyt.g)[0]) == pytest.approx(
        constants.SOLAR_MASS, ROUNDING
    )

    used = yaml.safe_load((result.output / "used_parameters.yml").read_text())
    assert float(used["gravity"]["constant"]) == pytest.approx(
        G * SOLAR_MASS * s**2 / cm**3, ROUNDING, abs=0
    )
    weight = used["eos"]["mean_molecular_weight"]
    energy = 1.5 * 10 * (codata2018.k_B / codata2018.m_p).cgs.value / weight
    assert snapshot["InternalEnergy"].to_value("erg/g") == pytest.approx(energy, 1e-12)


def test_the_package_has_the_published_values():
    published = {
        "GRAVITATIONAL_CONSTANT": codata2018.G,
        "BOLTZMANN_CONSTANT": codata2018.k_B,
        "PROTON_MASS": codata2018.m_p,
        "SPEED_OF_LIGHT": codata2018.c,
        "LIGHT_YEAR": 1 * u.lyr,
    }
    for name, value in published.items():
        assert getattr(constants, name) == pytest.approx(value.cgs.value, ROUNDING, abs=0)
