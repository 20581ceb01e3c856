"""Boxes that form halos: their groups on several ranks, and GADGET's own example."""

import h5py
import numpy as np
import pytest

from harness import assert_same_bits, run
from restarting import ONE_STEP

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


@pytest.mark.parametrize(("first", "then"), [("individual", "global"), ("global", "individual")])
def test_a_forced_change_of_the_stepping_keeps_the_balance(tmp_path, first, then):
    """The first job ends with particles in the middle of their steps, and of a stride."""
    parameters = SMALL_BOX | {"time.stepping": first}
    run(tmp_path, parameters | {"time.end": 0.15})
    assert run(tmp_path, parameters | ONE_STEP, "--restart").status == "stopped"
    result = run(tmp_path, parameters | {"time.stepping": then}, "--restart", "--force")
    table = result.table("statistics")
    balance = table["total_energy"] + table["redshifted_energy"]
    assert np.ptp(balance) < 0.01 * abs(table["potential_energy"][-1])
