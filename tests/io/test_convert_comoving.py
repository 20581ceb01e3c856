"""A cosmological file keeps its scale factor and its physical values in every format."""

import struct

import h5py
import numpy as np
import pytest
import swiftsimio

import cosmological_files as files
from harness import asphodel
from particle_files import (
    assert_converts_alike_on_three_ranks,
    converted,
    gadget_bytes,
    info,
    read_hdf5,
    refusal,
    sample,
    set_up,
    write_hdf5,
)

A = 0.25
GAMMA = 1.5
GAS = sample()[0]


def swift_snapshot(path, **exponents):
    """Its energies are comoving, with a^(-3 (gamma - 1)) = 8."""
    particles = sample()
    particles[0]["InternalEnergies"] = particles[0].pop("InternalEnergy")
    groups = {
        "Policy": {},
        "Cosmology": {"Cosmological run": [1]},
        "HydroScheme": {"Adiabatic index": [GAMMA]},
    }
    write_hdf5(path, particles, groups, Time=[0.002], BoxSize=[2.0] * 3, **{"Scale-factor": [A]})
    with h5py.File(path, "a") as file:
        for name, exponent in exponents.items():
            for kind in particles:
                if name in particles[kind]:
                    file[f"PartType{kind}/{name}"].attrs["a-scale exponent"] = [exponent]
    return path


@pytest.mark.parametrize("step", ["direct.hdf5", "direct.gadget", "direct.csv"])
def test_swifts_values_arrive_in_gadgets_convention(tmp_path, step):
    asphodel("convert", swift_snapshot(tmp_path / "swift.hdf5"), tmp_path / step)
    assert info(tmp_path / step)["time"].startswith("0.25 (a scale factor")
    found = converted(tmp_path / step, ranks=2)
    for name, factor in {"Coordinates": 1, "Velocities": 2, "InternalEnergy": 8}.items():
        np.testing.assert_allclose(found[0][name], factor * GAS[name], rtol=1e-14, err_msg=name)
    np.testing.assert_allclose(found[2]["Velocities"], 2 * sample()[2]["Velocities"], rtol=1e-14)


def test_stated_exponents_come_before_the_convention(tmp_path):
    path = swift_snapshot(tmp_path / "swift.hdf5", Coordinates=0, Velocities=1, InternalEnergies=0)
    gas = converted(path)[0]
    for name, factor in {"Coordinates": 4, "Velocities": 0.5, "InternalEnergy": 1}.items():
        np.testing.assert_allclose(gas[name], factor * GAS[name], rtol=1e-14, err_msg=name)
    assert info(tmp_path / "converted.hdf5")["box size"] == "8, 8, 8"
    with h5py.File(path, "a") as file:
        file["PartType2/Velocities"].attrs["a-scale exponent"] = [0]
    assert "do not agree" in asphodel("convert", path, tmp_path / "no.hdf5", status=2).stderr


def test_initial_conditions_for_swift_mean_what_swift_takes_them_for(tmp_path):
    path = write_hdf5(tmp_path / "ic.hdf5", sample(), **{"Scale-factor": [A]})
    with h5py.File(path, "a") as file:
        for dataset in file["PartType0"].values():
            dataset.attrs["a-scale exponent"] = [1]
    gas = converted(path)[0]
    for name, factor in {"Masses": 1, "Velocities": 2, "InternalEnergy": 1}.items():
        np.testing.assert_allclose(gas[name], factor * GAS[name], rtol=1e-14, err_msg=name)


def test_swiftsimio_finds_the_physical_values_of_a_gadget_file(tmp_path):
    (tmp_path / "ic").write_bytes(gadget_bytes(sample(), time=A, redshift=3, box=2))
    asphodel("convert", tmp_path / "ic", tmp_path / "ours.hdf5")
    data = swiftsimio.load(tmp_path / "ours.hdf5")
    assert (data.metadata.scale_factor, data.metadata.z) == (A, 3)
    for field, name, factor in [
        (data.gas.coordinates, "Coordinates", A),
        (data.gas.velocities, "Velocities", A**0.5),
        (data.gas.internal_energies, "InternalEnergy", 1),
        (data.gas.densities, "Density", A**-3),
    ]:
        np.testing.assert_allclose(field.to_physical().value, factor * GAS[name], rtol=1e-6)
    # SWIFT itself reads no exponent.
    stored = read_hdf5(tmp_path / "ours.hdf5")[0]["Velocities"]
    np.testing.assert_allclose(stored, A**0.5 * GAS["Velocities"], rtol=1e-14)
    assert "cosmological" in refusal(tmp_path / "ours.hdf5")


def test_entropy_for_gadget_4_comes_with_a_warning(tmp_path):
    path = write_hdf5(tmp_path / "ic.hdf5", sample(), Flag_Entropy_ICs=1)
    result = asphodel("convert", path, tmp_path / "out.hdf5", "--format", "gadget_hdf5")
    assert "INITIAL_CONDITIONS_CONTAIN_ENTROPY" in result.stderr


def test_ranks_change_no_bit_of_a_conversion(tmp_path):
    assert_converts_alike_on_three_ranks(swift_snapshot(tmp_path / "swift.hdf5"))


@pytest.mark.parametrize("target", ["asphodel", "gadget", "gadget_hdf5", "csv"])
@pytest.mark.parametrize("write", [files.gadget_4, files.swift_snapshot])
def test_a_converted_file_starts_the_same_run(tmp_path, write, target):
    asphodel("convert", write(tmp_path / "source"), tmp_path / "ic", "--format", target)
    set_up(tmp_path / "ic")
    files.assert_holds_the_truth(tmp_path / "set_up.hdf5")


def test_gadget_gets_its_usual_units_over_h(tmp_path):
    source = files.swift_snapshot(tmp_path / "swift.hdf5")
    expected, box = files.stored(files.GADGET, files.H, files.A**-0.5)
    for name, values in converted(source)[0].items():
        np.testing.assert_allclose(values, expected[0][name], rtol=1e-6, err_msg=name)
    with h5py.File(tmp_path / "converted.hdf5") as file:
        assert file["Parameters"].attrs["UnitLength_in_cm"] == pytest.approx(files.KPC)
        assert file["Header"].attrs["HubbleParam"] == files.H
        assert "Units" not in file  # SWIFT would take the numbers for free of h
    asphodel("convert", source, tmp_path / "ic.gadget")
    header = struct.unpack_from("<4d", (tmp_path / "ic.gadget").read_bytes(), 4 + 128)
    assert header == pytest.approx((box, files.MATTER, files.LAMBDA, files.H))
    report = info(tmp_path / "ic.gadget")
    assert (report["redshift"], report["h"]) == ("3", "0.6")
    assert report["cosmology"].startswith("Omega_m 0.35, Omega_lambda 0.55")


def test_a_file_without_units_gets_those_that_its_masses_bear_out(tmp_path):
    source = files.gadget_binary(tmp_path / "ic", files.MEGAPARSEC)
    assert "Mpc/h" in asphodel("convert", source, tmp_path / "ours.hdf5").stdout
    files.assert_holds_the_truth(tmp_path / "ours.hdf5")
    asphodel("convert", files.gadget_binary(source, files.ODD), tmp_path / "odd.hdf5")
    assert info(tmp_path / "odd.hdf5")["units"] == "not given"
