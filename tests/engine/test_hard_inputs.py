"""Initial conditions that break SPH codes, each run on one rank and on several.

Flawed files are in test_read_*.py and test_parameters.py, and damaged checkpoints in
test_checkpoint_file.py.
"""

import re

import h5py
import numpy as np
import pytest

import all_pairs
from harness import EVERYTHING, assert_same_bits, lattice, load_snapshot, run, write_ic
from measures import energy_error

GRAVITY = {"self": True, "constant": 1.0, "softening": 0.02}


def launch(directory, parameters, *arguments, **options):
    """Runs the ic.hdf5 beside `directory`."""
    source = {"initial_conditions.file": "../ic.hdf5", "time.end": 0.05}
    return run(directory, {**source, **EVERYTHING, **parameters}, *arguments, **options)


def runs(directory, positions, parameters=None, *, ranks=3, **datasets):
    """One rank and several finish with the same warnings and the same finite numbers."""
    write_ic(directory / "ic.hdf5", positions, **datasets)
    one, several = (launch(directory / str(n), parameters or {}, ranks=n) for n in (1, ranks))
    assert_same_bits(one, several)
    assert one.stderr == several.stderr
    assert several.status == "finished"
    assert all(np.isfinite(values).all() for values in several.snapshot().values())
    return several


def stops(directory, positions, parameters=None, *, status, **datasets):
    """One rank and several give the same single line; returns it, and the run."""
    write_ic(directory / "ic.hdf5", positions, **datasets)
    messages = []
    for ranks in (1, 3):
        result = launch(
            directory / "run", parameters or {}, "--overwrite", ranks=ranks, status=status
        )
        messages += re.findall(r"(?m)^asphodel: (?!warning:).*", result.stderr)
    assert messages == [messages[0]] * 2
    return messages[0], result


def jittered(per_side, seed=1):
    rng = np.random.default_rng(seed)
    return lattice(per_side) + rng.uniform(-0.2, 0.2, (per_side**3, 3)) / per_side


def ball(count, seed=1, slope=0):
    """Of radius 1 around the origin, with a density that goes as r^slope."""
    rng = np.random.default_rng(seed)
    directions = rng.normal(size=(count, 3))
    radii = ((np.arange(count) + 0.5) / count) ** (1 / (3 + slope))
    return directions * (radii / np.linalg.norm(directions, axis=1))[:, None]


def with_one(value, usual, count, index=6):
    """Particle `index + 1` differs from the rest."""
    values = np.array([usual] * count, dtype=float)
    values[index] = value
    return values


def assert_solved(result, box=0.0, capped=0):
    """The densities are those of all pairs, with 48 neighbors for all but the first `capped`."""
    for gas in result.snapshot(0), result.snapshot(-1):
        np.testing.assert_allclose(gas["Density"], all_pairs.densities(gas, box), rtol=1e-5)
        neighbors = 4 / 3 * np.pi * gas["SmoothingLength"] ** 3 * gas["Density"] / gas["Masses"]
        np.testing.assert_allclose(neighbors[capped:], 48, rtol=1.01e-3)


def test_given_smoothing_lengths_change_nothing(tmp_path):
    absent = runs(tmp_path / "absent", jittered(6), box=1.0)
    assert_solved(absent, box=1.0)
    wrong = np.resize([0, -0.3, np.nan, np.inf, 3e5, 3e-7], 6**3)
    assert_same_bits(absent, runs(tmp_path / "wrong", jittered(6), box=1.0, SmoothingLength=wrong))


@pytest.mark.parametrize("seed", [1, 6])
def test_h_converges_within_a_clump_that_is_finer_than_the_search(tmp_path, seed):
    rng = np.random.default_rng(seed)
    positions = np.vstack([rng.random((600, 3)), rng.random(3) + 1e-10 * rng.random((8, 3))])
    assert_solved(runs(tmp_path, positions, {"time.end": 1e-12}, box=1.0), box=1.0)


def test_h_converges_beside_a_tight_clump(tmp_path):
    positions = np.vstack([0.4 + 1e-4 * ball(40), jittered(7)])
    assert_solved(runs(tmp_path, positions, {"time.end": 2e-4}, box=1.0), box=1.0)


def test_a_distant_particle_has_its_h_capped(tmp_path):
    result = runs(tmp_path, np.vstack([[1000, 0, 0], ball(200)]))
    assert re.search(r"warning: h is capped at \S+ for 1 particle ", result.stderr)
    assert_solved(result, capped=1)


def test_a_cap_that_is_reached_later_is_said_too(tmp_path):
    parameters = {"kernel.max_h": 0.7, "time.end": 0.5}
    result = runs(tmp_path, ball(200), parameters, Velocities=10 * ball(200))
    (warning,) = result.stderr.splitlines()
    assert re.search(r"h is capped at 0.7 for 200 particles .* at time 0.5", warning)


@pytest.mark.parametrize(("count", "ranks"), [(1, 2), (2, 2), (3, 8)])
def test_fewer_particles_than_ranks_or_neighbors(tmp_path, count, ranks):
    velocity = np.array([1.0, 2.0, 3.0])
    positions = np.eye(3)[:count]
    result = runs(tmp_path, positions, ranks=ranks, Velocities=velocity)
    assert re.search(rf"warning: h is capped at \S+ for {count} particle", result.stderr)
    center = result.snapshot()["Coordinates"].mean(0)
    np.testing.assert_allclose(center, positions.mean(0) + 0.05 * velocity, rtol=1e-6)


def test_a_box_narrower_than_two_supports_is_refused(tmp_path):
    sheet = lattice(8)[lattice(8)[:, 2] < 0.25]
    message, result = stops(tmp_path, sheet, box=[1, 1, 0.25], status=2)
    assert "narrower than two support radii" in message
    assert not result.snapshots


def test_nearly_all_particles_in_a_millionth_of_the_volume(tmp_path):
    positions = np.vstack([0.3 + 0.01 * jittered(20), np.random.default_rng(1).random((80, 3))])
    timings = runs(tmp_path, positions, {"time.end": 5e-4}, box=1.0, ranks=4).table("timings")
    assert timings["pairs"].sum() < 400 * timings["active"].sum()
    assert 1 < timings["pair_lanes"].sum() / timings["pairs"].sum() < 3
    assert timings["busiest_rank_pairs"].sum() < 1.3 * timings["pairs"].sum() / 4


def test_one_support_covers_all_other_particles(tmp_path):
    positions = np.vstack([[10, 0, 0], ball(800)])
    result = runs(tmp_path, positions, Masses=with_one(16, 1e-3, len(positions), index=0))
    gas = result.snapshot(0)
    assert gas["SmoothingLength"][0] > 11
    assert_solved(result, capped=1)


def test_the_edges_of_a_periodic_box_are_wrapped(tmp_path):
    positions = jittered(6)
    positions[:3, 0] = [-1e-19, 0, 1]
    result = runs(tmp_path, positions, box=1.0)
    assert not result.stderr
    assert result.snapshot(0)["Coordinates"][:3, 0].tolist() == [0, 0, 0]
    assert_solved(result, box=1.0)


@pytest.mark.parametrize("boundaries", ["open", "periodic"])
def test_a_sphere_around_the_origin_is_wrapped_only_if_periodic(tmp_path, boundaries):
    positions = ball(200)
    result = runs(tmp_path, positions, {"box.boundaries": boundaries}, box=5.0)
    expected = positions % 5 if boundaries == "periodic" else positions
    np.testing.assert_allclose(result.snapshot(0)["Coordinates"], expected, rtol=0, atol=1e-14)
    assert ("wrapped" in result.stderr) == (boundaries == "periodic")
    assert_solved(result, box=5.0 * (boundaries == "periodic"))


def test_two_coincident_particles_run(tmp_path):
    positions = np.vstack([jittered(6)[100], jittered(6)])
    assert_solved(runs(tmp_path, positions, box=1.0), box=1.0)


def test_a_thousand_coincident_stars_attract_as_one(tmp_path):
    stars = {"Coordinates": np.zeros((1000, 3)), "Masses": 1e-3}
    gas = {"Masses": 1e-9, "InternalEnergy": 1e-9}
    result = runs(tmp_path, 3 + ball(100), {"gravity": GRAVITY}, others={1: stars}, **gas)
    start = result.snapshot(0)
    distances = np.linalg.norm(start["Coordinates"], axis=1, keepdims=True)
    pull = -start["Coordinates"] / distances**3
    np.testing.assert_allclose(start["Acceleration"], pull, rtol=1e-4)


@pytest.mark.sanitize
def test_a_thousand_coincident_particles_are_named(tmp_path):
    positions = np.vstack([np.full((1000, 3), 0.25), jittered(6)])
    message, _ = stops(tmp_path, positions, box=1.0, status=2)
    assert "particle 1 coincides with so many others near (0.25, 0.25, 0.25)" in message


@pytest.mark.parametrize(
    ("positions", "masses", "cause"),
    [
        (np.vstack([ball(5000), [1e20, 0, 0]]), 1, "remove particles that lie far away"),
        (ball(200), with_one(1e-50, 1, 200), "particle 7 has less than 1e-25 of the mean mass"),
        (ball(200) * 1e308, 1, "particle 1 has a position, velocity, mass or energy beyond 1e+100"),
    ],
    ids=["stray", "light", "vast"],
)
def test_scales_beyond_the_range_of_numbers_are_refused(tmp_path, positions, masses, cause):
    assert cause in stops(tmp_path, positions, Masses=masses, status=2)[0]


@pytest.mark.parametrize(("ids", "said"), [([7] * 216, "duplicate IDs"), (None, "IDs are missing")])
def test_useless_ids_are_said_and_leave_one_answer(tmp_path, ids, said):
    path = write_ic(tmp_path / "ic.hdf5", jittered(6), box=1.0)
    with h5py.File(path, "a") as file:
        del file["PartType0/ParticleIDs"]
        if ids:
            file["PartType0/ParticleIDs"] = ids
    one, several = (launch(tmp_path / str(ranks), {}, ranks=ranks) for ranks in (1, 5))
    assert several.stderr.count(said) == 1
    assert_same_bits(one, several)


def test_gas_without_energy_runs_cold_or_at_the_given_temperature(tmp_path):
    positions = ball(200)
    falling = {"Velocities": -positions, "InternalEnergy": 0.0}
    cold = runs(tmp_path / "cold", positions, {"time.end": 0.3}, **falling)
    assert "warning: the internal energy is zero everywhere" in cold.stderr
    assert cold.snapshot()["InternalEnergy"].max() < 1e-9
    colliding = {**falling, "Velocities": -np.sign(positions) * [1, 0, 0]}
    shocked = runs(tmp_path / "shocked", positions, {"time.end": 0.3}, **colliding)
    assert shocked.snapshot()["InternalEnergy"].max() > 0.1
    assert max(energy_error(cold), energy_error(shocked)) < 1e-3
    heated = {"initial_conditions.temperature": 1e-8}
    warm = runs(tmp_path / "warm", positions, heated, **falling)
    assert not warm.stderr
    np.testing.assert_allclose(warm.snapshot(0)["Temperature"], 1e-8, rtol=1e-6)


def test_masses_that_differ_a_hundredfold(tmp_path):
    masses = np.where(np.random.default_rng(1).random(10**3) < 0.3, 1e-2, 1e-4)
    result = runs(tmp_path, jittered(10), box=1.0, Masses=masses)
    assert_solved(result, box=1.0)
    assert energy_error(result) < 3e-3


@pytest.mark.parametrize(
    ("datasets", "cause"),
    [
        ({"Velocities": with_one([1e30, 0, 0], [0, 0, 0], 216)}, r"particle 7 .* speed criterion"),
        ({"InternalEnergy": with_one(1e34, 1, 216)}, r"particle 7 .* Courant criterion"),
        ({"InternalEnergy": with_one(1e32, 1, 216)}, r"particle \d+ needs .* force criterion"),
    ],
    ids=["speed", "heat", "force"],
)
def test_an_impossible_step_is_named_and_leaves_a_snapshot(tmp_path, datasets, cause):
    message, result = stops(tmp_path, jittered(6), box=1.0, status=1, **datasets)
    assert re.search(cause, message)
    assert message.endswith("snapshot_failed.hdf5")
    assert result.status == "failed"
    left = load_snapshot(result.output / "snapshot_failed.hdf5")
    for name, values in datasets.items():
        np.testing.assert_allclose(left[name], values, rtol=1e-6)


def run_cloud(directory, *, length=1.0, mass=1.0, time=1.0, place=0.0, velocity=0.0):
    """A cloud that swirls and falls in, in any units and frame. Returns its end in its own."""
    positions, speed, end = ball(300), length / time, 0.3
    gravity = {**GRAVITY, "constant": speed**2 * length / mass, "softening": 0.05 * length}
    gas = runs(
        directory,
        positions * length + place,
        {"time.end": end * time, "gravity": gravity},
        Velocities=(np.cross([0, 0, 1], positions) - positions) * speed + velocity,
        Masses=mass / len(positions),
        InternalEnergy=0.1 * speed**2,
    ).snapshot()
    return {
        "position": (gas["Coordinates"] - place - velocity * end * time) / length,
        "velocity": (gas["Velocities"] - velocity) / speed,
        "density": gas["Density"] / (mass / length**3),
        "energy": gas["InternalEnergy"] / speed**2,
    }


@pytest.fixture(scope="module")
def plain_cloud(tmp_path_factory):
    return run_cloud(tmp_path_factory.mktemp("cloud"))


@pytest.mark.parametrize(
    "frame",
    [
        {"length": 1e18, "mass": 1e33, "time": 1e14},
        {"length": 1e21, "mass": 1e39, "time": 4e15},
        {"length": 1e-3, "mass": 1e-9, "time": 1e-6},
        {"place": np.array([1e6, -1e6, 3e5])},
        {"velocity": np.array([333.0, 0, -100])},
    ],
    ids=["cgs_cloud", "cgs_galaxy", "si_droplet", "far_away", "mach_1000"],
)
def test_units_place_and_motion_change_no_physics(plain_cloud, tmp_path, frame):
    for name, values in run_cloud(tmp_path, **frame).items():
        scale = np.abs(plain_cloud[name]).mean()
        assert np.abs(values - plain_cloud[name]).max() < 1e-2 * scale, name


def test_a_cusp_with_a_particle_at_its_center(tmp_path):
    positions = np.vstack([[0, 0, 0], ball(500, slope=-2)])
    result = runs(tmp_path, positions, {"gravity": GRAVITY}, InternalEnergy=0.75)
    assert_solved(result)
    assert energy_error(result) < 1e-2


def test_outputs_every_tenth_from_a_tenth_and_a_snapshot_as_the_next_start(tmp_path):
    parameters = {"time.end": 0.3, "output.snapshot_interval": 0.1}
    first = runs(tmp_path, jittered(6), parameters, box=1.0, header={"Time": 0.1})
    assert [load_snapshot(path)["Time"] for path in first.snapshots] == [0.1, 0.2, 0.3]

    parameters["initial_conditions.file"] = first.snapshots[1]
    one, several = (launch(tmp_path / f"next{n}", parameters, ranks=n) for n in (1, 3))
    assert_same_bits(one, several)
    assert [load_snapshot(path)["Time"] for path in several.snapshots] == [0.2, 0.3]
    np.testing.assert_allclose(
        several.snapshot()["Coordinates"], first.snapshot()["Coordinates"], rtol=0, atol=1e-3
    )


@pytest.mark.parametrize(("start", "interval"), [(-0.3, 0.1), (1e10 + 1 / 3, 0.1 / 3)])
def test_rounding_loses_no_output(tmp_path, start, interval):
    write_ic(tmp_path / "ic.hdf5", jittered(6), box=1.0, header={"Time": start})
    parameters = {"time.end": start + 4.5 * interval, "output.snapshot_interval": interval}
    times = [load_snapshot(path)["Time"] for path in launch(tmp_path / "1", parameters).snapshots]
    expected = np.round(start + interval * np.array([0, 1, 2, 3, 4, 4.5]), 9)
    np.testing.assert_allclose(times, expected, rtol=1e-14, atol=0)


@pytest.mark.parametrize("ranks", [1, 3])
def test_restarts_at_an_output_and_at_the_end_double_and_lose_nothing(tmp_path, ranks):
    write_ic(tmp_path / "ic.hdf5", jittered(6), box=1.0)
    every_step = {"time.fixed_step": 0.01, "output.snapshot_interval": 0.01}
    for changes, expected in [
        ({"checkpoint.wall_limit_seconds": 1e-6}, [0, 0.01]),
        ({"time.end": 0.02}, [0, 0.01, 0.02]),
        ({"time.end": 0.02}, [0, 0.01, 0.02]),
        ({"time.end": 0.03}, [0, 0.01, 0.02, 0.03]),
    ]:
        result = launch(tmp_path / "run", {**every_step, **changes}, "--restart", ranks=ranks)
        assert [load_snapshot(path)["Time"] for path in result.snapshots] == expected
        assert result.table("statistics")["time"].tolist() == expected
