"""The example of docs/modules.md builds, and does what the page says."""

import re

import numpy as np
import pytest
import yaml

from extended import build_with_modules
from harness import EVERYTHING, REPOSITORY, asphodel, lattice, run, write_ic
from layouts import LAYOUTS
from restarting import assert_same_run

PAGE = (REPOSITORY / "docs/modules.md").read_text()


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    directory = tmp_path_factory.mktemp("drag")
    for path, code in re.findall(r"```c\n/\* src/(\S+) \*/\n(.*?)```", PAGE, re.DOTALL):
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_text(code)
    return build_with_modules(directory, re.findall(r"`MODULE\((\w+)\)`", PAGE))


def test_a_wind_slows_down_exponentially_and_its_loss_is_booked(program, tmp_path):
    start = write_ic(tmp_path / "ic.hdf5", lattice(6), box=1.0, Velocities=[3, 4, 0])
    settings = {"initial_conditions.file": start, "time.end": 0.2, "drag.stopping_time": 0.1}
    result = run(tmp_path, settings, binary=program)
    end = result.snapshot()
    assert np.allclose(end["Velocities"], np.array([3, 4, 0]) * np.exp(-2), rtol=1e-3, atol=1e-5)
    assert np.allclose(end["DragLoss"], 12.5 * (1 - np.exp(-4)), rtol=1e-3)
    statistics = result.table("statistics")
    assert statistics["drag_loss"][-1] == pytest.approx(end["DragLoss"].mean())
    assert np.allclose(statistics["total_energy"], 13.5, rtol=2e-3)
    assert "stopping_time" in asphodel("params", "drag", binary=program).stdout


def test_the_parameters_of_the_page_have_one_answer(program, tmp_path):
    settings = yaml.safe_load(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]) | EVERYTHING
    settings |= {"output.snapshot_interval": 0.1, "output.statistics_interval": 0.01}
    expected = run(tmp_path / "one", settings, binary=program)
    assert expected.snapshot()["DragLoss"].max() > 0.1
    for name, layout in LAYOUTS.items():
        assert_same_run(layout.run(tmp_path / name, settings, program), expected)
