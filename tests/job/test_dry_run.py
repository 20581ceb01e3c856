"""What --dry-run foretells, against what the run then takes."""

import re

import pytest

from harness import BINARY, asphodel, run


def numbers(log, start):
    """Those on the line that begins with `start`."""
    (line,) = (line for line in log.splitlines() if line.startswith(start))
    return [float(word) for word in re.findall(r"\d[\d.e+]*", line)]


@pytest.mark.parametrize(
    ("problem", "resolution", "ranks"),
    [
        ("evrard", 64, 1),
        pytest.param("box", 100, 1, marks=pytest.mark.slow),
        pytest.param("box", 100, 3, marks=pytest.mark.slow),
        pytest.param("evrard", 64, 4, marks=pytest.mark.slow),
    ],
)
def test_estimates_are_near_what_a_run_takes(tmp_path, problem, resolution, ranks):
    parameters = {
        "initial_conditions": {"problem": problem, "resolution": resolution},
        "time.end": 2e-4,
        "output.snapshot_times": [1e-4],
    }
    planned = run(tmp_path, parameters, "--dry-run", ranks=ranks)
    assert not planned.output.exists()
    peaks = tmp_path / "peaks"
    measured = "--format=%M", "--append", f"--output={peaks}", BINARY
    asphodel(*measured, "run", tmp_path / "params.yml", binary="/usr/bin/time", ranks=ranks)

    peak = max(map(int, peaks.read_text().split())) * 1024 / 1e6
    assert numbers(planned.stdout, "Memory per rank")[0] == pytest.approx(peak, rel=0.25)
    sizes = [path.stat().st_size / 1e6 for path in planned.snapshots]
    expected = [len(sizes), sizes[-1], sum(sizes)]
    assert numbers(planned.stdout, "Output") == pytest.approx(expected, rel=0.02)
    checkpoint = (planned.output / "checkpoint.hdf5").stat().st_size / 1e6
    assert numbers(planned.stdout, "Checkpoints") == pytest.approx([checkpoint], rel=0.02)


def test_too_few_ranks_are_a_warning_in_a_dry_run_and_refused_in_a_real_one(tmp_path):
    parameters = {"initial_conditions": {"problem": "box", "resolution": 1000}}
    need = "1000000000 particles need at least 7 ranks"
    assert f"warning: {need}" in run(tmp_path, parameters, "--dry-run").stderr
    assert f"asphodel: {need}" in run(tmp_path, parameters, status=2).stderr
