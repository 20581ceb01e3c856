"""What is made of a file has the same bits on any number of ranks."""

import h5py
import numpy as np
import pytest

from harness import asphodel, assert_same_snapshot, run
from restarting import BLAST, ONE_STEP
from test_convert_comoving import swift_snapshot
from test_read_profile import SOLAR, mesa, sphere
from test_table_units import COUNTS, dualsphysics, saved, splash

SOURCES = {
    "splash": lambda directory: saved(directory, splash(COUNTS, scaled=False)),
    "splash by order": lambda directory: saved(directory, splash(COUNTS, itype=False)),
    "dualsphysics": lambda directory: saved(directory, dualsphysics()),
    "comoving": lambda directory: swift_snapshot(directory / "swift.hdf5"),
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_conversion(tmp_path, source):
    path = SOURCES[source](tmp_path)
    for ranks in (1, 3):
        asphodel("convert", path, tmp_path / f"{ranks}.hdf5", ranks=ranks)
    assert_same_snapshot(tmp_path / "1.hdf5", tmp_path / "3.hdf5")


def test_a_sphere_that_follows_a_mass_column(tmp_path):
    one, three = (sphere(tmp_path, mesa(), SOLAR, ranks=ranks)[0] for ranks in (1, 3))
    assert all(np.array_equal(one[name], three[name]) for name in one)


def test_the_identity_of_a_run_also_across_a_restart(tmp_path):
    whole = run(tmp_path / "whole", BLAST)
    run(tmp_path, {**BLAST, **ONE_STEP}, ranks=3)
    identities = set()
    for path in whole.snapshots + run(tmp_path, BLAST, "--restart", ranks=2).snapshots:
        with h5py.File(path) as file:
            identities.add(int(file["Asphodel"].attrs["Run"]))
    assert len(identities) == 1
    assert identities != {0}
