"""What a file states of its box, gas and scale factor is used, or the run is refused."""

import h5py
import numpy as np
import pytest
import yaml

from harness import asphodel, lattice, recorded_parameters, run, write_parameters
from particle_files import gadget_bytes, info, read_hdf5, refusal, set_up, without, write_hdf5

BARE = np.bytes_("")  # how AREPO and GADGET-4 record an option without a value
AREPO = {"PeriodicBoundariesOn": 1, "ComovingIntegrationOn": 0, "SofteningComovingType0": 0.1}
GADGET_4 = {"ComovingIntegrationOn": 0, "SofteningComovingClass0": 0.1}
CGS = {"UnitLength_in_cm": 1.0, "UnitMass_in_g": 1.0, "UnitVelocity_in_cm_per_s": 1.0}
P, WALL = "periodic", "free_slip"


def gas(extent=(1, 1, 1)):
    positions = np.unique(lattice(8) * extent, axis=0)
    count = len(positions)
    fields = {"Coordinates": positions, "Velocities": 0 * positions}
    fields["ParticleIDs"] = np.arange(count) + 1
    return {0: fields | {"Masses": np.full(count, 1 / count), "InternalEnergy": np.ones(count)}}


def stating(tmp_path, groups, extent=(1, 1, 1), **header):
    return write_hdf5(tmp_path / "ic.hdf5", gas(extent), groups, **{"BoxSize": 1.0, **header})


def in_force(path, settings=None, **options):
    """The settings of a run from this file, and its warnings."""
    warnings = set_up(path, settings, **options).stderr
    return yaml.safe_load(recorded_parameters(path.with_name("set_up.hdf5"))), warnings


@pytest.mark.parametrize(
    ("parameters", "config", "extent", "size", "boundaries"),
    [
        (AREPO, {"TWODIMS": BARE}, (1, 1, 0), [1, 1], [P, P]),
        (AREPO, {"ONEDIMS": BARE, "LONG_X": 20.0}, (20, 0, 0), [20], [P]),
        (AREPO, {"REFLECTIVE_Y": 1.0, "LONG_Z": 0.5}, (1, 1, 0.5), [1, 1, 0.5], [P, WALL, P]),
        (
            AREPO | {"PeriodicBoundariesOn": 0},
            {"GRAVITY_NOT_PERIODIC": BARE, "REFLECTIVE_Z": 1.0},
            (1, 1, 1),
            [1, 1, 1],
            [P, P, WALL],
        ),
        (GADGET_4, {"PERIODIC": BARE, "TWODIMS": BARE}, (1, 1, 0), [1, 1], [P, P]),
        (GADGET_4, {"PERIODIC": BARE, "GRAVITY_TALLBOX": 2.0}, (1, 1, 1), [1] * 3, [P, P, "open"]),
        (GADGET_4, {"NTYPES": 6.0}, (1, 1, 1), [1] * 3, ["open"] * 3),
    ],
)
def test_compiled_options_give_the_box(tmp_path, parameters, config, extent, size, boundaries):
    path = stating(tmp_path, {"Parameters": parameters, "Config": config}, extent)
    settings, warnings = in_force(path)
    assert settings["kernel"]["dim"] == len(size)
    assert settings["box"]["size"][: len(size)] == size
    assert settings["box"]["boundaries"][: len(size)] == boundaries
    assert not warnings


def test_arepos_own_gas_stays_at_rest_between_its_walls(tmp_path, shared):
    source = shared / "data" / "arepo_2d_long_reflective.hdf5"
    last = run(tmp_path, {"initial_conditions.file": source, "time.end": 0.1}).snapshot()
    assert last["Density"] == pytest.approx(1, rel=0.01)
    assert np.abs(last["Velocities"]).max() < 0.01  # the file's own noise is 0.002


@pytest.mark.parametrize(
    ("groups", "extent", "cause", "remedy"),
    [
        ({"Config": {"REFLECTIVE_X": 2.0}}, (1, 1, 1), "inflow", {"box.boundaries": "open"}),
        (
            {"Config": {"ONEDIMS": BARE, "ONEDIMS_SPHERICAL": BARE}},
            (1, 0, 0),
            "spherical",
            {"kernel.dim": 1},
        ),
        (
            {"Config": {"ISOTHERM_EQS": BARE}},
            (1, 1, 1),
            "isothermal",
            {"eos": {"type": "isothermal", "sound_speed": 1}},
        ),
        ({"HydroScheme": {"Adiabatic index": 0.5}}, (1, 1, 1), "index of 0.5", {"eos.gamma": 1.4}),
        (
            {"Asphodel": {"FormatVersion": 1, "Periodic": [0] * 3, "Walls": [2, 3, 0, 0, 0, 0]}},
            (1, 1, 1),
            "walls of two kinds along x",
            {"box.boundaries": "no_slip"},
        ),
    ],
)
def test_what_no_run_can_follow_needs_the_users_word(tmp_path, groups, extent, cause, remedy):
    path = stating(tmp_path, groups, extent)
    assert cause in refusal(path, ranks=2)
    set_up(path, remedy)


def test_a_plane_along_other_axes_is_not_flattened_into_a_line(tmp_path):
    path = stating(tmp_path, {"Config": {"TWODIMS": BARE}}, (1, 0, 1))
    assert "extend along z and not along y" in set_up(path, status=2, ranks=2).stderr


def test_a_periodic_box_without_a_size_is_not_opened(tmp_path):
    path = stating(tmp_path, {"RuntimePars": {"PeriodicBoundariesOn": 1}}, BoxSize=0.0)
    assert "needs box.size" in set_up(path, status=2).stderr


@pytest.mark.parametrize(
    ("groups", "gamma"),
    [
        ({"HydroScheme": {"Adiabatic index": np.float32([1.4])}}, 1.4),
        ({"HydroScheme": {"Adiabatic index": np.float32([5 / 3])}}, 5 / 3),
        ({"Config": {"GAMMA": 1.001}}, 1.001),
    ],
)
def test_the_adiabatic_index_is_used_and_survives_conversion(tmp_path, groups, gamma):
    path = stating(tmp_path, groups)
    assert in_force(path)[0]["eos"]["gamma"] == gamma
    for layout in "asphodel", "gadget_hdf5":
        asphodel("convert", path, tmp_path / f"{layout}.hdf5", "--format", layout)
        assert in_force(tmp_path / f"{layout}.hdf5")[0]["eos"]["gamma"] == gamma


def test_conversion_states_no_index_that_its_source_did_not(tmp_path):
    asphodel("convert", stating(tmp_path, {}), tmp_path / "copy.hdf5")
    assert not in_force(tmp_path / "copy.hdf5", {"eos.gamma": 1.4})[1]


def test_taits_exponent_and_the_adiabatic_index_do_not_mix(tmp_path):
    liquid = {"eos": {"type": "tait", "rest_density": 1, "sound_speed": 10}}
    path = stating(tmp_path, {"Config": {"GAMMA": 1.4}})
    assert in_force(path, liquid)[0]["eos"]["gamma"] == 7
    set_up(path, liquid | {"eos.gamma": 5})
    water = (tmp_path / "set_up.hdf5").rename(tmp_path / "water.hdf5")
    assert in_force(water, liquid)[0]["eos"]["gamma"] == 5
    settings, warnings = in_force(water)
    assert settings["eos"]["gamma"] == 5 / 3
    assert "equation of state 'tait'" in warnings


def test_a_restart_keeps_the_index_of_a_file_that_is_gone(tmp_path):
    path = stating(tmp_path, {"Config": {"GAMMA": 1.4}})
    parameters = {"initial_conditions.file": path, "time.end": 0.01}
    run(tmp_path, parameters)
    path.unlink()
    later = run(tmp_path, parameters | {"time.end": 0.02, "hydro.alpha": 2}, "--restart", "--force")
    assert yaml.safe_load(recorded_parameters(later.snapshots[-1]))["eos"]["gamma"] == 1.4


@pytest.mark.parametrize(
    ("settings", "line"),
    [
        ({"eos.gamma": 1.2}, "eos.gamma is 1.2, where ic.hdf5 states 1.4"),
        ({"kernel.dim": 1}, "kernel.dim is 1, where ic.hdf5 states 2"),
        ({"box.size": [1, 3]}, "box.size is 3 along y, where ic.hdf5 states 1"),
        ({"box.boundaries": P}, "is periodic along x, where ic.hdf5 states free_slip"),
        (
            {
                "box.boundaries": "open",
                "gravity": {"self": True, "softening": 0.1},
                "kernel.dim": 3,
            },
            "gravity.constant is 6.6743e-08, where ic.hdf5 states 1",
        ),
    ],
)
def test_the_users_settings_win_with_a_warning(tmp_path, settings, line):
    groups = {
        "Parameters": AREPO | CGS | {"GravityConstantInternal": 1.0},
        "Config": {"TWODIMS": BARE, "REFLECTIVE_X": 1.0, "GAMMA": 1.4},
    }
    path = stating(tmp_path, groups, (1, 1, 0))
    assert set_up(path, settings, ranks=2).stderr.replace(f"{tmp_path}/", "").count(line) == 1


def test_settings_that_repeat_the_file_draw_no_warning(tmp_path):
    path = stating(tmp_path, {"Parameters": AREPO | CGS, "Config": {"GAMMA": 1.4}})
    settings = {"units.length": 2, "box.size": 0.5, "box.boundaries": P, "eos.gamma": 1.4}
    assert not set_up(path, settings).stderr


@pytest.mark.parametrize(
    "header", [{"Scale-factor": [0.02]}, {"Scale-factor": 0.02, "Time": 0.0}, {"Redshift": 49.0}]
)
def test_a_lone_scale_factor_or_redshift_is_cosmological(tmp_path, header):
    assert "cosmological (its scale factor is 0.02)" in refusal(stating(tmp_path, {}, **header))


def test_a_scale_factor_of_one_is_static(tmp_path):
    assert info(stating(tmp_path, {}, **{"Scale-factor": 1.0, "Time": 0.5}))["time"] == "0.5"


def test_the_hubble_parameter_is_in_gizmos_units_and_not_in_arepos(tmp_path):
    units = {"UnitLength_In_CGS": 3 / 0.5, "UnitMass_In_CGS": 2 / 0.5, "UnitVelocity_In_CGS": 1.0}
    result = set_up(stating(tmp_path, {}, HubbleParam=0.5, **units), {"units.length": 1})
    assert "include 1/h, with h = 0.5" in result.stdout
    assert read_hdf5(tmp_path / "set_up.hdf5")[0]["Coordinates"].max() == 6 * 15 / 16
    assert "0.5 is not applied" in set_up(stating(tmp_path, {}, HubbleParam=0.5, **CGS)).stderr


def test_a_gadget_4_snapshot_holds_energies_whatever_its_input_held(tmp_path):
    path = stating(tmp_path, {"Config": {"INITIAL_CONDITIONS_CONTAIN_ENTROPY": BARE}})
    assert "entropy" not in info(path)["fields"]


def test_temperatures_are_in_the_files_unit(tmp_path):
    units = {"length in cgs (U_L)": 1, "mass in cgs (U_M)": 1, "time in cgs (U_t)": 1}
    units = {f"Unit {name}": x for name, x in (units | {"temperature in cgs (U_T)": 100}).items()}
    particles = {0: without(gas(), "InternalEnergy")[0] | {"Temperatures": np.full(512, 3.0)}}
    path = write_hdf5(tmp_path / "ic.hdf5", particles, {"Units": units})
    asphodel("convert", path, tmp_path / "copy.hdf5")
    with h5py.File(tmp_path / "copy.hdf5") as file:
        assert set(file["PartType0/Temperature"]) == {300}


@pytest.mark.parametrize(
    "eos",
    [
        {"type": "isothermal", "sound_speed": 2},
        {"type": "barotropic", "sound_speed": 2, "break_densities": [9], "exponents": [1.4]},
    ],
)
@pytest.mark.parametrize("source", ["no dataset", "no block", "not a number"])
def test_a_barotropic_gas_needs_no_energy(tmp_path, eos, source):
    path, particles = tmp_path / "ic", without(gas(), "InternalEnergy")
    if source == "not a number":
        particles[0]["InternalEnergy"] = np.full(512, np.nan)
    if source == "no block":
        path.write_bytes(gadget_bytes(particles, box=1))
    else:
        write_hdf5(path, particles, BoxSize=1.0)
    result = run(tmp_path, {"initial_conditions.file": path, "time.end": 0.01, "eos": eos})
    last = result.snapshot()
    assert last["Pressure"] == pytest.approx(4 * last["Density"], rel=1e-5)
    assert not result.stderr


def test_the_solar_mass_is_that_of_the_iau(tmp_path):
    parameters = {"initial_conditions": {"problem": "box", "resolution": 6}, "units.mass": "Msun"}
    asphodel("ic", write_parameters(tmp_path / "run.yml", parameters), tmp_path / "ic.hdf5")
    with h5py.File(tmp_path / "ic.hdf5") as file:
        assert file["Units"].attrs["Unit mass in cgs (U_M)"] == pytest.approx(1.98841e33, rel=1e-5)
