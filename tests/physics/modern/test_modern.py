"""The modern scheme against a loop over all pairs, conservation laws and exact solutions."""

import h5py
import numpy as np
import pytest

import all_pairs_modern
from harness import (
    run,
    write_ic,
)
from measures import energy_error, reported, scores

MODERN = {"hydro.scheme": "modern", "output.fields": "all", "output.precision": "double"}


def shaken_lattice(dimension, per_side, jitter, rng):
    sites = np.indices([per_side] * dimension).reshape(dimension, -1).T + 0.5
    positions = (sites + rng.uniform(-jitter, jitter, sites.shape)) / per_side
    return np.pad(positions, [(0, 0), (0, 3 - dimension)])


def run_particles(directory, positions, settings, dimension=3, launch=None, **datasets):
    write_ic(directory / "ic.hdf5", positions, header={"Dimension": dimension}, **datasets)
    parameters = {"initial_conditions.file": "ic.hdf5", **MODERN, **settings}
    return run(directory, parameters, **(launch or {}))


def run_modern(directory, problem, dimension, resolution, settings=None, **launch):
    start = {"problem": problem, "resolution": resolution}
    parameters = {"initial_conditions": start, "kernel.dim": dimension, **MODERN}
    return run(directory, parameters | (settings or {}), **launch)


@pytest.mark.quick
@pytest.mark.sanitize
@pytest.mark.parametrize(("dimension", "per_side"), [(1, 100), (2, 20), (3, 9)])
def test_a_stirred_gas_equals_a_loop_over_all_pairs(tmp_path, dimension, per_side):
    rng = np.random.default_rng(dimension)
    positions = shaken_lattice(dimension, per_side, 0.45, rng)
    count = len(positions)
    velocities = per_side / 15 * np.sin(2 * np.pi * positions) + rng.normal(0, 0.3, (count, 3))
    velocities[:, dimension:] = 0
    strengths = {"alpha": 1.3, "beta": 1.9, "damping": 0.2, "conduction": 0.6}
    gas = run_particles(
        tmp_path,
        positions,
        {"hydro": strengths, "time.end": 1e-4},
        dimension,
        box=1.0,
        Velocities=velocities,
        Masses=rng.uniform(0.7, 1.4, count) / count,
        InternalEnergy=rng.uniform(0.5, 2, count),
    ).snapshot(0)

    (acceleration, pull), (heating, power), switch = all_pairs_modern.rates(
        gas, 1.0, dimension, **strengths
    )
    assert switch.min() == 0
    assert switch.max() > 0.5
    # The gradient corrections are stored to 11 bits.
    misses = np.linalg.norm(gas["Acceleration"][:, :dimension] - acceleration, axis=1)
    assert np.all(misses < 1e-3 * pull)
    assert np.all(np.abs(gas["RateOfChangeOfInternalEnergy"] - heating) < 1e-3 * power)
    assert not gas["Acceleration"][:, dimension:].any()


def test_an_open_cloud_keeps_its_momentum_and_energy(tmp_path):
    rng = np.random.default_rng(5)
    steps = {"stepping": "global", "max_step": 0.005, "courant": 0.15, "force_factor": 0.05}
    result = run_particles(
        tmp_path,
        rng.normal(size=(1000, 3)),
        {"time": {"end": 0.7, **steps}},
        Velocities=rng.normal(size=(1000, 3)),
        Masses=rng.uniform(0.2, 2, 1000),
    )
    before, after = (
        gas["Masses"][:, None] * gas["Velocities"] for gas in map(result.snapshot, [0, -1])
    )
    scale = np.linalg.norm(before, axis=1).sum()
    assert np.linalg.norm(after - before, axis=1).sum() > 0.3 * scale
    assert np.linalg.norm(after.sum(0) - before.sum(0)) < 1e-8 * scale
    assert energy_error(result) < 1e-4


def test_an_atmosphere_at_rest_conducts_no_heat(tmp_path):
    """Between walls, u falls from 3 to 1.5 at a uniform density, which the weight balances."""
    positions = shaken_lattice(1, 64, 0, np.random.default_rng(0))
    energy = 3 - 1.5 * positions[:, 0]
    settings = {
        "box": {"boundaries": "free_slip", "size": 1},
        "gravity.external": [{"type": "uniform", "acceleration": [-1, 0, 0]}],
        "hydro.conduction": 1,
        "time.end": 10,
    }
    gas = run_particles(tmp_path, positions, settings, 1, InternalEnergy=energy).snapshot()
    inside = np.abs(positions[:, 0] - 0.5) < 0.4
    np.testing.assert_allclose(gas["InternalEnergy"][inside], energy[inside], rtol=3e-3)
    assert np.abs(gas["Velocities"]).max() < 5e-3


@pytest.mark.parametrize(
    ("dimension", "settings"),
    [(1, {}), (2, {"kernel.tolerance": 1e-5}), pytest.param(3, {}, marks=pytest.mark.slow)],
)
def test_a_sound_wave_converges_at_second_order(tmp_path, dimension, settings):
    results = [
        run_modern(tmp_path / str(n), "sound_wave", dimension, n, settings) for n in (32, 64, 128)
    ]
    errors = [reported(result)["L1 velocity"] for result in results]
    assert np.all(-np.diff(np.log2(errors)) > 1.8)


def test_a_coarse_vortex_keeps_turning(tmp_path):
    modern = run_modern(tmp_path / "modern", "gresho", 2, 32)
    classic = run_modern(tmp_path / "classic", "gresho", 2, 32, {"hydro.scheme": "classic"})
    assert reported(modern)["L1 velocity"] < 0.5 * reported(classic)["L1 velocity"]


@pytest.mark.parametrize(
    "family", ["cubic_spline", "quintic_spline", "wendland_c4", "wendland_c6", "gaussian", "poly6"]
)
def test_every_kernel_solves_the_shock_tube(tmp_path, family):
    result = run_modern(tmp_path, "sod", 1, 400, {"kernel.family": family})
    assert reported(result)["L1 velocity"] < 0.015
    assert energy_error(result) < 2e-4


@pytest.mark.sanitize
def test_cold_particles_in_a_plane_and_a_lone_one_stay_finite(tmp_path):
    sheet = shaken_lattice(2, 16, 0.3, np.random.default_rng(1))
    positions = np.vstack([sheet, [[0.5, 0.5, 30]]])
    result = run_particles(
        tmp_path, positions, {"time.end": 0.3}, Velocities=-positions, InternalEnergy=0.0
    )
    assert energy_error(result) < 1e-3


@pytest.mark.parametrize(
    ("scheme", "key", "value"),
    [
        ("classic", "hydro.conduction", 0.1),
        ("classic", "hydro.damping", 0.1),
        ("modern", "hydro.balsara", True),
        ("modern", "hydro.grad_h", False),
        ("modern", "hydro.viscosity", "monaghan_gingold"),
        ("modern", "normalization.mode", "shepard"),
    ],
)
def test_keys_of_another_scheme_are_refused(tmp_path, scheme, key, value):
    result = run_modern(tmp_path, "sod", 1, 100, {"hydro.scheme": scheme, key: value}, status=2)
    assert key in result.stderr


@pytest.mark.slow
def test_the_shear_layer_grows_as_in_a_spectral_solution(tmp_path):
    result = run_modern(tmp_path, "kelvin_helmholtz", 2, 192, ranks=2, timeout=900)
    assert reported(result)["mode amplitude"] == pytest.approx(0.1479, rel=0.1)


@pytest.mark.slow
def test_the_square_keeps_its_outline(tmp_path):
    result = run_modern(tmp_path, "square", 2, 96, ranks=2, timeout=900)
    assert reported(result)["fraction outside"] < 0.02


WENDLAND = {"kernel": {"family": "wendland_c2", "eta": 1.8}, "hydro.damping": 0.15}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "resolution", "settings", "bounds"),
    [
        ("gresho", 60, {}, {"L1 velocity": 0.03}),
        ("gresho", 60, WENDLAND, {"L1 velocity": 0.02}),
        ("sod", 120, {}, {"L1 density": 0.009, "energy error": 1e-4}),
        ("sedov", 64, {}, {"L1 density": 0.27, "energy error": 5e-4}),
        ("evrard", 46, {}, {"L1 log density": 0.0327, "L1 velocity": 0.052, "energy error": 4e-4}),
    ],
    ids=["gresho", "gresho-wendland", "sod", "sedov", "evrard"],
)
def test_problems_in_3d_are_within_their_error_bounds(
    tmp_path, problem, resolution, settings, bounds
):
    score = scores(run_modern(tmp_path, problem, 3, resolution, settings, ranks=2, timeout=1800))
    for name, bound in bounds.items():
        assert score[name] <= bound, name


def strain_and_its_rate(checkpoint):
    """By ID. Each is the upper half of a word."""
    with h5py.File(checkpoint) as file:
        particles = file["Particles"]
        order = np.argsort(particles["id.0"][:])
        words = [particles[f"{name}.0"][:][order] for name in ("matrices", "matrix_rates")]
    return [(word & np.int32(-0x10000)).view(np.float32) for word in words]


def test_matrices_change_at_their_rates_even_where_h_outgrew_the_search(tmp_path):
    """Cold gas in random motion, whose supports change by far more than the search's margin."""
    rng = np.random.default_rng(5)
    positions, velocities = rng.random((500, 3)), rng.normal(0, 1, (500, 3))
    step, states = 2.0**-7, []
    for steps in (1, 2):
        directory = tmp_path / str(steps)
        settings = {"time.end": steps * step, "time.fixed_step": step, "hydro.alpha": 0}
        run_particles(
            directory, positions, settings, box=1.0, Velocities=velocities, InternalEnergy=1e-3
        )
        states.append(strain_and_its_rate(next(directory.glob("*/checkpoint.hdf5"))))
    (before, _), (after, rate) = states
    changed = after != before
    per_time = rate[changed] / (after - before)[changed]
    assert changed.mean() > 0.9
    np.testing.assert_allclose(per_time, np.median(per_time), rtol=0.01)
