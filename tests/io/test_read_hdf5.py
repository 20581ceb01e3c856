"""HDF5 files as initial conditions, and the checks of values that all formats share."""

import h5py
import numpy as np
import pytest

from particle_files import (
    assert_same_particles,
    converted,
    info,
    read_hdf5,
    refusal,
    sample,
    set_up,
    split,
    without,
    write_hdf5,
)

GADGET_UNITS = {"UnitLength_in_cm": 3e16, "UnitMass_in_g": 2e33, "UnitVelocity_in_cm_per_s": 6e4}
SWIFT_UNITS = {
    "Unit length in cgs (U_L)": [3e16],
    "Unit mass in cgs (U_M)": [2e33],
    "Unit time in cgs (U_t)": [5e11],
}


def with_gas(**datasets):
    """The sample, with datasets of its gas replaced, or removed by None."""
    gas = sample()[0] | datasets
    return sample() | {0: {name: values for name, values in gas.items() if values is not None}}


def test_swift_names_types_and_smoothing_lengths_are_translated(tmp_path):
    gas = sample()[0]
    stored = with_gas(
        **dict.fromkeys(["InternalEnergy", "Density", "SmoothingLength"]),
        InternalEnergies=gas["InternalEnergy"].astype(">f8")[:, None],
        Densities=gas["Density"].astype("f2"),
        SmoothingLengths=gas["SmoothingLength"] / 2,
        ParticleIDs=gas["ParticleIDs"].astype("i4"),
    )
    groups = {"HydroScheme": {"Kernel gamma": [2.0]}}
    counts = [11, 0, 7, 0, 0, 2, 0]
    path = write_hdf5(tmp_path / "ic.hdf5", stored, groups, "gzip", NumPart_ThisFile=counts)
    assert_same_particles(converted(path, ranks=2), sample())


@pytest.mark.sanitize
def test_a_set_reads_like_one_file_whatever_its_totals(tmp_path):
    expected = sample()
    expected[5]["Masses"][:] = 3
    header = {"NumFilesPerSnapshot": 3, "NumPart_Total": [0] * 6, "MassTable": [0, 0, 0, 0, 0, 3]}
    for number, part in enumerate(split(expected | {5: without(expected, "Masses")[5]}, 3)):
        write_hdf5(tmp_path / f"ic.{number}.hdf5", part, **header)
    for name, ranks in ("ic", 1), ("ic.hdf5", 1), ("ic.0.hdf5", 4):
        assert_same_particles(converted(tmp_path / name, ranks=ranks), expected)
    write_hdf5(tmp_path / "ic.2.hdf5", sample(), Time=1.0, **header)
    assert "ic.2.hdf5: its format or its time differs" in refusal(tmp_path / "ic.0.hdf5")


def test_positions_and_masses_are_enough_also_in_two_dimensions(tmp_path):
    positions = np.arange(10.0).reshape(5, 2)
    path = write_hdf5(tmp_path / "ic.hdf5", {0: {"Coordinates": positions, "Masses": np.ones(5)}})
    assert info(path)["dimension"] == "2"
    assert "numbered from 1" in set_up(path, ranks=2).stderr
    gas = read_hdf5(tmp_path / "set_up.hdf5")[0]
    np.testing.assert_array_equal(gas["Coordinates"], np.pad(positions, [(0, 0), (0, 1)]))
    np.testing.assert_array_equal(gas["ParticleIDs"], [1, 2, 3, 4, 5])
    assert not gas["Velocities"].any()
    assert not gas["InternalEnergy"].any()


def test_temperature_stands_in_for_internal_energy(tmp_path):
    stored = with_gas(InternalEnergy=None, Temperature=np.full(11, 100.0))
    set_up(write_hdf5(tmp_path / "ic.hdf5", stored))
    energy = read_hdf5(tmp_path / "set_up.hdf5")[0]["InternalEnergy"]
    np.testing.assert_allclose(energy, 1.5 * 1.380649e-16 * 100 / 1.6726219e-24, rtol=1e-5)


ODD_UNITS = "3e+16 cm, 2e+33 g, 5e+11 s"


@pytest.mark.parametrize(
    ("header", "groups", "key", "expected"),
    [
        ({}, {}, "units", "not given"),
        (GADGET_UNITS, {}, "units", ODD_UNITS),
        ({}, {"Parameters": GADGET_UNITS}, "units", ODD_UNITS),
        ({}, {"Units": SWIFT_UNITS}, "units", ODD_UNITS),
        ({"BoxSize": 2}, {}, "boundaries", "not given"),
        ({}, {"RuntimePars": {"PeriodicBoundariesOn": 0}}, "boundaries", "open, open, open"),
        ({}, {"Parameters": {"InitialConditions:periodic": "1"}}, "boundaries", "periodic"),
        ({"BoxSize": 2}, {"Config": {"LONG_Y_BITS": 3.0}}, "box size", "2, 0.25, 2"),
        ({"Flag_Entropy_ICs": 1}, {}, "fields", "entropy"),
        ({"Flag_Entropy_ICs": [1, 0, 0, 0, 0, 0]}, {}, "fields", "entropy"),
        ({"Time": 0.5, "Redshift": 1.0}, {}, "time", "cosmological"),
        ({"Time": 1.0}, {"Parameters": {"ComovingIntegrationOn": 1}}, "time", "cosmological"),
        (
            {"Time": [0.002], "Scale-factor": [0.25]},
            {"Cosmology": {"Cosmological run": [1]}},
            "time",
            "0.25 (a scale factor",
        ),
    ],
)
def test_the_header_is_understood(tmp_path, header, groups, key, expected):
    assert expected in info(write_hdf5(tmp_path / "ic.hdf5", sample(), groups, **header))[key]


@pytest.mark.parametrize(
    ("name", "value", "ranks"),
    [
        ("Coordinates", np.inf, 1),
        ("Velocities", np.nan, 3),
        ("Masses", 0, 1),
        ("Masses", -1, 3),
        ("InternalEnergy", -1, 1),
        ("InternalEnergy", np.nan, 3),
    ],
)
def test_a_bad_value_is_named_with_its_particle(tmp_path, name, value, ranks):
    particles = sample()
    particles[0][name][[5, 8, 10]] = value
    message = refusal(write_hdf5(tmp_path / "ic.hdf5", particles), ranks)
    assert f"particle {particles[0]['ParticleIDs'][5]} has {name} = {value}" in message
    assert "2 more" in message


def test_bad_smoothing_lengths_are_harmless_and_duplicate_ids_are_counted(tmp_path):
    stored = with_gas(SmoothingLength=np.full(11, np.nan), ParticleIDs=100 + np.arange(11) % 8)
    path = write_hdf5(tmp_path / "ic.hdf5", stored)
    warnings = [set_up(path, ranks=ranks).stderr for ranks in (1, 3)]
    assert "3 particles have duplicate IDs, such as 100" in warnings[0]
    assert warnings[0] == warnings[1]


@pytest.mark.parametrize(
    ("particles", "header", "cause"),
    [
        ({}, {}, "no particles"),
        (with_gas(Masses=None), {}, "PartType0 has no Masses"),
        (with_gas(Masses=np.ones(10)), {}, "PartType0/Masses has 10 rows"),
        (with_gas(Masses=[b"one"] * 11), {}, "Masses is not an array of numbers"),
        (with_gas(Velocities=np.ones((11, 4))), {}, "Velocities has 11 rows of 4"),
        (sample(), {"NumPart_ThisFile": [2**40, 0, 7, 0, 0, 2]}, "counts 1099511627776"),
        (sample(), {"NumPart_ThisFile": [11, 1, 7, 0, 0, 2]}, "PartType1/Coordinates is missing"),
        (sample() | {6: sample()[2]}, {}, "particles of type 6"),
        (sample(), {"BoxSize": np.nan}, "box size is nan"),
        (sample(), {"UnitLength_in_cm": 1.0}, "units are incomplete"),
        (sample(), {"groups": {"Asphodel": {"FormatVersion": 2}}}, "format version is 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_structure_is_named(tmp_path, particles, header, cause):
    assert cause in refusal(write_hdf5(tmp_path / "ic.hdf5", particles, **header))


def test_files_that_lack_their_data_are_refused(tmp_path):
    path = tmp_path / "ic.hdf5"
    assert "No such file" in refusal(path)
    path.write_bytes(write_hdf5(path, sample()).read_bytes()[:-100])
    assert "truncated" in refusal(path, ranks=2)
    with h5py.File(path, "w") as file:
        file.create_dataset("PartType0/Coordinates", (2**40, 3), "f4", chunks=(1024, 3))
    assert "far more than the file stores" in refusal(path)


@pytest.mark.parametrize(
    ("name", "counts", "mass"),
    [
        ("gassphere_littleendian.dat", {0: 1472}, 1),
        ("gassphere_bigendian.dat", {0: 1472}, 1),
        ("galaxy_littleendian.dat", {1: 40000, 2: 20000}, 46.504),
        ("lcdm_gas_littleendian.dat", {0: 32768, 1: 32768}, 1040812),
        ("merger_lowres.dat", {0: 8000, 1: 12000, 2: 8000, 3: 4000, 5: 2}, 190.48),
        ("pot_acc.format2.gadget2", {4: 1000}, None),
        ("gadget_no_mass", {0: 9030}, 9.4877e-8),
        ("swift_box.hdf5", {0: 4096}, 1),
        ("gadget4_box.hdf5", {0: 4096}, 1),
    ],
)
def test_files_from_other_codes_are_read(tmp_path, shared, name, counts, mass):
    (tmp_path / name).symlink_to(shared / "data" / name)
    set_up(tmp_path / name, {"initial_conditions.take_as_static": True})
    found = read_hdf5(tmp_path / "set_up.hdf5")
    assert {kind: len(fields["Masses"]) for kind, fields in found.items()} == counts
    total = sum(fields["Masses"].sum(dtype=float) for fields in found.values())
    assert mass is None or total == pytest.approx(mass, rel=1e-4)
