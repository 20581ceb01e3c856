"""Cooling in a fixed number of orbits, against the exact exponential."""

import numpy as np
import pytest

from harness import run_problem
from sinks import run_with, sinks


@pytest.mark.quick
@pytest.mark.parametrize("beta", [0.01, 1, 10])
def test_gas_on_circles_cools_by_the_exponential_of_its_own_frequency(tmp_path, beta):
    """The particles are too far apart to touch, and a step is up to five cooling times."""
    radii = np.geomspace(1, 4, 8)
    zero, end = np.zeros_like(radii), 3 * beta
    settings = {
        "sinks": {"accretion_radius": 0.1},
        "kernel.h": 0.01,
        "cooling": {"type": "beta", "beta": beta},
        "time.end": end,
    }
    result = run_with(
        tmp_path,
        sinks([0, 0, 0]),
        settings,
        np.column_stack([radii, zero, zero]),
        Velocities=np.column_stack([zero, radii**-0.5, zero]),
        Masses=1e-9,
    )
    expected = np.exp(-(radii**-1.5) * end / beta)
    assert result.snapshot()["InternalEnergy"] == pytest.approx(expected, rel=3e-3)
    radiated = result.table("statistics")["radiated_energy"][-1]
    assert radiated == pytest.approx(1e-9 * (1 - expected).sum(), rel=2e-3)


def test_what_a_disk_radiates_and_loses_to_its_star_closes_the_energy(tmp_path):
    settings = {
        "initial_conditions.outer_radius": 4,
        "kernel.dim": 2,
        "eos.type": "ideal",
        "hydro.disk_alpha": 0.5,
        "cooling.beta": 2,
        "time.end": 30,
    }
    table = run_problem(tmp_path, "disk", 40, settings).table("statistics")
    assert table["radiated_energy"][-1] > 2 * table["thermal_energy"][0]
    assert table["sink_mass"][-1] > 1
    kept = table["total_energy"] + table["radiated_energy"] + table["accreted_energy"]
    assert abs(kept[-1] - kept[0]) < 0.02 * table["radiated_energy"][-1]
