"""The files of every code start the same cosmological run, or are refused with the cause."""

import re

import h5py
import numpy as np
import pytest
import yaml

import cosmological_files as files
from cosmological_files import GADGET_UNIVERSE, MATTER, ODD, UNIVERSE, A, H, assert_holds_the_truth
from harness import asphodel, assert_same_snapshot, load_snapshot, recorded_parameters, run
from particle_files import set_up, write_hdf5

SNAPSHOT_TIMES = {"Time": A, "Redshift": 1 / A - 1}
ODD_UNITS = {"units": dict(zip(("length", "mass", "velocity"), ODD, strict=True))}


def gadget_in_swifts_units(path):
    return files.gadget_hdf5(path, ODD, {"Units": files.swift_units(ODD)}, **GADGET_UNIVERSE)


def converted_by_the_first_release(path):
    own = {"FormatVersion": 1, "Cosmological": 1, "HasUnits": 0}
    return files.gadget_hdf5(path, files.GADGET, {"Asphodel": own, "Policy": {}})


def table(path):
    particles, box = files.stored(ODD)
    names = "Coordinates", "Velocities", "Masses", "InternalEnergy", "ParticleIDs"
    zeros = np.zeros(files.SIDE**3)
    rows = [[*(of.get(n, zeros) for n in names), zeros + kind] for kind, of in particles.items()]
    header = f"# box_size = {box!r}\nx y z vx vy vz m u id type"
    np.savetxt(
        path, np.vstack([np.column_stack(r) for r in rows]), "%.17g", header=header, comments=""
    )
    return path


STARTS = {
    "GADGET-2": (files.gadget_binary, {}),
    "GADGET-2 in Mpc": (lambda path: files.gadget_binary(path, files.MEGAPARSEC), {}),
    "GADGET-2 in other units": (lambda path: files.gadget_binary(path, ODD), ODD_UNITS),
    "GADGET-2 with h spelled out": (
        lambda path: files.gadget_binary(path, files.MEGAPARSEC, universe=(0, 0, 0), box=0),
        UNIVERSE | {"units.length": "Mpc/h", "box.size": "2e4 h^-1 kpc"},
    ),
    "GADGET-4 binary": (lambda path: files.gadget_binary(path, new=True), UNIVERSE),
    "GADGET-4": (files.gadget_4, {"units": {"length": "Mpc", "mass": "Msun/h"}}),
    "GADGET-4 without h": (lambda path: files.gadget_4(path, h=1), {}),
    "AREPO": (
        lambda path: files.gadget_hdf5(path, ODD, {}, **GADGET_UNIVERSE, **files.gadget_units(ODD)),
        {},
    ),
    "GIZMO": (files.gizmo, {}),
    "SWIFT": (files.swift_snapshot, {}),
    "SWIFT's initial conditions": (files.swift_start, UNIVERSE | {"time.start_redshift": 3}),
    "monofonIC": (lambda path: files.swift_start(path, **SNAPSHOT_TIMES), UNIVERSE),
    "MUSIC": (
        lambda path: files.swift_start(
            path, **SNAPSHOT_TIMES, **GADGET_UNIVERSE, suggested_pmgrid=16
        ),
        {},
    ),
    "GADGET's numbers for SWIFT": (
        gadget_in_swifts_units,
        {"initial_conditions.convention": "gadget"},
    ),
    "the first release": (converted_by_the_first_release, UNIVERSE),
    "a table": (
        table,
        UNIVERSE | ODD_UNITS | {"initial_conditions.convention": "swift", "time.start": A},
    ),
}


@pytest.mark.parametrize("code", STARTS)
def test_every_code_gives_the_same_particles(tmp_path, code):
    write, settings = STARTS[code]
    result = set_up(write(tmp_path / "ic"), settings)
    assert result.stderr == ""
    assert_holds_the_truth(tmp_path / "set_up.hdf5")


REFUSALS = {
    "cosmological.*box.size, cosmology.omega_matter, cosmology.hubble": (
        lambda path: files.gadget_binary(path, universe=(0, 0, 0), box=0),
        {},
    ),
    "Omega_m = 0.35, but cosmology.omega_matter is 0.357": (
        files.gadget_binary,
        {"cosmology.omega_matter": 1.02 * MATTER},
    ),
    "Mpc for kpc": (
        lambda path: files.gadget_binary(path, files.MEGAPARSEC),
        {"units.length": "kpc"},
    ),
    "were over h": (gadget_in_swifts_units, {"initial_conditions.convention": "swift"}),
    "set initial_conditions.convention": (gadget_in_swifts_units, {}),
    "set time.start": (files.swift_start, UNIVERSE),
    "start at a = 0.5 .* those of a = 0.25": (files.gadget_binary, {"time.start_redshift": 1}),
    "w_0 = -0.9": (lambda path: files.swift_snapshot(path, w_0=-0.9), {}),
    "massive neutrinos": (lambda path: files.swift_snapshot(path, Omega_nu_0=1e-3), {}),
    "cosmology.hubble = 70": (
        lambda path: files.gadget_binary(path, universe=(0.35, 0.55, 70)),
        {},
    ),
    "time.end is '5 Gyr'.*scale factor": (files.gadget_binary, {"time.end": "5 Gyr"}),
    "only a cosmological run has Hubble's h": (
        files.swift_start,
        {"gravity": {"self": True, "softening": "1 kpc/h"}},
    ),
    "take_as_static runs it": (files.gadget_binary, {"cosmology.enabled": False}),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_what_is_missing_or_in_doubt_is_refused(tmp_path, cause):
    write, settings = REFUSALS[cause]
    assert re.search(cause, set_up(write(tmp_path / "ic"), settings, status=2).stderr)


def test_a_snapshot_of_today_goes_on_into_the_future(tmp_path):
    set_up(files.gadget_binary(tmp_path / "ic", a=1))
    assert_holds_the_truth(tmp_path / "set_up.hdf5", a=1)
    assert "reached the present" in set_up(tmp_path / "ic", {"time.end": None}, status=2).stderr


def test_another_h_keeps_gadgets_numbers(tmp_path):
    result = set_up(files.gadget_4(tmp_path / "ic"), {"cosmology.hubble": 0.9})
    assert "cosmology.hubble is 0.9, where" in result.stderr
    used = yaml.safe_load(recorded_parameters(tmp_path / "set_up.hdf5"))
    assert float(used["units"]["length"]) == pytest.approx(ODD[0] / 0.9)
    assert used["box"]["size"][0] == pytest.approx(files.BOX * H / ODD[0])


@pytest.mark.parametrize(("a", "kelvin"), [(1 / 301, 2.7255 * 301), (0.02, 2.7255 * 2500 / 151)])
def test_cold_gas_gets_the_temperature_of_its_time(tmp_path, a, kelvin):
    path = files.gadget_binary(tmp_path / "ic", a=a, edit=lambda p: p[0]["InternalEnergy"].fill(0))
    assert f"start at {kelvin:.4g} K" in set_up(path).stdout
    energy = load_snapshot(tmp_path / "set_up.hdf5")["InternalEnergy"] * 1e10
    np.testing.assert_allclose(
        energy, 1.5 * 1.380649e-16 * kelvin / (0.59 * 1.672622e-24), rtol=1e-6
    )


@pytest.mark.sanitize
def test_an_entropy_goes_with_the_physical_density(tmp_path):
    path = files.gadget_binary(tmp_path / "ic", entropy=1)
    entropy = files.stored(files.GADGET, H)[0][0]["InternalEnergy"]
    settings = {"initial_conditions.file": path, "time.end": 0.2501, "gravity.self": False}
    gas = run(tmp_path, settings).snapshot(0)
    expected = 1.5 * entropy * (gas["Density"] / A**3) ** (2 / 3)
    np.testing.assert_allclose(gas["InternalEnergy"], expected, rtol=1e-5)


@pytest.mark.parametrize("units", [{}, ODD_UNITS, {"units.length": "kpc/h"}])
def test_recorded_parameters_and_restarts_take_h_once(tmp_path, units):
    path = files.gadget_binary(tmp_path / "ic", ODD if units is ODD_UNITS else files.GADGET)
    settings = {"initial_conditions.file": path, "gravity.self": False, **units}
    settings |= {"time.start_redshift": 3, "output.snapshot_redshifts": [2.99]}
    first = run(tmp_path, settings | {"time.end_redshift": 2.99})
    assert_holds_the_truth(first.snapshots[0])
    run(tmp_path, settings | {"time.end_redshift": 2.98}, "--restart")
    again = tmp_path / "again"
    asphodel("run", first.output / "used_parameters.yml", "--set", f"output.directory={again}")
    assert_same_snapshot(first.snapshots[2], again / "snapshot_0002.hdf5")
    if not units:
        later = settings | {"time.end_redshift": 2.9, "time.start_redshift": 3.001}
        assert "time.start is" in run(tmp_path, later, "--restart", status=2).stderr


@pytest.mark.sanitize
def test_ranks_change_no_bit_of_the_start(tmp_path):
    path = files.gadget_binary(tmp_path / "ic", files.MEGAPARSEC)
    set_up(path)
    one = (tmp_path / "set_up.hdf5").rename(tmp_path / "one.hdf5")
    set_up(path, ranks=4)
    assert_same_snapshot(one, tmp_path / "set_up.hdf5")


def test_particles_of_neutrinos_are_refused(tmp_path):
    path = write_hdf5(tmp_path / "ic", files.stored(ODD)[0])
    with h5py.File(path, "a") as file:
        file["PartType6/Coordinates"] = np.ones((2, 3))
    assert "neutrinos" in set_up(path, status=2).stderr


def test_the_example_of_gadget_2_needs_only_what_its_header_lacks(tmp_path, shared):
    (tmp_path / "ic").symlink_to(shared / "data" / "lcdm_gas_littleendian.dat")
    lacking = {"box.size": 50000, "cosmology": {"omega_matter": 0.3, "hubble": 0.7}}
    assert "kpc/h" in set_up(tmp_path / "ic", lacking).stdout
