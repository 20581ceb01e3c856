"""The tree with a mesh, against Ewald's sum."""

import numpy as np
import pytest

import direct_sum
from harness import EVERYTHING, NO_GAS, run, write_ic
from measures import length
from orbits import gravity
from sinks import ball


def forces(directory, positions, sides, **settings):
    path = write_ic(
        directory / "ic.hdf5", NO_GAS, box=sides, others={1: {"Coordinates": positions}}
    )
    parameters = {"initial_conditions.file": path, "box.boundaries": "periodic", "time.end": 1e-13}
    result = run(directory, parameters | gravity(**settings) | EVERYTHING)
    return result.snapshot(0, 1), "mesh_seconds" in result.table("timings").dtype.names


@pytest.mark.parametrize(
    ("make", "sides", "settings", "most"),
    [
        (direct_sum.uniform, [1, 1, 1], {"tolerance": 3e-3}, 0.01),
        (direct_sum.two_clumps, [1, 1, 1], {"tolerance": 3e-3}, 0.01),
        (direct_sum.uniform, [1, 1, 1], {"tolerance": 1e-4, "mesh": 31}, 5e-4),
        (direct_sum.uniform, [1, 1, 1], {"softening": 0.1, "tolerance": 1e-4, "mesh": 48}, 2e-3),
        pytest.param(
            direct_sum.uniform, [1, 1.7, 0.8], {"mesh": 36}, 5e-3, marks=pytest.mark.sanitize
        ),
    ],
    ids=["uniform", "clumps", "tight", "soft", "unequal"],
)
def test_the_mesh_gives_the_forces_of_ewalds_sum(tmp_path, make, sides, settings, most):
    sides = np.array(sides, dtype=float)
    positions = make(2000, np.random.default_rng(4)) * sides
    found, has_mesh = forces(tmp_path / "mesh", positions, sides, **settings)
    exact, ewald_has_mesh = forces(
        tmp_path / "ewald", positions, sides, **settings | {"mesh": 0, "tolerance": 1e-6}
    )
    assert has_mesh
    assert not ewald_has_mesh
    errors = length(found["Acceleration"] - exact["Acceleration"]) / length(exact["Acceleration"])
    assert np.percentile(errors, 99) < most
    depth = np.abs(exact["Potential"]).max()
    assert found["Potential"] == pytest.approx(exact["Potential"], abs=most * depth)


def test_impulses_keep_the_energy_and_the_momentum_of_a_clustering_box(tmp_path):
    """Rows of statistics fall within strides too."""
    rng = np.random.default_rng(5)
    stars = {"Coordinates": rng.random((1100, 3)), "Velocities": 0.05 * rng.normal(size=(1100, 3))}
    path = write_ic(tmp_path / "ic.hdf5", NO_GAS, box=1.0, others={1: stars})
    parameters = {"initial_conditions.file": path, "time.end": 1.2, **gravity(softening=0.02)}
    result = run(tmp_path, parameters | {"output.statistics_interval": 0.003})
    table, timings = result.table("statistics"), result.table("timings")
    assert "mesh_seconds" in timings.dtype.names
    assert timings["active"].min() < 500
    kinetic = table["kinetic_energy"][-1]
    assert kinetic > 20 * table["kinetic_energy"][0]
    assert np.ptp(table["total_energy"]) < 3e-3 * kinetic
    assert np.ptp(table["momentum_x"]) < 1e-3 * np.sqrt(2 * kinetic)


def test_impulses_take_no_heat_from_gas_that_gravity_holds(tmp_path):
    gas = 0.5 + 0.3 * ball(11)
    path = write_ic(tmp_path / "ic.hdf5", gas, box=1.0, InternalEnergy=0.05)
    parameters = {"initial_conditions.file": path, "box.boundaries": "periodic", "time.end": 0.8}
    result = run(tmp_path, parameters | gravity(softening=0.01, mesh=24))
    table = result.table("statistics")
    assert table["thermal_energy"][-1] > 10 * table["thermal_energy"][0]
    assert np.ptp(table["total_energy"]) < 5e-3 * table["thermal_energy"][-1]
