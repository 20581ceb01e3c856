"""output.kernel_diagnostics, against all pairs and on lattices."""

import numpy as np
import pytest

import all_pairs
from clouds import cloud
from harness import lattice, run, write_ic

ON = {"output.kernel_diagnostics": True}
REGIONS = ["interior", "wall", "surface"]


def regions_by_definition(apart, distance, inside, at_wall):
    outward = (apart * inside[..., None]).sum(1)
    along = -np.einsum("ik,ijk->ij", outward, apart)
    in_cone = along >= 0.5 * np.linalg.norm(outward, axis=1)[:, None] * distance
    lopsided = ~(in_cone & inside & (distance > 0)).any(1) & ~at_wall
    return np.where(at_wall, 1, 2 * (inside & lopsided).any(1))


@pytest.mark.sanitize
def test_snapshots_and_statistics_equal_all_pairs(tmp_path):
    settings = {
        "box.boundaries": ["reflecting_low", "periodic", "open"],
        "box.wall_pressure": False,
        "gravity.external": {"type": "uniform", "acceleration": [0, 0, 1]},
        "time.end": 0.05,
    }
    result = run(tmp_path, {**cloud(tmp_path, 3, 1000, box=1.0), **settings, **ON}, ranks=2)
    first, gas, row = result.snapshot(0), result.snapshot(), result.table("statistics")[-1]
    support, volume = gas["SmoothingLength"], gas["Masses"] / gas["Density"]
    apart = all_pairs.separations(gas["Coordinates"], [0, 1, 0])
    distance = np.linalg.norm(apart, axis=2)
    inside = distance < support[:, None]
    value, slope = all_pairs.cubic_spline(distance, support[:, None] / 2)
    gradient = np.einsum("ij,ijk->ik", volume * slope / np.where(distance > 0, distance, 1), apart)
    expected = {
        "partition": ("PartitionOfUnity", value @ volume),
        "gradient_of_unity": ("GradientOfUnity", support * np.linalg.norm(gradient, axis=1)),
        "neighbors": ("Neighbors", inside.sum(1)),
        "expected_neighbors": ("ExpectedNeighbors", 4 / 3 * np.pi * support**3 / volume),
    }
    for field, values in expected.values():
        np.testing.assert_allclose(gas[field], values, rtol=1e-5, atol=1e-5, err_msg=field)
    regions = regions_by_definition(apart, distance, inside, gas["Coordinates"][:, 0] < support)
    np.testing.assert_array_equal(gas["KernelRegion"], regions)

    for number, region in enumerate(REGIONS):
        members = regions == number
        assert row[f"{region}_particles"] == members.sum() > 50
        for column, (_, values) in expected.items():
            assert row[f"{region}_{column}"] == pytest.approx(values[members].mean(), rel=1e-5)
        assert row[f"{region}_density"] == pytest.approx(gas["Density"][members].mean())
        partition = gas["PartitionOfUnity"][members]
        assert row[f"{region}_partition_min"] == pytest.approx(partition.min())
        assert row[f"{region}_partition_max"] == pytest.approx(partition.max())

    before, after = (state["Masses"][:, None] * state["Velocities"] for state in (first, gas))
    scale = max(np.linalg.norm(momenta, axis=1).sum() for momenta in (before, after))
    assert row["momentum_drift"] == pytest.approx(np.linalg.norm((after - before).sum(0)) / scale)
    interior = first["KernelRegion"] == 0
    worst = first["ParticleIDs"][interior][first["PartitionOfUnity"][interior].argmin()]
    (warning,) = result.stderr.splitlines()
    assert f"for particle {worst};" in warning


LIQUID = {"hydro.scheme": "liquid", "eos": {"rest_density": 1, "sound_speed": 1}}


def slab(directory, settings):
    """A lattice on a solid floor, with a free surface above."""
    parameters = {
        "initial_conditions.file": write_ic(directory / "ic.hdf5", lattice(12), box=1.0),
        "box.boundaries": ["periodic", "periodic", "free_slip_low"],
        "time.end": 1e-6,
    }
    return run(directory, {**parameters, **settings, **ON}).snapshot(0)


@pytest.mark.parametrize(
    "scheme", [{"hydro.scheme": "classic"}, {}, LIQUID], ids=["classic", "modern", "liquid"]
)
def test_a_slab_has_a_wall_an_interior_and_a_surface(tmp_path, scheme):
    gas = slab(tmp_path, {**scheme, "kernel": {"family": "cubic_spline", "h": 1.2 / 12}})
    layer = (gas["Coordinates"][:, 2] * 12).astype(int)
    np.testing.assert_array_equal(gas["KernelRegion"], np.array([1] * 2 + [0] * 7 + [2] * 3)[layer])
    np.testing.assert_array_equal(gas["Neighbors"][layer < 10], 57)
    np.testing.assert_allclose(gas["ExpectedNeighbors"][layer < 9], 57.9, rtol=3e-3)
    np.testing.assert_allclose(gas["PartitionOfUnity"][layer < 9], 1, atol=3e-3)
    assert gas["PartitionOfUnity"][layer == 11].max() < 0.95


@pytest.mark.parametrize("mode", ["shepard", "normalized_gradient"])
def test_only_the_normalized_gradient_of_a_constant_is_zero_at_a_surface(tmp_path, mode):
    settings = {"normalization.mode": mode, "time.end": 1e-6}
    gas = run(tmp_path, {**cloud(tmp_path, 3), **settings, **ON}).snapshot(0)
    if mode == "shepard":
        assert gas["GradientOfUnity"][gas["KernelRegion"] == 2].mean() > 0.3
    else:
        assert gas["GradientOfUnity"].max() < 1e-5


def test_a_short_cut_shows_in_the_density_and_not_in_the_partition(tmp_path):
    gas = slab(tmp_path, {"kernel": {"family": "gaussian", "q_c": 2, "h": 1.2 / 12}})
    deep = gas["Coordinates"][:, 2] < 0.5
    np.testing.assert_allclose(gas["Density"][deep], 0.95, atol=0.01)
    np.testing.assert_allclose(gas["PartitionOfUnity"][deep], 1, atol=1e-5)


@pytest.mark.parametrize("search", ["tree", "linked_list"])
def test_measuring_changes_nothing(tmp_path, search):
    parameters = {
        "initial_conditions": {"problem": "sedov", "resolution": 32},
        "kernel.dim": 2,
        "neighbor_search.type": search,
        "output.statistics_interval": 1e-9,
    }
    plain = run(tmp_path / "plain", parameters).snapshot()
    measured = run(tmp_path / "measured", {**parameters, **ON}).snapshot()
    assert len(measured) == len(plain) + 5
    for name, values in plain.items():
        np.testing.assert_array_equal(measured[name], values)


@pytest.mark.quick
def test_a_restart_remembers_the_first_momentum(tmp_path):
    parameters = {**cloud(tmp_path, 2), **ON, "output.snapshot_interval": 0.0625}
    whole = run(tmp_path / "whole", {**parameters, "time.end": 0.125})
    run(tmp_path, {**parameters, "time.end": 0.0625})
    resumed = run(tmp_path, {**parameters, "time.end": 0.125}, "--restart")
    drift = whole.table("statistics")["momentum_drift"][-1]
    assert 0 < drift < 1e-2
    assert resumed.table("statistics")["momentum_drift"][-1] == drift


def test_the_fields_need_the_diagnostics(tmp_path):
    parameters = {"initial_conditions.problem": "box", "output.fields": ["Neighbors"]}
    assert "needs output.kernel_diagnostics" in run(tmp_path, parameters, status=2).stderr


@pytest.mark.sanitize
def test_empty_ranks_and_collisionless_particles(tmp_path):
    stars = {"Coordinates": lattice(2)}
    write_ic(tmp_path / "ic.hdf5", [[0.4, 0.4, 0.4], [0.5, 0.5, 0.5]], others={1: stars})
    parameters = {"initial_conditions.file": "ic.hdf5", "time.end": 0.01, **ON}
    result = run(tmp_path, parameters, ranks=3)
    row = result.table("statistics")[-1]
    assert [row[f"{region}_particles"] for region in REGIONS] == [0, 0, 2]
    assert np.isnan(row["interior_partition"])
    assert "Neighbors" not in result.snapshot(particle_type=1)
