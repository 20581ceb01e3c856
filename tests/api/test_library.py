"""The installed C library, as another program uses it."""

import re

import numpy as np
import pytest

from harness import REPOSITORY, asphodel, assert_same_snapshot, call, run


@pytest.mark.quick
@pytest.mark.any_stack
def test_the_example_builds_against_the_installed_library_and_repeats_a_run(prefix, tmp_path):
    source, build = prefix / "share/asphodel/example", tmp_path / "build"
    call("cmake", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", build)
    settings = {"initial_conditions": {"problem": "evrard", "resolution": 8}, "time.end": 0.25}
    output = {"snapshot_interval": 0.1, "kernel_diagnostics": True}
    expected = run(tmp_path, {**settings, "output": output})
    arguments = [tmp_path / "params.yml", tmp_path / "end.hdf5"]
    result = asphodel(*arguments, ranks=2, binary=build / "peak_density")
    assert_same_snapshot(tmp_path / "end.hdf5", expected.snapshots[-1])
    peaks = np.float32(re.findall(r"peak density (.*)", result.stdout))
    assert list(peaks) == [expected.snapshot(k)["Density"].max() for k in (1, 2, 3)]
    again = asphodel(*arguments, "time.end=0.01", binary=build / "peak_density", status=2)
    assert "end.hdf5 exists" in again.stderr


@pytest.mark.quick
def test_the_library_shows_only_the_documented_functions(prefix):
    (library,) = prefix.rglob("libasphodel.a")
    listing = call("nm", "--extern-only", "--defined-only", library).stdout
    documented = re.findall(r"`(asphodel_\w+)", (REPOSITORY / "docs/api.md").read_text())
    assert set(re.findall(r" \w (\S+)$", listing, re.MULTILINE)) == set(documented)
