"""The classic scheme against a loop over all pairs, conservation laws and exact solutions."""

import numpy as np
import pytest

import all_pairs
from harness import EVERYTHING, lattice, run, run_problem, write_ic
from measures import scores

CLASSIC = {"hydro.scheme": "classic"}


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("box", "viscosity", "ranks"),
    [
        (0.0, "signal_velocity", 1),
        (1.0, "monaghan_gingold", 3),
        (np.array([1.3, 1.0, 0.9]), "signal_velocity", 4),
        (np.array([1.0, 0.0, 1.0]), "monaghan_gingold", 2),
        (1.0, "reconstructed", 2),
    ],
    ids=["open", "cube", "brick", "slab", "default"],
)
def test_clustered_particles_equal_a_loop_over_all_pairs(tmp_path, box, viscosity, ranks):
    particles = all_pairs.clustered(1200, seed=ranks, box=np.where(box, box, 1.0))
    write_ic(tmp_path / "ic.hdf5", **particles)
    parameters = {
        "initial_conditions.file": "ic.hdf5",
        "box.boundaries": ["periodic" if side else "open" for side in np.broadcast_to(box, 3)],
        "hydro": {"viscosity": viscosity, "alpha": 0.7, "beta": 1.9},
        "time.end": 2e-3,
        **EVERYTHING,
    }
    result = run(tmp_path, parameters, ranks=ranks)

    for gas in result.snapshot(0), result.snapshot(-1):
        np.testing.assert_allclose(gas["Density"], all_pairs.densities(gas, box), rtol=3e-6)
        neighbors = 4 / 3 * np.pi * gas["SmoothingLength"] ** 3 * gas["Density"] / gas["Masses"]
        np.testing.assert_allclose(neighbors, 48, rtol=1.01e-3)
    gas = result.snapshot(0)
    (acceleration, pull), (heating, power) = all_pairs.rates(gas, box, viscosity, 0.7, 1.9)
    # That form keeps the switch and the rate of compression to 12 bits each.
    bound = 2**-10 if viscosity == "reconstructed" else 1e-5
    assert np.all(np.linalg.norm(gas["Acceleration"] - acceleration, axis=1) < bound * pull)
    assert np.all(np.abs(gas["RateOfChangeOfInternalEnergy"] - heating) < bound * power)


def test_an_open_cloud_keeps_momentum_and_angular_momentum(tmp_path):
    rng = np.random.default_rng(5)
    count = 3000
    write_ic(
        tmp_path / "ic.hdf5",
        rng.normal(size=(count, 3)),
        Velocities=rng.normal(size=(count, 3)),
        Masses=rng.uniform(0.2, 2, count),
    )
    parameters = {"initial_conditions.file": "ic.hdf5", "time": {"end": 1, "stepping": "global"}}
    result = run(tmp_path, {**parameters, **CLASSIC, **EVERYTHING}, ranks=2)

    def terms(gas):
        momenta = gas["Masses"][:, None] * gas["Velocities"]
        return momenta, np.cross(gas["Coordinates"], momenta)

    first, last = terms(result.snapshot(0)), terms(result.snapshot(-1))
    statistics = result.table("statistics")
    for name, before, after in zip(["momentum", "angular_momentum"], first, last, strict=True):
        scale = np.linalg.norm(before, axis=1).sum()
        assert np.linalg.norm(after - before, axis=1).sum() > 0.3 * scale
        assert np.linalg.norm(after.sum(0) - before.sum(0)) < 1e-8 * scale
        reported = [statistics[f"{name}_{axis}"][-1] for axis in "xyz"]
        np.testing.assert_allclose(reported, after.sum(0), atol=1e-12 * scale)


def entropy_change(result):
    first, last = (
        gas["InternalEnergy"] / gas["Density"] ** (2 / 3)
        for gas in (result.snapshot(0), result.snapshot(-1))
    )
    return last / first - 1


def test_a_smooth_expansion_keeps_its_entropy_only_with_the_grad_h_terms(tmp_path):
    ball = lattice(20) - 0.5
    write_ic(tmp_path / "ic.hdf5", ball[np.linalg.norm(ball, axis=1) < 0.5])

    def entropy_drift(grad_h):
        parameters = {
            "initial_conditions.file": tmp_path / "ic.hdf5",
            "hydro": {"alpha": 0, "grad_h": grad_h},
            "time": {"end": 0.3, "courant": 0.05, "stepping": "global"},
        }
        return np.abs(entropy_change(run(tmp_path / str(grad_h), parameters))).mean()

    assert entropy_drift(grad_h=True) < 1e-3
    assert entropy_drift(grad_h=False) > 2e-2


@pytest.mark.quick
def test_balsaras_switch_spares_a_shear_flow(tmp_path):
    positions = lattice(16)
    velocities = np.outer(0.1 * np.sin(2 * np.pi * positions[:, 1]), [1, 0, 0])
    write_ic(tmp_path / "ic.hdf5", positions, box=1.0, Velocities=velocities)

    def entropy_gain(balsara):
        parameters = {
            "initial_conditions.file": tmp_path / "ic.hdf5",
            "hydro.balsara": balsara,
            "kernel.tolerance": 1e-5,
            "time.end": 0.2,
        }
        return entropy_change(run(tmp_path / str(balsara), parameters)).mean()

    assert abs(entropy_gain(balsara=True)) < 0.1 * entropy_gain(balsara=False)


@pytest.mark.parametrize("dimension", [2, 3])
def test_the_default_viscosity_spares_a_uniform_collapse(tmp_path, dimension):
    positions = lattice(20) - 0.5
    if dimension == 2:
        positions = positions[positions[:, 2] == positions[0, 2]] * [1, 1, 0]
    write_ic(tmp_path / "ic.hdf5", positions, Velocities=-20 * positions)
    inner = np.abs(positions).max(axis=1) < 0.2

    def entropy_gain(name, hydro):
        parameters = {"initial_conditions.file": tmp_path / "ic.hdf5", "kernel.dim": dimension}
        result = run(tmp_path / name, {**parameters, "hydro": hydro, "time.end": 0.01})
        return entropy_change(result)[inner].mean()

    textbook = entropy_gain("textbook", {"viscosity": "signal_velocity"})
    assert abs(entropy_gain("default", {"balsara": True})) < 0.02 * textbook


def run_benchmark(directory, problem, resolution):
    return run_problem(directory, problem, resolution, CLASSIC, ranks=2, timeout=1800)


def test_the_shock_tube_in_3d_is_within_its_error_bounds(tmp_path):
    score = scores(run_benchmark(tmp_path, "sod", 120))
    assert score["time"] == 0.2
    assert score["L1 density"] <= 0.009
    assert score["L1 velocity"] <= 0.011
    assert score["energy error"] <= 2e-4
    assert score["momentum error"] <= 1e-5


def test_the_blast_in_3d_is_within_its_error_bounds(tmp_path):
    result = run_benchmark(tmp_path, "sedov", 64)
    score = scores(result)
    assert score["time"] == 0.05
    assert score["L1 density"] <= 0.27
    assert score["energy error"] <= 5e-4
    assert result.table("timings")["active"].mean() <= 0.2 * 265302


@pytest.mark.slow
def test_the_collapse_is_within_its_error_bounds(tmp_path):
    score = scores(run_benchmark(tmp_path, "evrard", 46))
    assert score["time"] == 0.8
    assert score["L1 log density"] <= 0.0327
    assert score["L1 velocity"] <= 0.049
    assert score["energy error"] <= 3e-3


@pytest.mark.parametrize("name", ["swift_box.hdf5", "gadget4_box.hdf5"])
def test_other_codes_snapshots_run_as_they_are(shared, tmp_path, name):
    parameters = {"initial_conditions.file": shared / "data" / name, "time.end": 0.3}
    result = run(tmp_path, parameters, ranks=2)
    gas = result.snapshot(0)
    assert gas["Time"] == pytest.approx(0.25)
    assert gas["Density"].mean() == pytest.approx(1, abs=0.02)
    energy = result.table("statistics")["total_energy"]
    assert energy[-1] == pytest.approx(energy[0], rel=1e-4)
