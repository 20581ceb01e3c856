"""A collapse that ends at a density, and goes on with sinks."""

import pytest

from harness import EVERYTHING, run
from restarting import assert_same_run, contents
from sinks import SINK, TWO_CORES, totals, two_cores


@pytest.mark.sanitize
def test_a_run_ends_at_a_density_with_a_snapshot_and_can_go_on(tmp_path):
    collapse = {key: value for key, value in TWO_CORES.items() if key != "sinks"}
    collapse |= {
        "initial_conditions.file": two_cores(tmp_path),
        "time.end_density": 300,
        **EVERYTHING,
    }
    result = run(tmp_path, collapse)
    last, table = result.snapshot(), result.table("statistics")
    assert (result.status, len(result.snapshots)) == ("finished", 2)
    assert 300 < last["Density"].max() < 360
    assert table["time"][-1] == pytest.approx(last["Time"], rel=1e-14)
    assert table["largest_density"][-1] == last["Density"].max()
    assert_same_run(run(tmp_path / "ranks", collapse, ranks=3), result)

    before = contents(result.output)
    assert "goes on only with a higher one" in run(tmp_path, collapse, "--restart").stdout
    assert contents(result.output) == before

    with_sinks = collapse | {"time.end_density": None, "sinks": TWO_CORES["sinks"]}
    result = run(tmp_path, with_sinks, "--restart", "--force")
    assert result.snapshot(-1, SINK)["Time"] == TWO_CORES["time.end"]
    assert totals(result, -1)[0] == pytest.approx(totals(result, 0)[0], rel=1e-14)
