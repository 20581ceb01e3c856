"""The modern scheme. As the default, it also runs in most cases of the other modules."""

import all_pairs
from case import Case, assert_steps_differ
from harness import write_ic
from orbits import gravity


def clumps(directory):
    """They give deep time bins, and supports that outgrow their margins."""
    write_ic(directory / "ic.hdf5", **all_pairs.clustered(700, seed=1), header={"Dimension": 3})


CASES = {
    "clumps": Case(
        {"hydro.scheme": "modern", "time.end": 2e-3, **gravity(softening=0.01)},
        clumps,
        assert_steps_differ,
        quick=True,
    ),
}
