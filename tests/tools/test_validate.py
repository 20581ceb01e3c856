"""tools/validate, which writes docs/validation.md."""

import importlib
import json
import os
import subprocess
import sys

from harness import BINARY, MPI_ENVIRONMENT, REPOSITORY, run_problem
from measures import reported

LINE = {"kernel.dim": 1, "hydro.scheme": "modern"}


def test_the_validation_command_redoes_one_row_and_keeps_the_others(tmp_path):

    def validate(row):
        script = REPOSITORY / "tools" / "validate" / "validate.py"
        command = [sys.executable, "-B", script, row, "--asphodel", BINARY, "--docs", tmp_path]
        package = {"PYTHONPATH": str(REPOSITORY / "tools" / "python" / "src")}
        environment = os.environ | MPI_ENVIRONMENT | package | {"OMP_NUM_THREADS": "1"}
        subprocess.run(command, check=True, env=environment)

    kept = {"gresho_2d": {"modern": {"L1 velocity": "0.1234"}}}
    (tmp_path / "validation").mkdir()
    (tmp_path / "validation" / "results.json").write_text(json.dumps(kept))
    validate("sod_1d")
    error = reported(run_problem(tmp_path, "sod", 800, LINE))["L1 density"]
    page = (tmp_path / "validation.md").read_text()
    assert f"| `modern` | 900 | {error:#.4g} |" in page
    assert "| `modern` | 0.1234 |" in page
    assert (tmp_path / "validation" / "sod_1d.png").stat().st_size > 1000


def test_a_validation_picture_shows_the_particles_of_every_panel(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(REPOSITORY / "tools" / "validate")
    pictures = importlib.import_module("pictures")
    low, high = (
        run_problem(
            tmp_path / str(gamma), "sedov", 200, LINE | {"eos.gamma": gamma, "time.end": 0.1}
        )
        for gamma in (3, 1.4)
    )
    panels = []

    def draw(axes, blast):
        pictures.profile("density")(axes, blast)
        panels.append(axes)

    runs = {"low": pictures.Run(low.output), "high": pictures.Run(high.output)}
    pictures.save_picture(draw, runs, tmp_path / "blasts.png")
    assert panels[1].get_ylim()[1] > high.snapshot()["Density"].max() > 3
