"""tools/bench/sparse_steps.py, on a table whose sums are known."""

import subprocess
import sys

from harness import REPOSITORY


def sparse_steps(path):
    command = [sys.executable, REPOSITORY / "tools" / "bench" / "sparse_steps.py", path]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_steps_are_grouped_by_their_share_of_the_particles(tmp_path):
    rows = ["1,1000,4e-3,1e-3", "2,10,1e-4,6e-5", "3,0,9,0", "4,30,3e-4,1e-4"]
    (tmp_path / "timings.csv").write_text("\n".join(["step,active,seconds,gravity_seconds", *rows]))
    lines = sparse_steps(tmp_path / "timings.csv").stdout.splitlines()
    assert [" ".join(line.split()) for line in lines[2:]] == [
        "over 50% 1 1000 1.00 0.00 4.00",
        "0.5% to 5% 2 40 4.00 0.00 10.00",
    ]


def test_another_table_is_refused(tmp_path):
    (tmp_path / "statistics.csv").write_text("time,mass\n0,1\n")
    result = sparse_steps(tmp_path / "statistics.csv")
    assert result.returncode == 2
    assert "no readable timings.csv" in result.stderr
