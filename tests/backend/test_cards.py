"""The kernels for real cards, the choice of a card, and its failures. None needs a card."""

import re
import shutil
import sys

import pytest

from harness import BINARY, REPOSITORY, asphodel, call, run
from restarting import BLAST, ONE_STEP, assert_same_run, complaints

PTX = BINARY.parent / "gpu/kernels.ptx"
pytestmark = pytest.mark.skipif(not PTX.exists(), reason="the build lacks ASPHODEL_GPU")
ON_GPU = BLAST | {"parallel.device": "gpu"}


@pytest.fixture(scope="module")
def instructions():
    """Such as "add.rn.f32"."""
    pattern = r"^\t(?:@!?%p\d+ )?([a-z][a-z0-9.]+)\s"
    return set(re.findall(pattern, PTX.read_text(), re.MULTILINE))


def test_every_operation_on_floats_is_rounded_as_written(instructions):
    """The driver may fuse a product and a sum unless they name their rounding."""
    operations = {"add", "sub", "mul", "mad", "fma", "div", "rcp", "sqrt"}
    on_floats = {name for name in instructions if name.split(".")[0] in operations and ".f" in name}
    assert {"add.rn.f32", "mul.rn.f64", "div.rn.f32", "sqrt.rn.f32"} <= on_floats
    assert {name for name in on_floats if ".rn." not in name} == set()
    assert {name for name in instructions if ".approx" in name or ".ftz" in name} == set()


def test_threads_meet_only_in_atomic_operations_on_integers(instructions):
    """Nothing else could be emulated by a plain loop, or keep the bits."""
    atomic = {name for name in instructions if name.startswith(("atom.", "red."))}
    assert atomic
    assert {name for name in atomic if ".f" in name} == set()
    together = re.compile(r"^(bar|shfl|vote|match|redux)|\.shared")
    assert {name for name in instructions if together.search(name)} == set()


def test_the_kernels_call_nothing_that_they_lack_and_nothing_through_a_pointer():
    text = PTX.read_text()
    assert re.findall(r"^\.extern.*", text, re.MULTILINE) == []
    assert "callprototype" not in text


def test_every_kernel_of_a_pass_has_an_entry():
    sources = "".join(path.read_text() for path in (REPOSITORY / "src").rglob("*.c"))
    used = set(re.findall(r"\.(?:each|runs|pairs) = KERNEL\((\w+)\)", sources))
    assert {"finish_step", "diffusion_transfer", "walls_reflect"} <= used
    assert used <= set(re.findall(r"\.entry (\w+)\(", PTX.read_text()))


@pytest.mark.skipif(not shutil.which("ptxas"), reason="the CUDA toolkit is not installed")
def test_nvidias_assembler_takes_the_kernels(tmp_path):
    """Without optimizing, which only takes longer."""
    call("ptxas", "-arch=sm_90", "-O0", "--warning-as-error", PTX, "-o", tmp_path / "code")
    assert (tmp_path / "code").stat().st_size > 10_000


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    """The environment in which the program finds tests/support/idle_driver.c."""
    directory = tmp_path_factory.mktemp("driver")
    source, headers = REPOSITORY / "tests/support/idle_driver.c", f"-I{REPOSITORY}/src"
    call("mpicc", "-shared", "-fPIC", headers, source, "-o", directory / "libcuda.so.1")
    return {"LD_LIBRARY_PATH": str(directory), "IDLE_CARDS": "0"}


def only_complaint(result):
    (complaint,) = complaints(result.stderr)
    return complaint


def test_auto_stays_on_the_cpu_and_says_why(tmp_path, driver):
    result = run(tmp_path, BLAST | ONE_STEP, env=driver)
    assert "on the CPU, because GPUs are used only with parallel.device: gpu" in result.stdout


@pytest.mark.parametrize(
    ("settings", "ranks", "cause"),
    [
        ({"IDLE_CARDS": ""}, 1, "shows no card"),
        ({"IDLE_CAPABILITY": "6"}, 2, "no card of compute capability 7.0 or later"),
        ({"IDLE_CARDS": "01"}, 3, "its 3 ranks have only 2 cards"),
    ],
)
def test_a_run_without_a_card_for_each_rank_is_refused(tmp_path, driver, settings, ranks, cause):
    complaint = only_complaint(run(tmp_path, ON_GPU, env=driver | settings, ranks=ranks, status=2))
    assert re.search(rf"params.yml:\d+: parallel.device is gpu, but the node .*{cause}", complaint)
    assert not list(tmp_path.glob("out/*.hdf5"))


def test_a_driver_that_cannot_be_loaded_is_named_and_a_dry_run_needs_none(tmp_path):
    (tmp_path / "libcuda.so.1").write_text("no library")
    broken = {"LD_LIBRARY_PATH": str(tmp_path)}
    assert "no NVIDIA driver" in only_complaint(run(tmp_path, ON_GPU, env=broken, status=2))
    assert "Memory per rank" in run(tmp_path, ON_GPU, "--dry-run", env=broken).stdout


@pytest.mark.parametrize("seen", [("47", "47"), ("7", "4"), ("47", "4")])
def test_each_rank_takes_another_card_whichever_it_is_shown(tmp_path, driver, seen):
    """Slurm may show each rank only its own card, as number 0."""
    wrapper = tmp_path / "asphodel"
    choice = f"cards=({' '.join(seen)}); export IDLE_CARDS=${{cards[OMPI_COMM_WORLD_RANK]}}"
    wrapper.write_text(f'#!/bin/bash\n{choice}\nexec "{BINARY}" "$@"\n')
    wrapper.chmod(0o755)
    env = driver | {"IDLE_TAKEN": str(tmp_path / "taken")}
    result = run(tmp_path, ON_GPU, env=env, ranks=2, binary=wrapper, status=1)
    assert sorted((tmp_path / "taken").read_text()) == ["4", "7"]
    assert "on one Idle Card for each rank" in result.stdout


def test_simulations_on_parts_of_a_job_take_different_cards(tmp_path, driver):
    """The first launch ends the job, so only the second rank starts one."""
    script = """
from mpi4py import MPI
from asphodel import Simulation
if MPI.COMM_WORLD.rank == 1:
    start = {"problem": "box", "resolution": 6}
    Simulation(initial_conditions=start, parallel={"device": "gpu"}, comm=MPI.COMM_SELF)
"""
    env = driver | {"IDLE_CARDS": "47", "IDLE_TAKEN": str(tmp_path / "taken")}
    env |= {"PYTHONPATH": str(REPOSITORY / "tools/python/src")}
    asphodel("-c", script, binary=sys.executable, ranks=2, env=env, cwd=tmp_path, status=1)
    assert (tmp_path / "taken").read_text() == "7"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"IDLE_BYTES": "9000"}, r"out of memory on the Idle Card: cannot allocate .* of 0.009 MB"),
        ({}, r"the Idle Card failed: cannot run \w+ \(unspecified launch failure\)"),
    ],
)
def test_a_failing_card_gives_one_error_and_leaves_the_checkpoint(
    tmp_path, driver, settings, cause
):
    expected = run(tmp_path / "whole", BLAST)
    saved = run(tmp_path, BLAST | ONE_STEP).output / "checkpoint.hdf5"
    before = saved.read_bytes()
    env = driver | settings | {"IDLE_CARDS": "01"}
    failed = run(tmp_path, ON_GPU, "--restart", env=env, ranks=2, status=1)
    assert re.search(cause, only_complaint(failed))
    assert saved.read_bytes() == before
    assert_same_run(run(tmp_path, BLAST, "--restart"), expected)
