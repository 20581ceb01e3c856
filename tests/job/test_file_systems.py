"""Files are whole under either MPI-IO, whatever the locks do, and a failed write ends the job."""

import shutil
import subprocess

import pytest

from harness import BINARY, REPOSITORY, Run, asphodel, finish, run, start, write_parameters
from restarting import BLAST, ONE_STEP, assert_same_run, complaints, contents

pytestmark = pytest.mark.any_stack

# Every other MPI has only ROMIO.
ROMIO = {"OMPI_MCA_io": "^ompio"}
# Uneven steps, so that each rank holds several stretches of the particles.
UNEVEN = {**BLAST, "initial_conditions": {"problem": "sedov", "resolution": 64}, "time.end": 0.004}


@pytest.fixture(scope="module")
def faulty_disk(tmp_path_factory):
    library = tmp_path_factory.mktemp("library") / "faulty_disk.so"
    source = REPOSITORY / "tests/support/faulty_disk.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", source, "-o", library], check=True)
    return str(library)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return run(tmp_path_factory.mktemp("whole"), UNEVEN)


@pytest.mark.parametrize(("locks", "compression"), [("idle", 0), ("none", 0), ("none", 4)])
def test_romio_needs_no_locks(tmp_path, whole, faulty_disk, locks, compression):
    disk = {**ROMIO, "LD_PRELOAD": faulty_disk, "FAULTY_LOCKS": locks}
    settings = {**UNEVEN, "output.compression": compression}
    for ranks in (2, 3, 2, 4):
        result = run(tmp_path, {**settings, **ONE_STEP}, "--restart", ranks=ranks, env=disk)
        assert "damaged" not in result.stderr
        assert ("cannot lock" in result.stderr) == (locks == "none")
    assert_same_run(run(tmp_path, settings, "--restart", ranks=3, env=disk), whole)
    assert "all correct" in asphodel("info", tmp_path / "out" / "checkpoint.hdf5").stdout


def test_a_colon_in_the_path_is_no_type_of_file_system(tmp_path, whole):
    assert_same_run(run(tmp_path / "12:30", UNEVEN, ranks=2, env=ROMIO), whole)


def test_ranks_may_differ_in_their_working_directories(tmp_path, whole):
    write_parameters(tmp_path / "a" / "params.yml", {**UNEVEN, "output.directory": "../out"})
    shutil.copytree(tmp_path / "a", tmp_path / "a longer name")
    first, second = (
        ("-np", 1, "-wdir", tmp_path / name, BINARY, "run", "params.yml")
        for name in ("a", "a longer name")
    )
    finish(start(*first, ":", *second, binary="mpirun"), timeout=30)
    assert_same_run(Run(tmp_path / "out"), whole)


def fail_writes(directory, settings, library, rank, first, env):
    """Goes on to the end on two ranks, of which one cannot write from its `first` write on."""
    path = write_parameters(directory / "params.yml", {**settings, "output.directory": "out"})
    job = BINARY, "run", path, "--restart"
    faulty = "env", f"LD_PRELOAD={library}", f"FAULTY_WRITES={first}"
    ranks = [("-np", 1, *(faulty if k == rank else ()), *job) for k in (0, 1)]
    return finish(start(*ranks[0], ":", *ranks[1], binary="mpirun", env=env), None, timeout=30)


def assert_failed_cleanly(directory, before, result):
    assert result.returncode == 1, result.stderr
    (line,) = complaints(result.stderr)
    assert "cannot write" in line
    assert Run(directory / "out").status == "failed"
    assert contents(directory / "out")["checkpoint.hdf5"] == before["checkpoint.hdf5"]
    assert not list(directory.glob("out/*.hdf5.partial"))


@pytest.mark.parametrize("env", [{}, ROMIO], ids=["default", "romio"])
@pytest.mark.parametrize(("rank", "first", "compression"), [(0, 3, 0), (1, 1, 0), (1, 2, 4)])
def test_a_write_error_on_one_rank_ends_all(
    tmp_path, whole, faulty_disk, env, rank, first, compression
):
    settings = {**UNEVEN, "output.compression": compression}
    before = contents(run(tmp_path, {**settings, **ONE_STEP}).output)
    result = fail_writes(tmp_path, settings, faulty_disk, rank, first, env)
    assert_failed_cleanly(tmp_path, before, result)
    assert_same_run(run(tmp_path, settings, "--restart"), whole)


@pytest.mark.slow
@pytest.mark.parametrize("env", [{}, ROMIO], ids=["default", "romio"])
@pytest.mark.parametrize("rank", [0, 1])
def test_any_write_of_a_checkpoint_may_fail(tmp_path, faulty_disk, env, rank):
    """Those of HDF5's own bookkeeping too."""
    settings = {**BLAST, **ONE_STEP}
    before = contents(run(tmp_path, settings).output)
    for first in range(1, 1000):
        result = fail_writes(tmp_path, settings, faulty_disk, rank, first, env)
        if result.returncode == 0:
            break
        assert_failed_cleanly(tmp_path, before, result)
    assert first > 10
    assert "all correct" in asphodel("info", tmp_path / "out" / "checkpoint.hdf5").stdout
