"""The halo of a sparse step is small, and the ranks share the work evenly."""

import numpy as np
import pytest

from harness import assert_same_bits, lattice, run, run_problem, write_ic


@pytest.mark.quick
def test_a_sparse_step_touches_only_the_surroundings_of_its_particles(tmp_path):
    positions = lattice(32)
    hot = np.linalg.norm(positions - 0.5, axis=1) < 0.05
    write_ic(tmp_path / "ic.hdf5", positions, box=1.0, InternalEnergy=np.where(hot, 1, 1e-6))
    parameters = {"initial_conditions.file": "ic.hdf5", "time.end": 0.02}
    timings = run(tmp_path, parameters, ranks=4).table("timings")
    sparse, full = timings[0], timings[-1]
    assert sparse["active"] < 0.01 * full["active"]
    assert sparse["pairs"] < 0.02 * full["pairs"]
    assert sparse["halo_particles"] < 0.15 * full["halo_particles"]


@pytest.mark.parametrize(
    ("resolution", "ranks"), [(32, 6), pytest.param(64, 16, marks=pytest.mark.slow)]
)
def test_ranks_stay_evenly_busy_through_a_blast(tmp_path, resolution, ranks):
    blast = run_problem(tmp_path, "sedov", resolution, ranks=ranks, timeout=600)
    timings = blast.table("timings")
    assert timings["busiest_rank_pairs"].sum() <= 1.3 * timings["pairs"].sum() / ranks


@pytest.mark.slow
def test_more_ranks_than_a_team_that_balances_change_no_bit(tmp_path):
    settings = {"time.end": 0.009, "time.fixed_step": 0.001}
    alone, many = (
        run_problem(tmp_path / str(ranks), "evrard", 24, settings, ranks=ranks, timeout=600)
        for ranks in (1, 70)
    )
    assert_same_bits(alone, many)
