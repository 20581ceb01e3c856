"""Another compiler, MPI and HDF5 give the same bits; tools/test_second_stack.sh runs this."""

import os
from pathlib import Path

import pytest

from harness import run
from restarting import ONE_STEP, assert_same_run

STOCK = os.environ.get("ASPHODEL_STOCK")
pytestmark = [
    pytest.mark.any_stack,
    pytest.mark.skipif(not STOCK, reason="ASPHODEL_STOCK names no second build to compare with"),
]


@pytest.mark.parametrize(
    ("problem", "resolution", "settings"),
    [
        ("sod", 8, {}),
        ("sedov", 16, {"hydro.scheme": "classic", "output.compression": 3}),
        ("evrard", 12, {"time.end": 0.8}),
        ("dam_break", 12, {"time.end": 0.05}),
    ],
)
def test_a_run_changes_builds_and_keeps_its_bits(tmp_path, problem, resolution, settings):
    parameters = {
        "initial_conditions": {"problem": problem, "resolution": resolution},
        "output": {"fields": "all", "precision": "double"},
        **settings,
    }
    stock = Path(STOCK).resolve()
    reference = run(tmp_path / "stock", parameters, binary=stock)
    assert_same_run(run(tmp_path / "other", parameters, ranks=2), reference)

    mixed = tmp_path / "mixed"
    run(mixed, {**parameters, **ONE_STEP}, binary=stock)
    run(mixed, {**parameters, **ONE_STEP}, "--restart", ranks=2)
    assert_same_run(run(mixed, parameters, "--restart", binary=stock), reference)
