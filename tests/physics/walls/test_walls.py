"""Walls around gas and collisionless particles."""

import itertools
import shutil

import numpy as np
import pytest
import yaml

from clouds import MIXED_WALLS, stirred_gas, write_gas
from harness import REPOSITORY, asphodel, assert_same_bits, run, write_ic

GAS_SCHEMES = ["classic", "modern"]


def run_gas(directory, dimension, gas, settings, **options):
    path = write_gas(directory, dimension, gas)
    return run(directory, {"initial_conditions.file": path, **settings}, **options)


@pytest.mark.quick
@pytest.mark.parametrize("scheme", GAS_SCHEMES)
@pytest.mark.parametrize(("dimension", "per_side"), [(1, 30), (2, 12), (3, 6)])
def test_free_slip_box_is_a_periodic_box_of_mirrored_copies(scheme, dimension, per_side, tmp_path):
    positions, velocities, energies = gas = stirred_gas(dimension, per_side)
    signs = [[*s, 1, 1][:3] for s in itertools.product([1, -1], repeat=dimension)]
    copies = (
        np.concatenate([positions * sign % 2 for sign in signs]),
        np.concatenate([velocities * sign for sign in signs]),
        np.tile(energies, len(signs)),
    )
    common = {
        "time": {"end": 0.02, "fixed_step": 0.001},
        "hydro.scheme": scheme,
        "kernel.tolerance": 1e-5,
    }
    walls = {"box": {"boundaries": "free_slip", "size": 1}}
    walled = run_gas(tmp_path / "walled", dimension, gas, common | walls).snapshot()
    periodic = {"box": {"boundaries": "periodic", "size": 2}}
    tiled = run_gas(tmp_path / "tiled", dimension, copies, common | periodic).snapshot()
    assert np.abs(walled["Velocities"] - velocities).max() > 0.1
    for name in ("Coordinates", "Velocities", "Density", "InternalEnergy"):
        expected = tiled[name][: len(positions)]
        np.testing.assert_allclose(walled[name], expected, atol=2e-4 * np.abs(expected).max())


@pytest.mark.parametrize("scheme", GAS_SCHEMES)
@pytest.mark.parametrize(
    ("dimension", "per_side", "suffix"), [(1, 30, "_high"), (2, 12, ""), (3, 6, "_low")]
)
def test_reflecting_walls_mirror_gas_as_free_slip_ones_do(
    scheme, dimension, per_side, suffix, tmp_path
):
    def between(kind):
        box = {"boundaries": kind + suffix, "size": 1, "restitution": 0.5}
        settings = {"box": box, "time.end": 0.05, "hydro.scheme": scheme}
        return run_gas(tmp_path / kind, dimension, stirred_gas(dimension, per_side), settings)

    assert_same_bits(between("reflecting"), between("free_slip"))


@pytest.mark.parametrize("scheme", GAS_SCHEMES)
@pytest.mark.parametrize(("dimension", "cells"), [(1, 8), (2, 7), (2, 8), (3, 7)])
def test_a_lattice_with_sites_on_reflecting_walls_stays_at_rest(scheme, dimension, cells, tmp_path):
    """Eight sites to a side: with seven cells they lie on both walls, and with eight on one."""
    positions = np.indices([8] * dimension + [1] * (3 - dimension)).reshape(3, -1).T / cells
    positions[:, 0] = 1 - positions[:, 0]
    settings = {"box": {"boundaries": "reflecting", "size": 1}, "time.end": 0.3}
    settings["hydro.scheme"] = scheme
    result = run_gas(tmp_path / "one", dimension, (positions, 0, 1), settings)
    assert "gas starts on a reflecting wall" in result.stderr
    gas = result.snapshot()
    assert np.abs(gas["Velocities"]).max() < 0.01
    np.testing.assert_allclose(gas["Density"], 0.01 * 8**dimension, rtol=0.02)
    if dimension == 3:
        assert_same_bits(result, run_gas(tmp_path / "3", 3, (positions, 0, 1), settings, ranks=3))


def test_a_stray_particle_on_a_reflecting_wall_hardly_moves_the_others(tmp_path):
    positions = 0.5 + stirred_gas(3, 6)[0]
    positions[0, 0] = 0
    settings = {"box.boundaries": "reflecting_low", "time.end": 1e-3}
    start = run_gas(tmp_path, 3, (positions, 0, 1), settings).snapshot(0)
    np.testing.assert_allclose(start["Coordinates"], positions, atol=5e-3)


def test_a_checkpoint_without_wall_pressure_keeps_its_bare_walls(tmp_path):
    """The stored one is from a release that did not have the key."""
    stored = REPOSITORY / "tests" / "format_1" / "reflecting"
    (tmp_path / "out").mkdir()
    shutil.copy(stored / "checkpoint.hdf5", tmp_path / "out")
    parameters = yaml.safe_load((stored / "params.yml").read_text())
    result = run(tmp_path, parameters | {"kernel.tolerance": 1e-4}, "--restart", "--force")
    used = (result.output / "used_parameters.yml").read_text()
    assert "wall_pressure: false" in used
    assert "clamp_negative_pressure: false" in used


def test_no_slip_walls_brake_and_heat_the_gas_beside_them(tmp_path):
    positions = stirred_gas(2, 16)[0]
    speeds = {}
    for wall in ("free_slip", "no_slip"):
        settings = {"box": {"boundaries": ["periodic", wall], "size": 1}, "time.end": 0.3}
        settings["hydro.balsara"] = False  # which would let the gas shear freely
        result = run_gas(tmp_path / wall, 2, (positions, [0.5, 0, 0], 1), settings)
        gas = result.snapshot()
        speeds[wall] = gas["Velocities"][abs(gas["Coordinates"][:, 1] - 0.5) > 0.44, 0].mean()
        energy = result.table("statistics")["total_energy"]
        assert energy[-1] == pytest.approx(energy[0], rel=5e-3)
    assert speeds["free_slip"] == pytest.approx(0.5, abs=0.03)
    assert speeds["no_slip"] < 0.4


def run_balls(directory, box, positions, velocities, **options):
    balls = {1: {"Coordinates": positions, "Velocities": velocities}}
    path = write_ic(directory / "ic.hdf5", np.zeros((0, 3)), others=balls)
    settings = {"initial_conditions.file": path, "box": box, "time": {"end": 1, "max_step": 1e-3}}
    return run(directory, settings, **options)


def test_bounces_keep_the_restitution_and_one_sided_walls_let_go(tmp_path):
    sides = ["reflecting", "reflecting_low", "reflecting_high"]
    box = {"boundaries": sides, "size": 1, "restitution": 0.5}
    result = run_balls(tmp_path, box, [[0.5] * 3] * 2, [[1, 1, 1], [-1, -1, -1]])
    balls = result.snapshot(particle_type=1)
    np.testing.assert_array_equal(balls["Velocities"], [[-0.5, 1, -0.5], [0.5, 0.5, -1]])
    expected = [[0.75, 1.5, 0.75], [0.25, 0.25, -0.5]]
    np.testing.assert_allclose(balls["Coordinates"], expected, atol=1e-3)


@pytest.mark.parametrize(
    ("box", "cause"),
    [
        ({"boundaries": "free_slip", "size": 0.4}, "particle 1 is at x = 0.5, behind the wall"),
        ({"boundaries": "reflecting_high"}, "needs box.size"),
        ({"boundaries": "open", "restitution": 0.5}, "box.restitution is for walls"),
        ({"boundaries": "no_slip_low", "wall_pressure": False}, "is for reflecting walls"),
    ],
)
def test_impossible_walls_are_refused(box, cause, tmp_path):
    assert cause in run_balls(tmp_path, box, [[0.5] * 3], [[0] * 3], status=2).stderr


@pytest.mark.parametrize("suffix", ["hdf5", "csv"])
def test_a_snapshot_brings_its_walls_to_the_next_run(suffix, tmp_path):
    first = run_gas(
        tmp_path / "first", 3, stirred_gas(3, 6), {"box": MIXED_WALLS, "time.end": 0.01}
    )
    copy = tmp_path / f"copy.{suffix}"
    asphodel("convert", first.snapshots[-1], copy)
    assert "no_slip, free_slip_low, reflecting" in asphodel("info", copy).stdout
    second = run(tmp_path / "second", {"initial_conditions.file": copy, "time.end": 0.02})
    used = (second.output / "used_parameters.yml").read_text()
    assert "[no_slip, free_slip_low, reflecting]" in used


@pytest.mark.parametrize(("dimension", "resolution"), [(1, 200), (2, 45), (3, 12)])
def test_a_blast_between_solid_walls_starts_uniform_with_unit_energy(
    tmp_path, dimension, resolution
):
    parameters = {
        "initial_conditions": {"problem": "sedov", "resolution": resolution},
        "kernel.dim": dimension,
        "box.boundaries": "free_slip",
        "time.end": 1e-3,
    }
    result = run(tmp_path, parameters)
    np.testing.assert_allclose(result.snapshot(0)["Density"], 1, rtol=0.01)
    np.testing.assert_allclose(result.table("statistics")["total_energy"][0], 1, rtol=1e-5)


def test_a_particle_in_the_corner_of_solid_walls_is_explained(tmp_path):
    positions = np.indices([9, 9, 1]).reshape(3, -1).T / 8
    settings = {"box": {"boundaries": "free_slip", "size": 1}, "time.end": 1}
    message = run_gas(tmp_path, 2, (positions, 0, 1), settings, status=2).stderr
    assert "lies on a solid wall at (0, 0, 0) and coincides with its mirror images" in message
