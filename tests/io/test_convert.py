"""`asphodel convert`, and what becomes of a write that cannot succeed."""

import resource
import subprocess
import sys

import h5py
import numpy as np
import pytest

from harness import BINARY, asphodel, finish, start
from particle_files import (
    assert_same_particles,
    converted,
    gadget_bytes,
    info,
    sample,
    without,
    write_hdf5,
)

UNITS = {"UnitLength_in_cm": 3e16, "UnitMass_in_g": 2e33, "UnitVelocity_in_cm_per_s": 6e4}


@pytest.fixture
def source(tmp_path):
    groups = {"Parameters": UNITS, "RuntimePars": {"PeriodicBoundariesOn": 0}}
    header = {"Time": 0.1, "BoxSize": [2, 3, 4], "Flag_Entropy_ICs": 1}
    return write_hdf5(tmp_path / "source.hdf5", sample(), groups, **header)


@pytest.mark.quick
@pytest.mark.sanitize
@pytest.mark.parametrize("name", ["out.hdf5", "out.txt", "out.csv"])
def test_a_round_trip_keeps_every_bit_and_the_header(tmp_path, source, name):
    particles = sample()
    particles[0]["Density"] /= 3
    particles[2]["ParticleIDs"] += np.uint64(2**63)
    with h5py.File(source, "r+") as file:
        del file["PartType0/Density"], file["PartType2/ParticleIDs"]
        file["PartType0/Density"] = particles[0]["Density"]
        file["PartType2/ParticleIDs"] = particles[2]["ParticleIDs"]
    asphodel("convert", source, tmp_path / name, ranks=2)
    assert_same_particles(converted(tmp_path / name), particles)
    assert info(tmp_path / "converted.hdf5") == info(source)


@pytest.mark.parametrize(("mass", "real", "ids"), [(1, "f4", "u4"), (1e43, "f8", "u8")])
def test_gadget_binary_is_as_narrow_as_the_values_allow(tmp_path, mass, real, ids):
    particles = sample()
    particles[5]["Masses"] *= mass
    particles[5]["ParticleIDs"][0] = np.iinfo(ids).max
    asphodel("convert", write_hdf5(tmp_path / "in.hdf5", particles), tmp_path / "out.gadget")
    found = (tmp_path / "out.gadget").read_bytes()
    expected = gadget_bytes(particles, order="=", real=real, ids=ids)
    assert found[:100] == expected[:100]
    assert found[260:] == expected[260:]


def test_nothing_is_overwritten_unasked(tmp_path, source):
    (tmp_path / "out.xmf").write_text("mine")
    (tmp_path / "old.hdf5").write_text("mine")
    for target in tmp_path / "old.hdf5", tmp_path / "out.hdf5":
        assert "--overwrite" in asphodel("convert", source, target, status=2).stderr
    assert (tmp_path / "out.xmf").read_text() == "mine"
    asphodel("convert", source, tmp_path / "old.hdf5", "--overwrite")
    assert info(tmp_path / "old.hdf5")["format"] == "Asphodel snapshot"
    assert_same_particles(converted(tmp_path / "old.hdf5"), sample())


def test_an_unclear_or_impossible_target_is_refused(tmp_path, source):
    assert "--format" in asphodel("convert", source, tmp_path / "out", status=2).stderr
    warm = without(sample(), "InternalEnergy")
    warm[0]["Temperature"] = np.ones(11)
    result = asphodel("convert", write_hdf5(source, warm), tmp_path / "out.gadget", status=2)
    assert "holds temperatures" in result.stderr
    result = asphodel("convert", source, tmp_path / "absent/out.hdf5", status=1, ranks=2)
    assert result.stderr.count("cannot write: No such file") == 1


@pytest.mark.parametrize(("name", "ranks"), [("out.csv", 1), ("out.hdf5", 3)])
def test_values_that_are_not_finite_are_copied_and_named(tmp_path, name, ranks):
    particles = sample()
    particles[0]["Density"][9] = np.nan
    particles[5]["Velocities"][0, 1] = np.inf
    source = write_hdf5(tmp_path / "in.hdf5", particles)
    (warning,) = asphodel("convert", source, tmp_path / name, ranks=ranks).stderr.splitlines()
    assert f"particle {particles[0]['ParticleIDs'][9]} has Density = nan" in warning
    assert "(2 in all)" in warning
    assert np.isnan(converted(tmp_path / name)[0]["Density"][9])


def test_a_long_and_odd_path_works(tmp_path, source):
    directory = tmp_path / ("12:30 & more" * 20)
    directory.mkdir()
    asphodel("convert", source, directory / "out.hdf5", ranks=2)
    assert sorted(path.name for path in directory.iterdir()) == ["out.hdf5", "out.xmf"]


def peak_kilobytes(*arguments):
    """In a process of its own, because the children of this one include earlier tests."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        f"print(resource.getrusage({resource.RUSAGE_CHILDREN}).ru_maxrss)"
    )
    return int(finish(start("-c", script, BINARY, *arguments, binary=sys.executable)).stdout)


def test_memory_does_not_grow_with_the_file(tmp_path):
    peaks = []
    for count in 100_000, 800_000:
        ones = np.ones((count, 3), "f4")
        fields = {"Coordinates": ones, "Velocities": ones, "ParticleIDs": np.arange(count)}
        path = write_hdf5(tmp_path / "in.hdf5", {1: fields}, MassTable=np.ones(6))
        binary = peak_kilobytes("convert", path, tmp_path / "out.gadget", "--overwrite")
        hdf5 = peak_kilobytes("convert", tmp_path / "out.gadget", path, "--overwrite")
        peaks.append(np.array([binary, hdf5]))
    assert np.all(peaks[1] - peaks[0] < 700_000 * 4 / 1024)


ON_SMALL_DISK = """
mount -t tmpfs -o size=$1 small disk && echo old > disk/$2 || exit
mpirun -np 3 "$3" convert in.hdf5 disk/$2 --overwrite
echo $? $(ls disk) $(cat disk/$2)
"""


@pytest.mark.parametrize(
    ("size", "name"),
    [("4k", "out.hdf5"), ("100k", "out.hdf5"), ("900k", "out.hdf5"), ("100k", "out.gadget")],
)
def test_a_full_disk_gives_one_message_and_keeps_the_old_file(tmp_path, size, name):
    private = ["--map-root-user", "--mount"]
    if subprocess.run(["unshare", *private, "true"], check=False).returncode != 0:
        pytest.skip("a small disk needs a private mount namespace")
    (tmp_path / "disk").mkdir()
    write_hdf5(tmp_path / "in.hdf5", sample((20_000, 0, 0, 0, 0, 0)))
    command = *private, "sh", "-c", ON_SMALL_DISK, "sh", size, name, BINARY
    result = finish(start(*command, binary="unshare", cwd=tmp_path))
    assert result.stdout == f"1 {name} old\n"
    assert result.stderr == f"asphodel: disk/{name}: cannot write: No space left on device\n"


ON_DISK_THAT_CANNOT_RESERVE = """
mount -o loop ext2.img disk || exit
for kilobytes in $(seq 0 10 900); do
    cat /dev/zero > disk/filler 2> /dev/null
    truncate -s -${kilobytes}K disk/filler
    timeout 20 mpirun -np 2 "$1" convert in.hdf5 disk/out.hdf5 2> /dev/null
    echo $? $(ls disk | grep out) $(cmp -s disk/out.hdf5 whole.hdf5 && echo same)
    rm -f disk/out.*
done
"""


@pytest.mark.slow
def test_a_disk_that_cannot_reserve_may_fill_at_any_byte(tmp_path):
    (tmp_path / "disk").mkdir()
    write_hdf5(tmp_path / "in.hdf5", sample((8000, 0, 0, 0, 0, 0)))
    asphodel("convert", "in.hdf5", "whole.hdf5", cwd=tmp_path)
    subprocess.run(["/sbin/mkfs.ext2", "-q", "ext2.img", "4M"], cwd=tmp_path, check=True)
    command = "--mount", "sh", "-c", ON_DISK_THAT_CANNOT_RESERVE, "sh", BINARY
    result = finish(start(*command, binary="unshare", cwd=tmp_path), None, timeout=600)
    if not result.stdout:
        pytest.skip("mounting a disk image needs root")
    assert set(result.stdout.splitlines()) == {"1", "0 out.hdf5 out.xmf same"}
