"""tools/bench/cosmology.py, with scripts in place of the peers."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness import BINARY, MPI_ENVIRONMENT, REPOSITORY, TIMEOUT_SECONDS

BOX = """
initial_conditions: {problem: lcdm, resolution: 8}
box: {size: 10}
time: {start_redshift: 49}
"""
# A line of SWIFT's table of steps, and a child in a process group of its own, as a rank is.
ENDLESS = """set -m
echo '       1   4.832062e-04    0.0201234   48.6933918   6.737695e-06   48   48'
sleep 600 &
echo $! > child
wait
"""
# It runs what was prepared for SWIFT, so it must arrive at the same box in other units.
STAND_IN = f"""exec '{BINARY}' run /dev/stdin <<END
initial_conditions: {{file: $PWD/ic.hdf5, convention: swift}}
units: {{length: Mpc, mass: 1.98841e43, velocity: km/s}}
cosmology: {{omega_matter: 0.3111, hubble: 0.6766}}
output: {{directory: $PWD/out}}
END
"""


def execute(directory, *words):
    return subprocess.run(
        list(map(str, words)),
        cwd=directory,
        env={**os.environ, **MPI_ENVIRONMENT},
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )


def bench(directory, peer, *options):
    (directory / "box.yml").write_text(BOX)
    execute(directory, BINARY, "ic", "box.yml", "box.hdf5").check_returncode()
    execute(directory, BINARY, "convert", "box.hdf5", "box.dat").check_returncode()
    (directory / "peer").write_text(f"#!/bin/bash\n{peer}")
    (directory / "peer").chmod(0o755)
    script = REPOSITORY / "tools" / "bench" / "cosmology.py"
    codes = ["--asphodel", BINARY, "--swift", "peer", "--cores", 1]
    return execute(directory, sys.executable, script, "box.dat", "runs", *codes, *options)


def test_the_same_box_in_the_units_of_swift_compares_as_equal(tmp_path):
    result = bench(tmp_path, STAND_IN)
    assert result.returncode == 0, result.stderr
    assert "softening 50 kpc/h" in result.stdout
    assert "power up to 1.26 h/Mpc" in result.stdout
    power, mass = map(float, re.findall(r"farthest ratio ([\d.]+)", result.stdout))
    assert power == pytest.approx(1, abs=0.02)
    # A wrong power of h would be a third off; a few particles of a small group are a tenth.
    assert mass == pytest.approx(1, abs=0.15)


def test_a_slow_peer_is_stopped_with_all_its_processes(tmp_path):
    result = bench(tmp_path, ENDLESS, "--end", 0.021, "--patience", 3)
    assert result.returncode == 0, result.stderr
    assert "at least 3.00 times as long as asphodel, stopped at a = 0.02012" in result.stdout
    status = Path("/proc", (tmp_path / "runs/swift-run1/child").read_text().strip(), "status")
    assert not status.exists() or "zombie" in status.read_text()


def test_a_peer_that_ends_without_a_snapshot_gets_no_time(tmp_path):
    result = bench(tmp_path, "echo bad parameter", "--end", 0.021)
    assert result.returncode != 0
    assert "swift wrote no snapshot at a = 0.021" in result.stderr
    assert "bad parameter" in result.stderr
    assert "swift, run" not in result.stdout
