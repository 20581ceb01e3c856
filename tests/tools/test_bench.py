"""tools/bench, with Asphodel alone. The tests check what is counted, never how long it took."""

import os
import re
import subprocess
import sys

import pytest

from harness import BINARY, MPI_ENVIRONMENT, REPOSITORY, TIMEOUT_SECONDS, Run, run_problem
from measures import reported


def bench(problem, *options):
    script = REPOSITORY / "tools" / "bench" / "bench.py"
    words = [script, problem, "--asphodel", BINARY, "--layout", "1x1", "--repeats", 1, *options]
    return subprocess.run(
        [sys.executable, *map(str, words)],
        env={**os.environ, **MPI_ENVIRONMENT},
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )


def tables(result):
    """{title: {column: a number for each row}}"""
    assert result.returncode == 0, result.stderr
    parsed = {}
    for table in result.stdout.strip().split("\n\n"):
        columns = zip(*(re.split("  +", line) for line in table.splitlines()), strict=True)
        title = next(columns)[0]
        parsed[title] = {name: list(map(float, cells)) for name, *cells in columns}
    return parsed


@pytest.mark.quick
def test_box_counts_32_full_steps_and_the_memory_of_every_rank(tmp_path):
    kept = tmp_path / "kept runs"
    result = bench("box", "-n", 10, "--layout", "1x1", "2x1", "--keep", kept)
    table = tables(result)["box, 1000 particles"]
    assert table["M updates"] == [0.032, 0.032]
    for row, ranks in enumerate((1, 2)):
        directory = kept / "box10" / f"row{row + 1}-run1"
        core_seconds = ranks * Run(directory / "out").table("timings")["seconds"].sum()
        assert table["M updates/s/core"][row] == pytest.approx(0.032 / core_seconds, rel=1e-3)
    rates = table["M updates/s/core"]
    assert table["speedup"] == pytest.approx([1, rates[1] / rates[0]], rel=2e-3)
    assert table["peak MB"][1] > 1.5 * table["peak MB"][0]


def test_a_setting_after_a_binary_holds_for_its_row_alone(tmp_path):
    kept = tmp_path / "kept"
    tables(bench("box", "-n", 8, "--asphodel", f"{BINARY}:hydro.scheme=classic", "--keep", kept))
    for row, scheme in enumerate(("modern", "classic"), start=1):
        used = kept / "box8" / f"row{row}-run1" / "out" / "used_parameters.yml"
        assert f"scheme: {scheme}" in used.read_text()


def test_a_particle_takes_its_columns_and_little_more_in_a_whole_run():
    """From a file through one step, two snapshots and a checkpoint, with small buffers."""
    step, columns = 1e-3, 164
    settings = [
        "hydro.scheme=classic",
        f"time.fixed_step={step}",
        "output.fields=[Coordinates]",
        "parallel.tile_particles=8192",
    ]
    options = [word for setting in settings for word in ("--set", setting)]
    found = tables(bench("box", "-n", 64, 32, "--end", step, *options))
    (growth,) = found["from 32768 to 262144 particles"]["bytes per added particle"]
    small, large = (found[f"box, {count} particles"]["peak MB"][0] for count in (32768, 262144))
    assert growth == pytest.approx(1e6 * (large - small) / (262144 - 32768), rel=5e-3)
    # A step takes about 35 more, and huge pages make the figure scatter by 10 at this size.
    assert columns < growth < columns + 65


def test_the_grader_scores_the_final_snapshot(shared, tmp_path):
    """Its blast is the built-in one, which scores itself."""
    errors = tables(bench("sedov", "-n", 12, "--verify", shared / "verify"))["errors"]
    assert errors["time"] == [0.05]
    report = reported(run_problem(tmp_path, "sedov", 12))
    for name in ("L1 density", "L1 velocity", "L1 pressure"):
        assert errors[name.replace(" ", "_")] == pytest.approx([report[name]], rel=3e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--set", "time.corant=0.1"], "unknown key 'time.corant'"),
        (["--set", "time.end=0.1"], "wrote no snapshot at t = 0.5"),
        (["--set", "time.end"], "not KEY=VALUE"),
        (["--layout", "2"], "invalid layout"),
        (["--swift", "absent"], "not an executable file"),
        (["--verify", "absent"], "make_ic.py"),
        (["--keep", REPOSITORY], "File exists"),
    ],
)
def test_a_failure_names_its_cause_and_gives_no_figures(options, message):
    result = bench("box", "-n", 8, *options)
    assert result.returncode != 0
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert not result.stdout
