"""A magnetic field keeps its physical size on its way from and to any file."""

import h5py
import numpy as np
import pytest
import sarracen
import swiftsimio

from asphodel import Simulation
from harness import asphodel, assert_same_bits, load_csv, load_snapshot, run
from magnetic_files import (
    CODE_UNIT,
    COUNT,
    FIELD,
    LENGTH,
    MASS,
    ON,
    OTHER_UNITS,
    ROOT_OF_PRESSURE,
    RUN_UNITS,
    SWIFT_UNITS,
    TIME,
    complaint,
    gas,
    in_gauss,
    permeability,
    started,
    write_field,
)
from particle_files import gadget_bytes, info, set_up, write_hdf5
from phantom_dumps import BOX, UNITS, cube, write_dump

CODE = {"mhd.permeability": 1}
SWIFT_NAME = {"name": "MagneticFluxDensities"}
# A kilogram per ampere and squared second is 1e4 gauss.
SWIFT_GAUSS = 1e4 * (MASS / 1e3) / TIME**2 / 1e10
# Its run had mu_0 = 1, and four times the snapshot's unit of mass.
SWIFT_SNAPSHOT = {
    "Units": SWIFT_UNITS,
    "InternalCodeUnits": SWIFT_UNITS | {"Unit mass in cgs (U_M)": 4 * MASS},
    "PhysicalConstants/InternalUnits": {"vacuum_permeability": 1.0},
}
SOURCES = {
    "bare": ({}, ON, 1),
    "bare in other units": ({}, ON | OTHER_UNITS, 1),
    "bare in tesla": ({}, OTHER_UNITS | {"mhd.unit": "T"}, 1e4),
    "bare in code units": ({}, OTHER_UNITS | CODE, CODE_UNIT),
    "no units": ({"groups": {}}, ON, 1),
    "the run's units": ({"groups": {}}, RUN_UNITS | CODE, CODE_UNIT),
    "stated": ({"attributes": {"Permeability": 4.0}}, OTHER_UNITS, CODE_UNIT / 2),
    "contradicted": ({"attributes": {"Permeability": 4.0}}, CODE, CODE_UNIT / 2),
    "SWIFT": (SWIFT_NAME, ON | OTHER_UNITS, SWIFT_GAUSS),
    "SWIFT with its own mu_0": (SWIFT_NAME, CODE, CODE_UNIT),
    "SWIFT snapshot": (SWIFT_NAME | {"groups": SWIFT_SNAPSHOT}, CODE, CODE_UNIT / 2),
    "AREPO": ({"attributes": {"to_cgs": ROOT_OF_PRESSURE}}, ON | OTHER_UNITS, ROOT_OF_PRESSURE),
    "early AREPO": (
        {"groups": {"Units": SWIFT_UNITS, "Config": {"MHD": ""}}},
        {"mhd.unit": "G"},
        ROOT_OF_PRESSURE,
    ),
    "GIZMO": ({"UnitMagneticField_In_Gauss": 1e4}, CODE, 1e4),
}


@pytest.mark.parametrize(("file", "settings", "gauss"), SOURCES.values(), ids=SOURCES)
def test_each_source_has_its_own_unit(tmp_path, file, settings, gauss):
    path = started(write_field(tmp_path, **file), settings)
    np.testing.assert_allclose(in_gauss(path), FIELD * gauss, rtol=1e-12)


def test_only_a_run_with_a_field_turns_it_on(tmp_path):
    bare = write_field(tmp_path)
    assert "leaves unread unless mhd.enabled is true" in set_up(bare).stderr
    assert "MagneticField" not in load_snapshot(tmp_path / "set_up.hdf5")
    ours = started(bare, {"mhd.unit": "uG"}).rename(tmp_path / "ours.hdf5")
    assert info(ours)["magnetism"] == "a field in microgauss"
    np.testing.assert_array_equal(load_snapshot(started(ours, OTHER_UNITS))["MagneticField"], FIELD)
    assert "MagneticField" not in load_snapshot(started(ours, {"mhd.enabled": False}))
    with h5py.File(ours, "a") as file:
        del file["PartType0/MagneticField"], file["PartType0/MagneticFluxDensities"]
    assert "or 'mhd.enabled: false'" in complaint(ours, {})


def test_swiftsimio_reads_the_field_in_its_unit(tmp_path):
    path = started(write_field(tmp_path), CODE)
    found = swiftsimio.load(path).gas.magnetic_flux_densities.to_physical_value("T")
    # It rounds each unit to five digits.
    np.testing.assert_allclose(found * 1e4, FIELD * CODE_UNIT, rtol=2e-4)
    with h5py.File(path) as file:
        assert file["PartType0/MagneticField"].attrs["to_cgs"] == pytest.approx(CODE_UNIT)


def test_in_a_plane_code_units_keep_the_alfven_speed_and_the_gauss_needs_its_depth(tmp_path):
    plane = gas(MagneticField=FIELD[:, :2], Coordinates=np.random.default_rng(1).random((COUNT, 2)))
    path = write_hdf5(tmp_path / "ic.hdf5", plane, {"Units": SWIFT_UNITS}, BoxSize=1.0)
    longer = {"units": {"length": 4 * LENGTH, "mass": MASS, "time": TIME}}
    found = load_snapshot(started(path, longer | CODE))
    density = found["Masses"].sum() / 0.25**2
    np.testing.assert_allclose(found["MagneticField"] / np.sqrt(density), FIELD * [0.25, 0.25, 0])
    assert "one unit of length thick" in complaint(path, longer | ON)


@pytest.mark.parametrize("name", ["a.hdf5", "a.csv", "a.txt", "a_00000"])
def test_convert_keeps_the_physical_field(tmp_path, name):
    source = write_field(tmp_path, attributes={"Permeability": 4.0})
    asphodel("convert", source, tmp_path / name)
    # A dump's unit of mass takes up the difference between the two codes' G.
    tolerance = 2e-4 if name == "a_00000" else 1e-12
    np.testing.assert_allclose(in_gauss(started(tmp_path / name)), FIELD * CODE_UNIT / 2, tolerance)


def test_convert_invents_no_unit(tmp_path):
    asphodel("convert", write_field(tmp_path), tmp_path / "a.hdf5")
    asphodel("convert", tmp_path / "a.hdf5", tmp_path / "a.csv")
    np.testing.assert_array_equal(load_csv(tmp_path / "a.csv")["By"], FIELD[:, 1])
    np.testing.assert_allclose(in_gauss(started(tmp_path / "a.csv", CODE)), FIELD * CODE_UNIT)


def test_sarracen_reads_the_field_of_a_written_dump(tmp_path):
    asphodel("convert", write_field(tmp_path), tmp_path / "a_00000")
    dump = sarracen.read_phantom(str(tmp_path / "a_00000"))
    found = dump[["Bx", "By", "Bz"]].to_numpy() * dump.params["umagfd"]
    np.testing.assert_allclose(found, FIELD, rtol=2e-4)


@pytest.mark.sanitize
def test_a_dump_of_several_processes_gives_its_field(tmp_path):
    particles, fields = cube(4), dict(zip(["Bx", "By", "Bz"], FIELD.T, strict=True))
    particles["h"][5] *= -1
    options = {"ieos": 1, "cuts": (20,), **BOX}
    path = write_dump(tmp_path, particles, fields=fields | {"psi": FIELD[:, 0]}, **options)
    assert "unread" not in set_up(path, ranks=3).stderr
    assert permeability(tmp_path / "set_up.hdf5") == 1
    unit = np.sqrt(4 * np.pi * UNITS["umass"] / UNITS["udist"]) / UNITS["utime"]
    np.testing.assert_allclose(in_gauss(started(path, RUN_UNITS)), np.delete(FIELD, 5, 0) * unit)
    write_dump(tmp_path, particles, fields={tag: b[:-1] for tag, b in fields.items()}, **options)
    assert "the count of its magnetic fields" in complaint(path, {})


def test_gadgets_labeled_block_is_in_gauss(tmp_path):
    block = {"RHO": [("BFLD", FIELD.astype(">f4").tobytes())]}
    path = tmp_path / "ic.dat"
    path.write_bytes(gadget_bytes(gas(), ">", labels=True, extra=block))
    np.testing.assert_allclose(in_gauss(started(path, RUN_UNITS | ON)), FIELD)


def write_table(directory, names, above=""):
    rows = np.c_[gas()[0]["Coordinates"], np.ones((COUNT, 2)), FIELD]
    np.savetxt(directory / "ic.txt", rows, header=f"{above}\nx y z mass u {names}")
    return directory / "ic.txt"


@pytest.mark.parametrize(
    ("names", "above", "gauss"),
    [
        ("BX BY BZ", "", 1),
        ("B_x [µG] B_y (mG) B_z[tesla]", "", [1e-6, 1e-3, 1e4]),
        ("Bx By Bz\npc pc pc Msun (km/s)^2 uG uG mG", "", [1e-6, 1e-6, 1e-3]),
        ("bx_nT by_nT bz_nT", "", 1e-5),
        ("MagneticField_0 MagneticField_1 MagneticField_2", "permeability = 1", CODE_UNIT),
        ("Bx By Bz", "units: SI", 1e4),
        ("Bx By Bz", "units: pc, Msun, km/s, mG", 1e-3),
        ("Bx By Bz", "The magnetic field is in microgauss.", 1e-6),
        ("Bx By Bz", "field_unit = nT", 1e-5),
    ],
)
def test_a_table_has_its_units_beside_or_above_the_names(tmp_path, names, above, gauss):
    path = started(write_table(tmp_path, names, above), RUN_UNITS | ON)
    np.testing.assert_allclose(in_gauss(path), FIELD * gauss)


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ("Bx By other", "ic.txt:2: there is no column Bz"),
        ("Bx B_x Bz", "two columns hold Bx"),
        ("Bx[G] By Bz", "only one of the columns"),
        ("Bx[km] By[km] Bz[km]", "cannot be in 'km'"),
        ("Bx[code] By[code] Bz[code]", "states no unit for its magnetic field"),
        ("Bx[uG] By[uG] Bz[uG]", "state no units"),
    ],
)
def test_columns_that_make_no_field_are_refused(tmp_path, names, words):
    assert words in complaint(write_table(tmp_path, names), ON)


def test_a_flawed_field_stops_only_a_run_that_reads_it(tmp_path):
    path = write_hdf5(tmp_path / "ic.hdf5", gas(MagneticField=FIELD[1:]))
    assert "has 63 rows of 3 values" in complaint(path, ON)
    asphodel("convert", path, tmp_path / "a.csv")
    flawed = FIELD.copy()
    flawed[40, 1] = np.nan
    write_hdf5(path, gas(MagneticField=flawed))
    assert "particle 41 has MagneticField = nan" in complaint(path, ON, ranks=2)


def test_a_restart_and_a_converted_checkpoint_keep_the_unit_that_the_file_gave(tmp_path):
    path = write_field(tmp_path, attributes={"Permeability": 40.0})
    settings = {"initial_conditions.file": path, "output.snapshot_interval": 0.01, "time.end": 0.02}
    settings |= {"box.boundaries": "open"}
    whole = run(tmp_path / "whole", settings)
    run(tmp_path / "split", settings | {"time.end": 0.01})
    path.unlink()
    split = run(tmp_path / "split", settings, "--restart")
    assert_same_bits(whole, split)
    asphodel("convert", split.output / "checkpoint.hdf5", tmp_path / "last.hdf5")
    assert permeability(tmp_path / "last.hdf5") == 40
    np.testing.assert_array_equal(in_gauss(tmp_path / "last.hdf5"), in_gauss(whole.snapshots[-1]))


@pytest.mark.filterwarnings("ignore:.*(left unread|h is capped):RuntimeWarning")
def test_gas_that_joins_a_run_brings_its_field_or_gets_that_of_the_formula(tmp_path):
    settings = {"box": {"boundaries": "open"}, "mhd": {"unit": "uG", "field": ["x", 0, 0]}}
    simulation = Simulation(write_field(tmp_path), **settings)
    for shift, datasets in (1, {"MagneticField": FIELD}), (2, {}):
        particles = gas(Coordinates=gas()[0]["Coordinates"] + shift, **datasets)
        path = write_hdf5(tmp_path / "new.hdf5", particles, UnitMagneticField_In_Gauss=1e-3)
        simulation.add(path)
    order = np.argsort(simulation.read("ParticleIDs"))
    first, second, third = np.split(np.asarray(simulation.read("MagneticField"))[order], 3)
    x = gas()[0]["Coordinates"][:, 0]
    np.testing.assert_allclose([first[:, 0], third[:, 0]], [x, x + 2], rtol=1e-5)
    np.testing.assert_allclose(second, 1e3 * FIELD, rtol=1e-5)
