"""Whole runs of the built-in problems, and their reports against an independent grader."""

import json
import subprocess
import sys

import pytest

from harness import REPOSITORY, asphodel, run_problem
from measures import reported

PARAMETER_FILES = sorted((REPOSITORY / "parameterfiles").glob("*.yml"))


@pytest.mark.quick
@pytest.mark.parametrize("path", PARAMETER_FILES, ids=lambda path: path.stem)
def test_parameter_file_is_accepted(path, tmp_path):
    result = asphodel("run", path, "--dry-run", "--set", f"output.directory={tmp_path / 'out'}")
    assert "warning" not in result.stderr


@pytest.mark.parametrize(("name", "resolution"), [("sod", 20), ("sedov", 16), ("gresho", 12)])
def test_reported_errors_match_the_grader(name, resolution, shared, tmp_path):
    result = run_problem(tmp_path, name, resolution, {"kernel.dim": 3}, ranks=2)
    grader = [sys.executable, "-B", shared / "verify" / "grade.py", name]
    output = subprocess.check_output([*grader, result.snapshots[0], result.snapshots[-1]])
    errors = {key: value for key, value in json.loads(output).items() if key.startswith("L1")}
    assert errors
    for key, value in errors.items():
        assert reported(result)[key.replace("_", " ")] == pytest.approx(value, rel=2e-3)
