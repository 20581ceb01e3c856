"""From parameters and initial conditions to the particles that a run starts with."""

import h5py
import numpy as np
import pytest
import yaml
from scipy import constants

from harness import (
    asphodel,
    assert_same_snapshot,
    lattice,
    load_snapshot,
    recorded_parameters,
    run,
    write_ic,
    write_parameters,
)

UNIT_NAMES = ["Unit length in cgs (U_L)", "Unit mass in cgs (U_M)", "Unit time in cgs (U_t)"]


def set_up(directory, parameters=None, *, name="out.hdf5", **options):
    """Runs `asphodel ic` on directory/ic.hdf5."""
    settings = {"initial_conditions.file": "ic.hdf5", "time.end": 10, **(parameters or {})}
    path = write_parameters(directory / "run.yml", settings)
    return asphodel("ic", path, directory / name, **options)


def in_force(directory):
    return yaml.safe_load(recorded_parameters(directory / "out.hdf5"))


def state_units(path, *cgs):
    with h5py.File(path, "a") as file:
        file.create_group("Units").attrs.update(dict(zip(UNIT_NAMES, cgs, strict=True)))


@pytest.mark.quick
@pytest.mark.sanitize
def test_particles_are_converted_from_the_files_units_to_the_users(tmp_path):
    source = write_ic(
        tmp_path / "ic.hdf5", lattice(2), box=1.0, header={"Time": 0.5}, Velocities=3.0
    )
    state_units(source, 6e5, 4e3, 2.0)
    log = set_up(tmp_path, {"units": {"length": "km", "mass": "kg", "time": "s"}}).stdout
    assert "multiplied by 6 (length), 4 (mass) and 2 (time)" in log
    gas = load_snapshot(tmp_path / "out.hdf5")
    np.testing.assert_allclose(gas["Coordinates"], 6 * lattice(2), rtol=1e-15)
    for name, value in {"Velocities": 9, "Masses": 0.5, "InternalEnergy": 9, "Time": 1}.items():
        np.testing.assert_allclose(gas[name], value, rtol=1e-15)
    settings = in_force(tmp_path)
    assert settings["box"] == {"boundaries": ["periodic"] * 3, "size": [6, 6, 6], "restitution": 1}
    assert settings["gravity"]["constant"] == pytest.approx(constants.G / 1e9, rel=1e-3)


def test_the_files_units_are_kept_to_the_bit(tmp_path):
    positions = np.random.default_rng(1).random((9, 3))
    source = write_ic(tmp_path / "ic.hdf5", positions, Velocities=positions)
    state_units(source, 3e16, 2e33, 7e11)
    assert "multiplied" not in set_up(tmp_path).stdout
    assert in_force(tmp_path)["units"] == {"length": 3e16, "mass": 2e33, "time": 7e11}
    assert np.array_equal(load_snapshot(tmp_path / "out.hdf5")["Velocities"], positions)


def test_a_file_without_units_is_in_the_users(tmp_path):
    write_ic(tmp_path / "ic.hdf5", lattice(2), InternalEnergy=0.0)
    units = {"length": "kpc", "mass": "1e10 Msun", "velocity": "km/s"}
    gas = {"initial_conditions.temperature": 1e4, "eos.mean_molecular_weight": 0.6}
    set_up(tmp_path, {"units": units, **gas})
    result = load_snapshot(tmp_path / "out.hdf5")
    assert np.array_equal(result["Coordinates"], lattice(2))
    energy = 1.5 * constants.k * 1e4 / (0.6 * constants.m_p) / 1e6
    np.testing.assert_allclose(result["InternalEnergy"], energy, rtol=1e-5)
    settings = in_force(tmp_path)
    assert settings["gravity"]["constant"] == pytest.approx(43007.1, rel=1e-3)  # GADGET's value
    assert settings["box"] == {"boundaries": ["open"] * 3, "restitution": 1}


def test_entropy_is_converted_as_pressure_over_density_to_the_gamma(tmp_path):
    source = write_ic(tmp_path / "ic.hdf5", lattice(2), header={"Flag_Entropy_ICs": 1})
    state_units(source, 2.0, 5.0, 3.0)
    set_up(tmp_path, {"units": {"length": 1, "mass": 1, "time": 1}, "eos.gamma": 1.4})
    expected = (5 / (2 * 3**2)) / (5 / 2**3) ** 1.4
    np.testing.assert_allclose(load_snapshot(tmp_path / "out.hdf5")["InternalEnergy"], expected)
    with h5py.File(tmp_path / "out.hdf5") as file:
        assert np.any(file["Header"].attrs["Flag_Entropy_ICs"])


def test_oddities_are_said_once_and_give_the_same_bits_on_any_rank_count(tmp_path):
    ids = [5, 6, 7, 9, 1, 2, 9, 5]
    write_ic(tmp_path / "ic.hdf5", lattice(2) - 0.5, box=1.0, InternalEnergy=0.0, ParticleIDs=ids)
    for ranks in (1, 3):
        settings = {"kernel.dim": 2, "box.boundaries": "periodic"}
        log = set_up(tmp_path, settings, name=f"{ranks}.hdf5", ranks=ranks).stderr
        assert log.count("2 particles have duplicate IDs, such as 5") == 1
        assert log.count("warning: the internal energy is zero everywhere") == 1
        assert log.count("warning: 6 particles lie outside the periodic box") == 1
        assert log.count("along z are lost") == 1
    assert_same_snapshot(tmp_path / "1.hdf5", tmp_path / "3.hdf5")
    assert not load_snapshot(tmp_path / "3.hdf5")["Coordinates"][:, 2].any()


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"time.end": None}, "time.end is required"),
        ({"initial_conditions.file": None}, "needs a file or a problem"),
        ({"time.end": 0.25}, "run.yml:4: time.end = 0.25 is not after the start, 0.5"),
        ({"time.limiter_ratio": 3}, "a power of two"),
        ({"box.boundaries": "periodic"}, "needs box.size"),
        ({"box.size": [1, 1]}, "lists 2 of the 3 axes"),
        ({"gravity": {"self": True, "softening": [0.1]}}, "for the particles of type 2"),
        ({"gravity.external": {"type": "nfw", "mass": 1}}, "needs a radius"),
        ({"output.snapshot_times": [2, 1]}, "must increase"),
        ({"output.snapshot_interval": 1e-9}, "the limit is"),
        ({"units": {"length": 1e300, "time": 1e-300}}, "beyond double precision"),
    ],
)
def test_settings_that_do_not_fit_together_are_refused(tmp_path, parameters, cause):
    others = {2: {"Coordinates": lattice(1)}}
    write_ic(tmp_path / "ic.hdf5", lattice(2), header={"Time": 0.5}, others=others)
    assert cause in set_up(tmp_path, parameters, status=2).stderr
    assert not (tmp_path / "out.hdf5").exists()


@pytest.mark.parametrize("ranks", [1, 3])
def test_no_particles_are_refused(tmp_path, ranks):
    write_ic(tmp_path / "ic.hdf5", np.zeros((0, 3)))
    assert set_up(tmp_path, ranks=ranks, status=2).stderr.count("no particles") == 1


def test_a_cosmological_file_without_its_universe_runs_as_static(tmp_path, shared):
    source = {"initial_conditions.file": shared / "data" / "lcdm_gas_littleendian.dat"}
    assert "is cosmological" in set_up(tmp_path, source, status=2).stderr
    set_up(tmp_path, {**source, "initial_conditions.take_as_static": True, "box.size": 50000})
    settings = in_force(tmp_path)
    assert settings["time"]["start"] == 0
    assert settings["box"] == {
        "boundaries": ["periodic"] * 3,
        "size": [50000] * 3,
        "restitution": 1,
    }


def test_ic_writes_every_digit_and_overwrites_only_when_told(tmp_path):
    write_ic(tmp_path / "ic.hdf5", lattice(2), Masses=0.1)
    output = tmp_path / "out.hdf5"
    output.write_text("precious")
    thrifty = {"output": {"precision": "single", "fields": ["Coordinates"]}}
    assert "--overwrite" in set_up(tmp_path, thrifty, ranks=2, status=2).stderr
    assert output.read_text() == "precious"
    asphodel("ic", tmp_path / "run.yml", output, "--overwrite")
    assert load_snapshot(output)["Masses"].tolist() == [0.1] * 8


def test_ic_writes_no_hdf5_under_the_name_of_a_table(tmp_path):
    path = write_parameters(tmp_path / "run.yml", {"initial_conditions.problem": "box"})
    assert "asphodel convert" in asphodel("ic", path, tmp_path / "out.csv", status=2).stderr
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("key", ["kernel.h", "kernel.max_h"])
def test_an_h_in_the_wrong_units_is_named(tmp_path, key):
    parameters = {"initial_conditions": {"problem": "box", "resolution": 8}, key: 1e-18}
    assert "h = 1e-18 is too small" in run(tmp_path, parameters, status=2).stderr
