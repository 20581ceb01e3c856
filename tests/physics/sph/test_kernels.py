"""Every kernel, dimension and normalization, against all pairs and the conservation laws."""

import numpy as np
import pytest

import all_pairs
from asphodel.kernels import SHAPES, SPHERE_AREA, make_kernel
from clouds import cloud
from harness import run, run_problem
from measures import reported

FAMILIES = [*SHAPES, "gaussian"]
KAPPAS = {"quintic_spline": 3, "gaussian": 3, "poly6": 1, "spiky": 1}


def kernel_function(family, dimension):
    """W and dW/dr for a support of 2 h, normalized in Python."""
    kernel = make_kernel(family, dimension, 3)

    def evaluate(distance, h):
        u, volume = distance / (2 * h), (2 * h) ** dimension
        return kernel.value(u) / volume, kernel.slope(u) / (volume * 2 * h)

    return evaluate


def assert_rates(gas, expected):
    (acceleration, pull), (heating, power) = expected
    assert np.all(np.linalg.norm(gas["Acceleration"] - acceleration, axis=1) <= 3e-5 * pull)
    assert np.all(np.abs(gas["RateOfChangeOfInternalEnergy"] - heating) <= 3e-5 * power)


@pytest.mark.parametrize(
    ("family", "gradient", "dimension", "resolution"),
    [
        ("cubic_spline", "same", 1, {"eta": 1.3}),
        ("cubic_spline", "spiky", 2, {"h": 0.08}),
        ("quintic_spline", "same", 2, {"neighbors": 40}),
        ("wendland_c2", "same", 3, {"neighbors": 70}),
        ("wendland_c2", "wendland_c4", 1, {"neighbors": 9}),
        ("wendland_c4", "wendland_c6", 3, {"h": 0.2}),
        ("wendland_c6", "same", 1, {"neighbors": 12}),
        ("gaussian", "same", 2, {"neighbors": 40}),
        ("poly6", "spiky", 3, {"neighbors": 40}),
        ("spiky", "poly6", 2, {"h": 0.2}),
    ],
)
def test_densities_and_forces_equal_all_pairs(tmp_path, family, gradient, dimension, resolution):
    parameters = {
        **cloud(tmp_path, dimension),
        "kernel": {"family": family, "gradient_family": gradient, **resolution},
        "hydro": {"viscosity": "signal_velocity", "alpha": 0.7, "beta": 1.9},
        "time.end": 1e-6,
    }
    gas = run(tmp_path, parameters).snapshot(0)
    smoothing = all_pairs.Smoothing(
        kernel_function(family, dimension),
        kernel_function(family if gradient == "same" else gradient, dimension),
        dimension,
        "h" in resolution,
        KAPPAS.get(family, 2),
    )
    np.testing.assert_allclose(gas["Density"], all_pairs.densities(gas, 0, smoothing), rtol=5e-6)
    assert_rates(gas, all_pairs.rates(gas, 0, "signal_velocity", 0.7, 1.9, smoothing))
    support = gas["SmoothingLength"]
    spacing = (gas["Masses"] / gas["Density"]) ** (1 / dimension)
    found = {
        "h": support / smoothing.kappa,
        "eta": support / smoothing.kappa / spacing,
        "neighbors": SPHERE_AREA[dimension] / dimension * (support / spacing) ** dimension,
    }
    for key, value in resolution.items():
        np.testing.assert_allclose(found[key], value, rtol=1.01e-3)


def normalized_rates(gas, mode):
    """Without viscosity, for the cubic spline in 3D and a fixed h."""
    mass, apart = gas["Masses"], all_pairs.separations(gas["Coordinates"], 0)
    distance = np.linalg.norm(apart, axis=2)
    value, slope = all_pairs.cubic_spline(distance, gas["SmoothingLength"][:, None] / 2)
    gradient = apart * (slope / np.where(distance > 0, distance, 1))[..., None]
    volume = mass / (value @ mass)
    partition = value @ volume
    if mode == "normalized_gradient":
        beta = np.einsum("j,ijk->ik", volume, gradient) / partition[:, None]
        gradient = gradient - beta[:, None] * value[..., None]
    density = mass / volume / partition
    own = gradient * (2 / 3 * gas["InternalEnergy"] / density / partition)[:, None, None]
    pull = mass[:, None] * (own.transpose(1, 0, 2) - own)
    power = mass * (own * (gas["Velocities"][:, None] - gas["Velocities"])).sum(2)
    return density, [
        (pull.sum(1), np.linalg.norm(pull, axis=2).sum(1)),
        (power.sum(1), np.abs(power).sum(1)),
    ]


@pytest.mark.quick
@pytest.mark.parametrize("mode", ["shepard", "normalized_gradient"])
def test_normalized_forces_equal_all_pairs(tmp_path, mode):
    settings = {"normalization.mode": mode, "kernel.h": 0.17, "hydro.alpha": 0, "time.end": 1e-6}
    gas = run(tmp_path, {**cloud(tmp_path, 3), **settings}).snapshot(0)
    density, rates = normalized_rates(gas, mode)
    np.testing.assert_allclose(gas["Density"], density, rtol=5e-6)
    assert_rates(gas, rates)


@pytest.mark.parametrize(
    ("mode", "is_central"), [("none", True), ("shepard", True), ("normalized_gradient", False)]
)
def test_all_modes_keep_momentum_and_central_ones_angular_momentum(tmp_path, mode, is_central):
    settings = {"normalization.mode": mode, "time": {"end": 0.3, "stepping": "global"}}
    result = run(tmp_path, {**cloud(tmp_path, 3), **settings})
    first, last = result.snapshot(0), result.snapshot(-1)
    before, after = (gas["Masses"][:, None] * gas["Velocities"] for gas in (first, last))
    scale = np.linalg.norm(before, axis=1).sum()
    assert np.linalg.norm(after - before, axis=1).sum() > 0.3 * scale
    assert np.linalg.norm((after - before).sum(0)) < 1e-7 * scale
    turn = np.cross(last["Coordinates"], after) - np.cross(first["Coordinates"], before)
    torque = np.linalg.norm(turn.sum(0)) / scale
    assert torque < 1e-7 if is_central else torque > 1e-4
    energy = result.table("statistics")["total_energy"]
    assert energy[-1] == pytest.approx(energy[0], rel=5e-3)


def test_the_gaussian_and_wendland_c2_carry_the_same_sound_wave(tmp_path):
    def wave(family):
        kernel = {"family": family, "neighbors": 195.4}
        return reported(run_problem(tmp_path / family, "sound_wave", 32, {"kernel": kernel}))

    gaussian, wendland = wave("gaussian"), wave("wendland_c2")
    for name in "density amplitude", "peak pressure", "kinetic energy per mass":
        assert gaussian[name] == pytest.approx(wendland[name], rel=0.05)


@pytest.mark.parametrize(("dimension", "coarse"), [(1, 200), (2, 32)])
def test_shock_tubes_in_fewer_dimensions_converge(tmp_path, dimension, coarse):
    results = [
        run_problem(tmp_path / str(resolution), "sod", resolution, {"kernel.dim": dimension})
        for resolution in (coarse, 2 * coarse)
    ]
    before, after = (reported(result)["L1 density"] for result in results)
    assert after < min(0.7 * before, 0.02)
    assert not results[1].snapshot()["Velocities"][:, dimension:].any()


def nearest_neighbors(directory, dimension, kernel):
    """In spacings, after sound has crossed 200 of them in a disordered box."""
    resolution = {1: 128, 2: 24, 3: 11}[dimension]
    settings = {
        "kernel": {"dim": dimension, **kernel},
        "time": {"end": 200 / resolution, "max_step": 1, "stepping": "global"},
    }
    result = run_problem(directory, "box", resolution, settings)
    apart = all_pairs.separations(result.snapshot()["Coordinates"], 1.0)
    return np.sort(np.linalg.norm(apart, axis=2))[:, 1] * resolution, result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("dimension", [1, 2, 3])
@pytest.mark.parametrize("family", FAMILIES)
def test_no_kernel_pairs_at_its_default(tmp_path, family, dimension):
    distances, warnings = nearest_neighbors(tmp_path, dimension, {"family": family})
    assert distances.min() > 0.7
    assert not warnings


@pytest.mark.parametrize(
    ("kernel", "pairs"),
    [
        ({"neighbors": 28}, True),
        ({"neighbors": 28, "family": "wendland_c2"}, False),
        ({"family": "poly6"}, False),
        ({"family": "poly6", "gradient_family": "same"}, True),
    ],
)
def test_the_warning_of_pairs_comes_true(tmp_path, kernel, pairs):
    distances, warnings = nearest_neighbors(tmp_path, 2, kernel)
    assert ("particles pair" in warnings) == pairs
    assert np.median(distances) < 0.3 if pairs else distances.min() > 0.7
