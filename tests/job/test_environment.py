"""What a site's settings do to the threads and to the arithmetic."""

import os
import subprocess

import pytest

from harness import BINARY, REPOSITORY, finish, start, write_parameters
from restarting import BLAST

CHECK = """
#include <stdio.h>
#include "base/arithmetic.h"
int main(void)
{
    Error error = {0};
    MPI_Init(NULL, NULL);
    arithmetic_check(MPI_COMM_WORLD, &error);
    MPI_Finalize();
    return printf("%s", error.message) < 0;
}
"""


@pytest.mark.any_stack
@pytest.mark.parametrize("setting", ["OMP_PROC_BIND=true", "OMP_PLACES=threads"])
def test_bound_threads_still_take_all_cores(tmp_path, setting):
    path = write_parameters(tmp_path / "params.yml", BLAST)
    command = "-u", "OMP_NUM_THREADS", setting, BINARY, "run", path, "--dry-run"
    cores = len(os.sched_getaffinity(0))
    assert f"1 rank of {cores} thread" in finish(start(*command, binary="env")).stdout


@pytest.mark.parametrize(("flag", "is_refused"), [("-ffp-contract=off", False), ("-Ofast", True)])
def test_a_build_with_fast_math_refuses_to_run(tmp_path, flag, is_refused):
    (tmp_path / "main.c").write_text(CHECK)
    source = REPOSITORY / "src"
    names = "arithmetic", "anchor", "comm", "error", "log", "memory"
    files = [source / "base" / f"{name}.c" for name in names]
    command = "mpicc", "-O2", flag, "-D_GNU_SOURCE", f"-I{source}", "main.c", *files, "-lm"
    subprocess.run(command, cwd=tmp_path, check=True)
    assert ("without fast-math" in finish(start(binary=tmp_path / "a.out")).stdout) == is_refused
