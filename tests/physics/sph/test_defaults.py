"""Flows that pull a scheme in opposite ways, each against what is known of it, with no setting."""

import numpy as np
import pytest
import yaml

from harness import assert_same_bits, run, write_ic

BOTH_SCHEMES = pytest.mark.parametrize("scheme", ["modern", "classic"])
ISOTHERMAL = {"eos": {"type": "isothermal", "sound_speed": 1}}


def sites(*counts):
    """The cell centers of a lattice of unit spacing, in three columns."""
    centers = np.indices(counts).reshape(len(counts), -1).T + 0.5
    return np.pad(centers, [(0, 0), (0, 3 - len(counts))])


def ball(dimension, per_side):
    """A lattice within the unit sphere."""
    positions = sites(*[per_side] * dimension)
    positions[:, :dimension] = 2 * positions[:, :dimension] / per_side - 1
    return positions[np.linalg.norm(positions, axis=1) < 1]


def evolve(directory, positions, dimension, settings, **datasets):
    write_ic(directory / "ic.hdf5", positions, header={"Dimension": dimension}, **datasets)
    return run(directory, {"initial_conditions.file": "ic.hdf5", **settings})


def entropy_gain(result):
    first, last = result.snapshot(0), result.snapshot()
    heating = last["InternalEnergy"] / first["InternalEnergy"]
    return heating * (first["Density"] / last["Density"]) ** (2 / 3)


def blast(directory, dimension, per_side, settings):
    """Unit energy in the middle of cold gas, on a lattice whose rows point at it."""
    positions = sites(*[per_side] * dimension) / per_side
    hot = np.linalg.norm(positions[:, :dimension] - 0.5, axis=1) < 2.3 / per_side
    energy = np.where(hot, len(hot) / hot.sum(), 1e-6)
    return evolve(directory, positions, dimension, settings, box=1.0, InternalEnergy=energy)


@pytest.mark.parametrize(
    ("settings", "scheme"),
    [
        ({}, "modern"),
        ({"hydro.alpha": 0.8, "kernel.family": "cubic_spline"}, "modern"),
        ({"hydro.viscosity": "reconstructed"}, "classic"),
        ({"hydro.balsara": False}, "classic"),
        ({"hydro.grad_h": True}, "classic"),
        ({"normalization.mode": "shepard"}, "classic"),
    ],
)
def test_only_a_key_of_its_own_makes_classic_the_scheme(tmp_path, settings, scheme):
    tube = {"initial_conditions": {"problem": "sod", "resolution": 64}, "kernel.dim": 1}
    chosen = run(tmp_path / "chosen", tube | settings)
    used = yaml.safe_load((chosen.output / "used_parameters.yml").read_text())
    assert used["hydro"]["scheme"] == scheme
    assert_same_bits(chosen, run(tmp_path / "named", tube | settings | {"hydro.scheme": scheme}))
    assert_same_bits(chosen, run(tmp_path / "again", used))


@pytest.mark.parametrize(("dimension", "axis"), [(2, 1), (3, 2)])
def test_hypersonic_streams_do_not_pass_through_each_other(tmp_path, dimension, axis):
    counts = [40 if k == axis else 8 for k in range(dimension)]
    positions = sites(*counts)
    shake = np.random.default_rng(3).uniform(-0.2, 0.2, (len(positions), dimension))
    positions[:, :dimension] += shake
    positions[:, axis] -= 20
    velocities = -60 * np.sign(positions) * (np.arange(3) == axis)
    boundaries = ["open" if k == axis else "periodic" for k in range(dimension)]
    settings = {"box": {"boundaries": boundaries, "size": counts}, "time.end": 0.25, **ISOTHERMAL}
    gas = evolve(tmp_path, positions, dimension, settings, Velocities=velocities).snapshot()
    arrived = np.abs(positions[:, axis]) < 12
    beyond = (gas["Coordinates"][:, axis] * np.sign(velocities[:, axis]))[arrived]
    assert np.mean(beyond > 1) < 0.02
    assert np.sqrt((gas["Velocities"][arrived] ** 2).sum(1).mean()) < 6


@BOTH_SCHEMES
def test_streams_in_one_dimension_reach_the_density_of_their_shocks(tmp_path, scheme):
    positions = sites(240) - [120, 0, 0]
    settings = {"hydro.scheme": scheme, "time.end": 4.5, **ISOTHERMAL}
    result = evolve(
        tmp_path, positions, 1, settings, Velocities=-20 * np.sign(positions), Masses=1.0
    )
    shocked = result.snapshot()["Density"][np.abs(positions[:, 0]) < 75]
    assert np.median(shocked) == pytest.approx(20**2 + 2, rel=0.15)


@pytest.mark.parametrize(("dimension", "rates"), [(1, [1, 0, 0]), (3, [1, 0.3, 0.7])])
def test_cold_gas_that_contracts_smoothly_keeps_its_entropy(tmp_path, dimension, rates):
    positions = ball(dimension, 16 if dimension == 3 else 64)
    falling = {"Velocities": -positions * rates, "InternalEnergy": 1e-8}
    result = evolve(tmp_path, positions, dimension, {"time.end": 0.5}, **falling)
    inner = np.linalg.norm(positions, axis=1) < 0.5
    assert np.median(entropy_gain(result)[inner]) == pytest.approx(1, abs=0.1)


def test_a_cold_ring_stays_on_its_orbits(tmp_path):
    """Its thin edges have wide kernels, over which the shear is far from linear."""
    rings = []
    for radius in np.arange(0.7, 1.31, 0.03):
        count = round(200 * radius * np.exp(-(((radius - 1) / 0.2) ** 2)))
        angle = 2 * np.pi * (np.arange(count) + 77 * radius) / count
        rings.append(radius * np.column_stack([np.cos(angle), np.sin(angle), 0 * angle]))
    positions = np.vstack(rings)
    before = np.linalg.norm(positions, axis=1)
    settings = {
        "eos": {"type": "isothermal", "sound_speed": 0.01},
        "gravity": {"constant": 1, "external": {"type": "point_mass", "mass": 1}},
        "time.end": 2 * np.pi,
    }
    circular = np.cross([0, 0, 1], positions) / before[:, None] ** 1.5
    gas = evolve(tmp_path, positions, 2, settings, Velocities=circular).snapshot()
    np.testing.assert_allclose(np.linalg.norm(gas["Coordinates"], axis=1), before, rtol=0.1)


def test_a_star_rests_and_keeps_its_entropy(tmp_path):
    result = run(tmp_path, {"initial_conditions": {"problem": "polytrope", "resolution": 10}})
    first, last = result.snapshot(0), result.snapshot()
    core = first["Density"] > 0.5 * first["Density"].max()
    assert entropy_gain(result)[core].mean() == pytest.approx(1, abs=0.02)
    sound_speed = np.sqrt(10 / 9 * first["InternalEnergy"].max())
    assert np.sqrt((last["Velocities"] ** 2).sum(1).mean()) < 0.05 * sound_speed


@BOTH_SCHEMES
def test_no_row_of_a_lattice_overtakes_a_blast(tmp_path, scheme):
    gas = blast(tmp_path, 2, 81, {"hydro.scheme": scheme, "time.end": 0.08}).snapshot()
    radius = 1.1538 * np.sqrt(0.08)
    behind_the_shock = 0.75 * radius / (2 * 0.08)
    fast = np.linalg.norm(gas["Velocities"], axis=1) > behind_the_shock / 4
    assert np.linalg.norm(gas["Coordinates"][fast, :2] - 0.5, axis=1).max() < radius + 3 / 81
    assert gas["Density"].max() < 4.4


@BOTH_SCHEMES
@pytest.mark.parametrize("end", [0.024, 0.034])
def test_a_blast_keeps_its_energy_on_individual_steps(tmp_path, scheme, end):
    """The two ends put the borders between the steps' lengths in other places."""
    result = blast(tmp_path, 3, 27, {"hydro.scheme": scheme, "time.end": end})
    assert result.table("timings")["active"].mean() < 0.25 * 27**3
    energy = result.table("statistics")["total_energy"]
    assert energy[-1] == pytest.approx(energy[0], rel=5e-4)


def test_a_flattened_cloud_keeps_its_spin_as_it_expands(tmp_path):
    rng = np.random.default_rng(2)
    positions = ball(3, 14)
    positions = (positions + rng.uniform(-0.03, 0.03, positions.shape)) * [1, 0.6, 0.8]
    velocities = np.cross([0, 0, 1], positions)
    result = evolve(tmp_path, positions, 3, {"time.end": 2}, Velocities=velocities)
    before, after = (
        gas["Masses"] @ np.cross(gas["Coordinates"], gas["Velocities"])
        for gas in map(result.snapshot, [0, -1])
    )
    assert np.linalg.norm(after - before) < 2e-4 * np.linalg.norm(before)
