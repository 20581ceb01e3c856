"""Files of format 1 open in every release. Never write the files in format_1 again.

Each directory there holds a run's parameters, its checkpoint between two outputs, and the snapshot
with which the release that wrote them ended the run.
"""

import shutil

import h5py
import numpy as np
import pytest
import yaml

from harness import REPOSITORY, asphodel, load_snapshot, recorded_parameters, run

STORED = REPOSITORY / "tests" / "format_1"


def names(path):
    with h5py.File(path) as file:
        return {*file["Particles"], *file["State"].attrs}


@pytest.mark.quick
@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("name", "of_motion", "of_heat"),
    [
        ("classic", 2e-3, 2e-3),
        ("modern", 0.015, 0.08),
        ("liquid", 1e-3, 1e-3),
        ("reflecting", 1e-3, 1e-3),
    ],
)
def test_a_stored_checkpoint_continues_to_the_stored_snapshot(tmp_path, name, of_motion, of_heat):
    checkpoint = STORED / name / "checkpoint.hdf5"
    assert "checkpoint, format 1" in asphodel("info", checkpoint).stdout
    (tmp_path / "out").mkdir()
    shutil.copy(checkpoint, tmp_path / "out")
    parameters = yaml.safe_load((STORED / name / "params.yml").read_text())
    result = run(tmp_path, parameters, "--restart")
    assert [path.name for path in result.snapshots] == ["snapshot_0001.hdf5"]
    # What has been renamed would be read as zero.
    assert names(checkpoint) <= names(result.output / "checkpoint.hdf5")

    # A later release may round and step otherwise, so a field may miss by a share of its change
    # since the checkpoint. A share of its size would let a liquid pass that had stood still.
    asphodel("convert", checkpoint, tmp_path / "start.hdf5")
    start = load_snapshot(tmp_path / "start.hdf5")
    ours, stored = result.snapshot(), load_snapshot(STORED / name / "snapshot.hdf5")
    assert ours["Time"] == stored["Time"]
    shares = dict.fromkeys(["Coordinates", "Velocities", "Density"], of_motion)
    shares |= dict.fromkeys(["InternalEnergy", "Pressure"], of_heat)
    for field, share in shares.items():
        change = np.abs(stored[field] - start[field]).max()
        assert np.abs(ours[field] - stored[field]).max() < share * change, field


@pytest.mark.parametrize("name", ["classic", "modern"])
def test_a_forced_change_leaves_a_stored_run_its_other_defaults(tmp_path, name):
    (tmp_path / "out").mkdir()
    shutil.copy(STORED / name / "checkpoint.hdf5", tmp_path / "out")
    parameters = yaml.safe_load((STORED / name / "params.yml").read_text())
    result = run(tmp_path, parameters | {"kernel.tolerance": 1e-4}, "--restart", "--force")
    ours, stored = (
        yaml.safe_load(recorded_parameters(path))
        for path in (result.snapshots[-1], STORED / name / "snapshot.hdf5")
    )
    stored["kernel"]["tolerance"] = ours["kernel"]["tolerance"]
    assert float(ours["kernel"]["tolerance"]) == 1e-4
    for section in ("kernel", "hydro", "time"):
        assert ours[section] == stored[section]


def test_a_stored_snapshot_starts_a_run(tmp_path):
    path = STORED / "classic" / "snapshot.hdf5"
    assert "Asphodel snapshot" in asphodel("info", path).stdout
    stored = load_snapshot(path)
    result = run(tmp_path, {"initial_conditions.file": path, "time.end": stored["Time"] + 0.01})
    first = result.snapshot(0)
    assert first["Time"] == stored["Time"]
    for field in ("ParticleIDs", "Coordinates", "Velocities", "Masses", "InternalEnergy"):
        assert first[field] == pytest.approx(stored[field], rel=1e-6, abs=1e-12)
