import h5py
import numpy as np
import pytest
import unyt

from asphodel import Snapshot, write_initial_conditions
from harness import asphodel, lattice, load_snapshot, write_parameters

GAS = {"masses": 0.5, "internal_energy": 2.0}


@pytest.mark.quick
def test_quantities_are_converted_to_the_units_of_the_file(tmp_path):
    path = tmp_path / "ic.hdf5"
    write_initial_conditions(
        path,
        lattice(2) * unyt.km,
        masses=3 * unyt.kg,
        internal_energy=1 * unyt.J / unyt.kg,
        velocities=[1 * unyt.m / unyt.s, 0, 2],
        box_size=1 * unyt.km,
        units=("1e+1 m", "g", "2 * s"),
    )
    gas = load_snapshot(path)
    np.testing.assert_allclose(gas["Coordinates"], 100 * lattice(2))
    np.testing.assert_allclose(gas["Masses"], 3000)
    np.testing.assert_allclose(gas["InternalEnergy"], 1 / 5**2)
    np.testing.assert_allclose(gas["Velocities"], [[1 / 5, 0, 2]] * 8)
    with h5py.File(path) as file:
        np.testing.assert_allclose(file["Header"].attrs["BoxSize"], 100)
        np.testing.assert_allclose(file["Units"].attrs["Unit length in cgs (U_L)"], 1000)


def test_types_go_to_their_groups_with_their_ids(tmp_path):
    path, ids = tmp_path / "ic.hdf5", np.arange(8, dtype=np.uint64) + np.uint64(2**63)
    write_initial_conditions(path, lattice(2), **GAS, types=[0, 4] * 4, ids=ids)
    stars = load_snapshot(path, 4)
    assert stars["ParticleIDs"].tolist() == ids[1::2].tolist()
    assert np.array_equal(stars["Coordinates"], lattice(2)[1::2])
    assert "InternalEnergy" not in stars


@pytest.mark.parametrize("radii", [[2, 3], [0, 2, 0, 0, 3, 0, 0, 0]], ids=["sinks", "particles"])
def test_sinks_alone_get_accretion_radii_and_spins(tmp_path, radii):
    path, types = tmp_path / "ic.hdf5", [0, 5, 0, 1, 5, 0, 0, 0]
    spins = [0, 0, 1] * unyt.kg * unyt.m**2 / unyt.s
    write_initial_conditions(
        path, lattice(2), **GAS, types=types, accretion_radii=radii * unyt.m, spins=spins
    )
    sinks = load_snapshot(path, 5)
    np.testing.assert_allclose(sinks["AccretionRadius"], [200, 300])
    np.testing.assert_allclose(sinks["Spin"], [[0, 0, 1e7]] * 2)
    assert "Spin" not in load_snapshot(path) | load_snapshot(path, 1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"positions": lattice(2).T}, r"positions has shape \(3, 8\)"),
        ({"positions": np.empty((0, 3))}, "positions has shape"),
        ({"positions": [[0, 0, 0], [0, np.nan, 0]]}, r"positions\[1\].*not finite"),
        ({"masses": np.ones(7)}, r"masses has shape \(7,\)"),
        ({"masses": [1, 1, 1, 0, 1, 1, 1, 1]}, r"masses\[3\] = 0.0 is not positive"),
        ({"internal_energy": -1}, "not zero or positive"),
        ({"temperature": 10}, "either internal_energy or temperature"),
        ({"box_size": [1, 0, 1]}, r"box_size\[1\]"),
        ({"types": 6}, "not one of 0 to 5"),
        ({"ids": np.arange(8) - 1}, r"ids\[0\] = -1"),
        ({"accretion_radii": 1}, "no particle's type is sink_type"),
        ({"types": 4, "sink_type": 4, "accretion_radii": 0}, r"accretion_radii\[0\] = 0.0 is not"),
        ({"types": 5, "spins": [1, 2]}, r"spins has shape \(2,\)"),
        ({"sink_type": 0}, "not one of 1 to 5"),
        ({"units": "kpc"}, "length, mass and time"),
    ],
)
def test_bad_arrays_are_named_and_nothing_is_written(tmp_path, changes, message):
    with pytest.raises(ValueError, match=message):
        write_initial_conditions(
            tmp_path / "ic.hdf5", **{"positions": lattice(2), **GAS, **changes}
        )
    assert not list(tmp_path.iterdir())


def test_a_file_is_replaced_only_on_request(tmp_path):
    path = tmp_path / "ic.hdf5"
    write_initial_conditions(path, lattice(2), **GAS)
    with pytest.raises(FileExistsError):
        write_initial_conditions(path, lattice(3), **GAS)
    assert len(load_snapshot(path)["Masses"]) == 8
    write_initial_conditions(path, lattice(3), **GAS, overwrite=True)
    assert len(load_snapshot(path)["Masses"]) == 27


def test_the_program_reads_a_temperature_a_box_and_two_dimensions(tmp_path):
    positions = np.random.default_rng(1).random((50, 2)) * [2, 1]
    units = ("pc", "Msun", "Myr")
    write_initial_conditions(
        tmp_path / "ic.hdf5", positions, masses=2, temperature=100, box_size=[2, 1], units=units
    )
    parameters = {"initial_conditions.file": "ic.hdf5", "time.end": 1}
    asphodel("ic", write_parameters(tmp_path / "run.yml", parameters), tmp_path / "read.hdf5")
    read = Snapshot(tmp_path / "read.hdf5")
    assert read.dimension == 2
    assert read.period.tolist() == [2, 1, 0]
    np.testing.assert_allclose(read["Coordinates"].to_value("pc")[:, :2], positions)
    expected = (1.5 * unyt.kb * 100 * unyt.K / unyt.mp).to_value("erg/g")
    np.testing.assert_allclose(read["InternalEnergy"].to_value("erg/g"), expected, rtol=1e-3)
