"""Checkpoints that are damaged, or come from another release."""

import random
import shutil

import h5py
import numpy as np
import pytest
import yaml

from harness import run
from restarting import BLAST, ONE_STEP, assert_same_run, contents


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return run(tmp_path_factory.mktemp("whole"), BLAST)


@pytest.fixture(scope="module")
def two_checkpoints(tmp_path_factory):
    """With two snapshots between them."""
    directory = tmp_path_factory.mktemp("stopped")
    run(directory, {**BLAST, **ONE_STEP})
    return run(directory, {**BLAST, "time.end": 0.04}, "--restart")


@pytest.fixture
def checkpoint(two_checkpoints, tmp_path):
    return shutil.copytree(two_checkpoints.output, tmp_path / "out") / "checkpoint.hdf5"


def flip_bit(path, place, bit=0):
    data = bytearray(path.read_bytes())
    data[place] ^= 1 << bit
    path.write_bytes(data)


def truncate(path):
    path.write_bytes(path.read_bytes()[:-100])


def empty(path):
    path.write_bytes(b"")


def change_a_particle(path):
    with h5py.File(path) as file:
        place = file["Particles/velocity.1"].id.get_offset() + 8 * 500
    flip_bit(path, place)


def change_the_clock(path):
    with h5py.File(path, "r+") as file:
        file["State"].attrs.modify("clock.now", file["State"].attrs["clock.now"] - 1)


@pytest.mark.parametrize(
    ("damage", "ranks"),
    [
        (truncate, 1),
        (empty, 1),
        (change_the_clock, 1),
        pytest.param(change_a_particle, 2, marks=pytest.mark.sanitize),
    ],
)
def test_a_damaged_checkpoint_gives_way_to_the_previous(whole, checkpoint, tmp_path, damage, ranks):
    damage(checkpoint)
    damaged = checkpoint.read_bytes()
    result = run(tmp_path, BLAST, "--restart", ranks=ranks)
    (warning,) = result.stderr.splitlines()
    assert "warning:" in warning
    assert "falling back to the previous checkpoint" in warning
    assert_same_run(result, whole)
    assert (result.output / "checkpoint_damaged.hdf5").read_bytes() == damaged


def test_without_a_sound_checkpoint_nothing_is_touched(checkpoint, tmp_path):
    truncate(checkpoint)
    change_a_particle(checkpoint.with_name("checkpoint_previous.hdf5"))
    before = contents(checkpoint.parent)
    assert "no earlier checkpoint" in run(tmp_path, BLAST, "--restart", status=2).stderr
    assert contents(checkpoint.parent) == before


def test_a_later_format_is_refused_and_not_taken_for_damage(checkpoint, tmp_path):
    with h5py.File(checkpoint, "r+") as file:
        file.attrs.modify("AsphodelCheckpointFormat", 2)
    before = contents(checkpoint.parent)
    assert "has checkpoint format 2" in run(tmp_path, BLAST, "--restart", status=2).stderr
    assert contents(checkpoint.parent) == before


def test_a_job_may_die_between_the_renames(whole, checkpoint, tmp_path):
    checkpoint.rename(checkpoint.with_name("checkpoint_incoming.hdf5"))
    result = run(tmp_path, BLAST, "--restart")
    assert "checkpoint_incoming.hdf5 at step" in result.stdout
    assert_same_run(result, whole)


def mix(values, places):
    z = values + (places + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return z ^ z >> np.uint64(31)


def checksum(data, width=1):
    """As docs/restarts.md defines it."""
    values = np.frombuffer(data, f"u{width}").astype(np.uint64)
    return mix(values, np.arange(len(values), dtype=np.uint64)).sum(keepdims=True)


def seal_state(file):
    attributes = file["State"].attrs
    sums = []
    for name in attributes:
        stored = np.asarray(attributes[name], attributes.get_id(name).dtype)
        sums.append(mix(checksum(stored.tobytes()), checksum(name.encode())))
    file.attrs.modify("State", np.sum(sums))


def test_the_checksums_are_the_documented_ones(checkpoint):
    with h5py.File(checkpoint) as file:
        assert set(file["Checksums"].attrs) == set(file["Particles"])
        for name, data in file["Particles"].items():
            assert checksum(data[:].tobytes(), data.dtype.itemsize) == file["Checksums"].attrs[name]


def test_an_older_release_may_lack_fields_and_keys_and_have_other_defaults(checkpoint, tmp_path):
    with h5py.File(checkpoint, "r+") as file:
        del file["Particles/work.0"], file["Checksums"].attrs["work.0"]
        state = file["State"].attrs
        del state["box.drift"]
        settings = yaml.safe_load(state["parameters"])
        del settings["hydro"]["balsara"]
        settings["time"]["courant"] = 0.125
        state["parameters"] = np.bytes_(yaml.safe_dump(settings))
        seal_state(file)
    timings = checkpoint.with_name("timings.csv")
    timings.write_text("step,time,other\n1,0.001,7\n")

    result = run(tmp_path, BLAST, "--restart")
    assert "checkpoint.hdf5 at step" in result.stdout
    assert result.status == "finished"
    used = yaml.safe_load((result.output / "used_parameters.yml").read_text())
    assert used["hydro"]["balsara"] is True
    assert used["time"]["courant"] == 0.125
    assert "timings.csv has other columns" in result.stderr
    assert (result.output / "earlier_1/timings.csv").read_text() == "step,time,other\n1,0.001,7\n"
    assert result.table("timings")["time"][0] == 0.001
    assert result.table("timings")["active"][-1] == len(result.snapshot()["Masses"])


@pytest.mark.parametrize("forced", [{}, {"hydro.alpha": 2}])
def test_a_run_keeps_the_constants_of_the_release_that_began_it(tmp_path, forced):
    parameters = {**BLAST, "units": {"length": "pc", "mass": "Msun", "time": "Myr"}}
    out = run(tmp_path, {**parameters, **ONE_STEP}).output
    with h5py.File(out / "checkpoint.hdf5", "r+") as file:
        settings = yaml.safe_load(file["State"].attrs["parameters"])
        settings["units"]["mass"], settings["gravity"]["constant"] = 1.98892e33, 0.0044985
        file["State"].attrs["parameters"] = np.bytes_(yaml.safe_dump(settings))
        seal_state(file)
    run(tmp_path, {**parameters, **forced}, "--restart", *["--force"] * len(forced))
    used = yaml.safe_load((out / "used_parameters.yml").read_text())
    assert (float(used["units"]["mass"]), used["gravity"]["constant"]) == (1.98892e33, 0.0044985)


@pytest.mark.slow
def test_a_flipped_bit_anywhere_is_noticed_or_harmless(whole, two_checkpoints, tmp_path):
    rng = random.Random(1)
    with h5py.File(two_checkpoints.output / "checkpoint.hdf5") as file:
        data = {
            dataset.id.get_offset() + k
            for dataset in file["Particles"].values()
            for k in range(dataset.nbytes)
        }
        others = sorted(set(range(file.id.get_filesize())) - data)
    for place in rng.sample(others, 150) + rng.sample(sorted(data), 10):
        output = shutil.copytree(two_checkpoints.output, tmp_path / str(place) / "out")
        flip_bit(output / "checkpoint.hdf5", place, rng.randrange(8))
        result = run(output.parent, BLAST, "--restart")
        assert "falling back" in result.stderr or place not in data
        assert_same_run(result, whole)
        shutil.rmtree(output)
