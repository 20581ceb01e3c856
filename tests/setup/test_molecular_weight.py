"""Whatever converts between temperature and energy says which molecular weight it takes."""

import re

import pytest

from harness import asphodel, lattice, load_snapshot, run, write_ic, write_parameters
from restarting import ONE_STEP

# k / m_p in cgs, from CODATA 2018.
GAS_CONSTANT = 1.380649e-16 / 1.67262192369e-24


def shown(result):
    (weight,) = re.findall(r"mean molecular weight of ([\d.]+)", result.stdout)
    return float(weight)


def weight_in(path, temperature=None):
    gas = load_snapshot(path)
    temperature = gas["Temperature"] if temperature is None else temperature
    return (1.5 * GAS_CONSTANT * temperature / gas["InternalEnergy"]).mean()


@pytest.mark.parametrize("weight", [None, 2.3])
@pytest.mark.parametrize("key", ["initial_conditions.temperature", "eos.temperature_floor"])
def test_a_run_shows_the_weight_of_its_temperatures(key, weight, tmp_path):
    path = write_ic(tmp_path / "ic.hdf5", lattice(6), box=1.0, InternalEnergy=0.0)
    settings = {"initial_conditions.file": path, "time.end": 1e-9, key: 10}
    result = run(tmp_path, settings | {"eos.mean_molecular_weight": weight})
    assert shown(result) == (weight or 1) == pytest.approx(weight_in(result.snapshots[-1], 10))


def test_ic_shows_the_weight_of_a_column_of_temperatures(tmp_path):
    (tmp_path / "gas.csv").write_text("x,mass,temperature\n0,1,10\n1,1,10\n")
    settings = {"initial_conditions.file": "gas.csv", "time.end": 1}
    result = asphodel("ic", write_parameters(tmp_path / "p.yml", settings), tmp_path / "ic.hdf5")
    assert shown(result) == pytest.approx(weight_in(tmp_path / "ic.hdf5", 10))


def test_restarts_and_conversions_show_the_weight_of_their_snapshots(tmp_path):
    tube = {"initial_conditions": {"problem": "sod", "resolution": 32}, "kernel.dim": 1}
    stopped = run(tmp_path, tube | ONE_STEP)
    converted = asphodel("convert", stopped.output / "checkpoint.hdf5", tmp_path / "now.hdf5")
    assert shown(converted) == pytest.approx(weight_in(tmp_path / "now.hdf5"))
    continued = run(tmp_path, tube, "--restart")
    assert shown(continued) == pytest.approx(weight_in(continued.snapshots[-1]))
