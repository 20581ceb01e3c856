"""Boxes that form halos: their groups on several ranks, and GADGET's own example."""

import h5py
import numpy as np
import pytest

import direct_sum
from harness import asphodel, assert_same_bits, load_snapshot, run
from restarting import ONE_STEP
from universe import G

SMALL_BOX = {
    "initial_conditions": {"problem": "lcdm", "resolution": 8},
    "box.size": 2,
    "time.start": 0.0625,
    "time.end": 0.17,
}


def analyses(result):
    with h5py.File(result.output / "groups_0001.hdf5") as file:
        found = {}
        file.visititems(
            lambda name, item: (
                found.update({name: item[:].tobytes()}) if isinstance(item, h5py.Dataset) else None
            )
        )
    return found | {"power": (result.output / "power_spectrum_0001.csv").read_text()}


def test_the_bits_and_the_groups_are_the_same_on_1_4_and_7_ranks_and_across_a_restart(tmp_path):
    parameters = SMALL_BOX | {
        "time.end": 0.13,
        "output": {"groups": True, "group_min_members": 4, "power_spectrum": True},
    }
    alone = run(tmp_path / "one", parameters)
    assert len(alone.table("timings")["active"]) > (alone.table("timings")["active"] == 1024).sum()
    expected = analyses(alone)
    assert any(len(values) >= 3 * 8 for name, values in expected.items() if "GroupMass" in name)
    assert run(tmp_path / "seven", parameters | ONE_STEP, ranks=2).status == "stopped"
    for ranks, name in [(4, "four"), (7, "seven")]:
        result = run(tmp_path / name, parameters, "--restart", ranks=ranks)
        assert_same_bits(result, alone)
        assert analyses(result) == expected


@pytest.mark.slow
def test_gadgets_example_runs_to_the_present_and_its_energy_balances(tmp_path, shared):
    parameters = {
        "initial_conditions.file": shared / "data" / "lcdm_gas_littleendian.dat",
        "box.size": 50000,
        "cosmology": {"omega_matter": 0.3, "hubble": 0.7},
    }
    table = run(tmp_path, parameters, threads=2, timeout=900).table("statistics")
    assert table["redshift"][-1] == 0
    balance = table["total_energy"] + table["redshifted_energy"]
    assert np.ptp(balance) < 0.01 * abs(table["potential_energy"][-1])


def stop_within_a_stride(directory, parameters):
    run(directory, parameters | {"time.end": 0.15})
    assert run(directory, parameters | ONE_STEP, "--restart").status == "stopped"


def test_a_checkpoint_from_within_a_stride_converts_with_the_whole_potential(tmp_path):
    stop_within_a_stride(tmp_path, SMALL_BOX)
    asphodel("convert", tmp_path / "out" / "checkpoint.hdf5", tmp_path / "now.hdf5")
    types = [load_snapshot(tmp_path / "now.hdf5", kind) for kind in (0, 1)]
    places, masses, found = (
        np.concatenate([each[name] for each in types])
        for name in ("Coordinates", "Masses", "Potential")
    )
    deepest = np.argsort(found)[:200:4]
    exact = G * direct_sum.field(places, masses, 0.01, deepest, 2.0)[1] / types[0]["Time"]
    assert found[deepest] == pytest.approx(exact, abs=5e-3 * np.abs(exact).max())


@pytest.mark.parametrize(("first", "then"), [("individual", "global"), ("global", "individual")])
def test_a_forced_change_of_the_stepping_keeps_the_balance(tmp_path, first, then):
    parameters = SMALL_BOX | {"time.stepping": first}
    stop_within_a_stride(tmp_path, parameters)
    result = run(tmp_path, parameters | {"time.stepping": then}, "--restart", "--force")
    table = result.table("statistics")
    balance = table["total_energy"] + table["redshifted_energy"]
    assert np.ptp(balance) < 0.01 * abs(table["potential_energy"][-1])
