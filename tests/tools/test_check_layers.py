"""The source keeps the rules of its layers, and the check sees each way to break them."""

import shutil
import subprocess
import sys

import pytest

from harness import REPOSITORY


def check(source):
    command = [sys.executable, REPOSITORY / "tools/check_layers.py", source]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.quick
def test_the_source_keeps_the_rules():
    result = check(REPOSITORY / "src")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("file", "line", "complaint"),
    [
        ("engine/step.c", '#include "backend/cpu/cpu.h"', "comes later"),
        ("tree/tree.c", '#include "../job/job.h"', "comes later"),
        ("extra/new.c", "", "has no place"),
        ("physics/walls/module.c", '#include "physics/liquid/settings.h"', "a circle"),
        ("base/macros.h", '#include "base/isa.h"', "a circle"),
        ("engine/kick.c", "int self_gravity;", "names physics (gravity)"),
        ("engine/plan.h", "enum { STAGE_WALL };", "names physics (WALL)"),
        ("engine/view.c", "LiquidTerms *terms;", "names physics (Liquid)"),
        ("physics/sph/hydro.h", '#include "base/memory.h"', "must not see stdlib.h"),
        ("physics/sph/kernel.h", '#include "params/params.h"', "must not see params/params.h"),
        ("engine/kick.lanes.c", "#include <mpi.h>", "must not see mpi.h"),
    ],
)
def test_a_broken_rule_is_named(tmp_path, file, line, complaint):
    source = shutil.copytree(REPOSITORY / "src", tmp_path / "src")
    (source / file).parent.mkdir(exist_ok=True)
    with (source / file).open("a") as stream:
        print(line, file=stream)
    result = check(source)
    assert result.returncode == 1
    assert complaint in result.stderr
