"""Ohmic resistivity, against exact solutions and a spectral one."""

import re

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg

from harness import (
    asphodel,
    assert_same_bits,
    load_snapshot,
    run,
    write_parameters,
)
from magnetized import grid, magnetized
from measures import energy_drift, length
from restarting import complaints

SLOW = pytest.mark.slow
# Its pressure is a ten-thousandth of that of gas with an internal energy of 1.
WEAK = 0.01


def glass(directory, per_side, dimension, scheme):
    source = {"problem": "glass", "resolution": per_side}
    settings = {"initial_conditions": source, "kernel.dim": dimension, "hydro.scheme": scheme}
    asphodel("ic", write_parameters(directory / "glass.yml", settings), directory / "glass.hdf5")
    return load_snapshot(directory / "glass.hdf5")["Coordinates"]


def helix(positions, waves):
    """A field of unit strength that is parallel to its current, so that it exerts no force."""
    waves = np.array(waves, dtype=float)
    across = np.cross(waves, [0, 0, 1]) / np.linalg.norm(waves[:2])
    third = np.cross(waves, across) / np.linalg.norm(waves)
    phase = 2 * np.pi * positions @ waves
    return np.outer(np.cos(phase), across) + np.outer(np.sin(phase), third)


def decay_errors(directory, positions, waves, scheme, strength=0.3, resistivity=1.0):
    """The relative errors of the rate and of the heat, after a helix decays for half an e-fold."""
    dimension = len(waves)
    waves = np.pad(waves, (0, 3 - dimension))
    settings = magnetized(directory, dimension, positions, strength * helix(positions, waves))
    end = 0.5 / (resistivity * (2 * np.pi) ** 2 * (waves @ waves))
    physics = {"hydro.scheme": scheme, "mhd.resistivity": resistivity, "time.end": end}
    gas = run(directory, settings | physics).snapshot()
    left = np.mean(np.sum(gas["MagneticField"] * helix(gas["Coordinates"], waves), axis=1))
    heat = (gas["InternalEnergy"].mean() - 1) / (strength**2 / 2 * (1 - np.exp(-1)))
    return -np.log(left / strength) / 0.5 - 1, heat - 1


@pytest.mark.parametrize(
    ("arrangement", "per_side", "waves"),
    [
        pytest.param("lattice", 16, [1], marks=pytest.mark.quick),
        ("lattice", 36, [2, 1]),
        ("glass", 24, [1, 1]),
        ("lattice", 16, [1, 0, 0]),
        pytest.param("lattice", 28, [1, 1, 1], marks=SLOW),
        pytest.param("glass", 24, [1, 1, 0], marks=SLOW),
    ],
    ids=str,
)
@pytest.mark.parametrize("scheme", ["modern", "classic"])
def test_a_helix_decays_at_the_exact_rate(tmp_path, scheme, arrangement, per_side, waves):
    """Each has 16 or 17 particles per wavelength."""
    size = (per_side, len(waves))
    positions = glass(tmp_path, *size, scheme) if arrangement == "glass" else grid(*size)
    rate, heat = decay_errors(tmp_path, positions, waves, scheme)
    print(f"The rate is off by {rate:.2%}, and the heat by {heat:.2%}")
    assert abs(rate) < 0.02
    assert abs(heat) < 0.02


def layered_gas(density):
    """The datasets of particles on a lattice that have these densities at one pressure."""
    return {"Masses": density / len(density), "InternalEnergy": 1 / density}


def resistivity_of(law, density):
    table = np.log(law["mhd.resistivity_densities"]), np.log(law["mhd.resistivity"])
    return np.exp(np.interp(np.log(density), *table))


def layered_field(resistivity, time, positions, modes=64):
    """The field of the potential A_z = a(x) sin(2 pi y) / (2 pi), which starts with a = 1.

    With a resistivity(x), da/dt = eta (a'' - 4 pi^2 a). That is solved here on a Fourier grid.
    """
    k = 2 * np.pi * np.fft.fftfreq(modes, 1 / modes)
    transform = np.fft.fft(np.eye(modes), axis=0)
    laplacian = np.fft.ifft(-(k[:, None] ** 2 + 4 * np.pi**2) * transform, axis=0).real
    rates = resistivity(np.arange(modes) / modes)[:, None] * laplacian
    spectrum = np.fft.fft(scipy.linalg.expm(time * rates).sum(axis=1)) / modes
    x, y, _ = positions.T
    waves = np.exp(1j * np.outer(x, k))
    a, slope = (waves @ spectrum).real, (waves @ (1j * k * spectrum)).real
    across = -slope * np.sin(2 * np.pi * y) / (2 * np.pi)
    return np.column_stack([a * np.cos(2 * np.pi * y), across, 0 * x])


def test_a_resistivity_that_follows_the_density_bends_the_field(tmp_path):
    """The field starts along x. Under div(eta grad B), it would stay so."""

    def density(x):
        return 1 + 0.3 * np.sin(2 * np.pi * x)

    law = {"mhd.resistivity": [0.3, 2, 3], "mhd.resistivity_densities": [0.75, 1, 1.25]}

    def resistivity(x):
        return resistivity_of(law, density(x))

    positions = grid(40, 2)
    start = WEAK * layered_field(resistivity, 0, positions)
    settings = magnetized(tmp_path, 2, positions, start, **layered_gas(density(positions[:, 0])))
    gas = run(tmp_path, settings | law | {"time.end": 0.01}).snapshot()
    exact = layered_field(resistivity, 0.01, gas["Coordinates"])
    error = length(gas["MagneticField"] / WEAK - exact)
    print(f"The mean error is {error.mean() / length(exact).mean():.2%} of the mean field")
    assert np.abs(exact[:, 1]).max() > 0.15
    assert error.max() < 0.015


@pytest.mark.parametrize("dimension", [2, 3])
def test_only_a_current_changes_the_field_and_heats(tmp_path, dimension):
    """Two fields with gradients of one size, in a disordered cloud that is too cold to move."""
    random = np.random.default_rng(1)
    positions = grid({2: 16, 3: 7}[dimension], dimension)
    positions[:, :dimension] += random.uniform(-0.03, 0.03, (len(positions), dimension))
    x, y, _ = positions.T

    def change_and_heat(name, field):
        field = 1e-3 * np.column_stack(field)
        settings = magnetized(tmp_path / name, dimension, positions, field, 0, InternalEnergy=1e-7)
        result = run(tmp_path / name, settings | {"mhd.resistivity": 1, "time.end": 0.005})
        gas = result.snapshot()
        return length(gas["MagneticField"] - field).max(), np.abs(
            gas["InternalEnergy"] - 1e-7
        ).max()

    without = change_and_heat("without", [y + x, x - y, 1 + 0 * x])
    with_current = change_and_heat("with", [y + x, -x - y, 1 + 0 * x])
    assert np.all(np.array(without) < 1e-3 * np.array(with_current))


def test_the_energy_is_kept_on_individual_steps(tmp_path):
    positions = grid(32, 2)
    density = 1 + 0.5 * np.prod(np.sin(2 * np.pi * positions[:, :2]), axis=1)
    settings = magnetized(
        tmp_path, 2, positions, helix(positions, [1, 1, 0]), **layered_gas(density)
    )
    law = {"mhd.resistivity": [0.02, 3], "mhd.resistivity_densities": [0.9, 1.5]}
    result = run(tmp_path, settings | law | {"time.end": 0.02})
    active, statistics = result.table("timings")["active"], result.table("statistics")
    assert active.mean() < 0.5 * active.max()
    lost = statistics["magnetic_energy"][0] - statistics["magnetic_energy"][-1]
    assert lost > 0.1
    error = energy_drift(result) * statistics["total_energy"][0] / lost
    print(f"The total energy changes by {error:.2%} of what the field loses")
    assert error < 0.003


JUMP = {"mhd.resistivity": [1e-6, 1], "mhd.resistivity_densities": [1.2, 1.2001]}


def test_a_resistive_slab_evens_out_its_own_field_and_no_other(tmp_path):
    positions = grid(128, 1)
    x = positions[:, 0]
    field = WEAK * np.outer(np.sin(2 * np.pi * x), [0, 1, 0])
    density = np.where(x < 0.5, 1.4, 1)
    settings = magnetized(tmp_path, 1, positions, field, **layered_gas(density))
    gas = run(tmp_path, settings | JUMP | {"time.end": 0.05}).snapshot()
    end = gas["MagneticField"][:, 1] / WEAK
    assert end[x < 0.5] == pytest.approx(2 / np.pi, rel=0.08)
    frozen = np.abs(x - 0.75) < 0.2
    assert end[frozen] == pytest.approx(field[frozen, 1] / WEAK, abs=0.02)


@pytest.mark.parametrize("stepping", ["individual", "global"])
def test_a_resistivity_that_soars_within_a_step_is_stable(tmp_path, stepping):
    """Converging gas with a noisy field passes the jump, on steps that were set before it."""
    positions = grid(64, 1)
    field = np.random.default_rng(2).uniform(-WEAK, WEAK, (64, 3)) * [0, 1, 1]
    velocities = np.outer(0.3 * np.sin(2 * np.pi * positions[:, 0]), [1, 0, 0])
    settings = magnetized(tmp_path, 1, positions, field, Velocities=velocities, InternalEnergy=0.1)
    steps = {"time": {"end": 0.1, "stepping": stepping}, "output.statistics_interval": 0.02}
    law = JUMP | {"mhd.resistivity": [1e-5, 10]}
    result = run(tmp_path, settings | law | steps)
    gas = result.snapshot()
    dense = gas["Density"] > 1.2
    assert dense.sum() > 5
    assert np.ptp(gas["MagneticField"][dense], axis=0).max() < 0.1 * WEAK
    assert length(gas["MagneticField"]).max() < 1.5 * length(field).max()
    assert energy_drift(result) < 1e-3


def energy_left_on_a_grid(resistivity, potential, time, steps=300):
    """Follows dA/dt = eta Laplacian(A) by implicit steps, on a square and periodic grid."""
    side = round(len(potential) ** 0.5)
    second = scipy.sparse.diags([1.0, 1, -2, 1, 1], [1 - side, -1, 0, 1, side - 1], (side, side))
    laplacian = scipy.sparse.kronsum(second, second) * side**2
    change = time / steps * scipy.sparse.diags(resistivity) @ laplacian
    step = scipy.sparse.linalg.splu((scipy.sparse.eye(side**2) - change).tocsc())
    end = potential
    for _ in range(steps):
        end = step.solve(end)
    return (end @ laplacian @ end) / (potential @ laplacian @ potential)


@SLOW
def test_the_field_through_a_resistive_core_converges_to_the_grid_solution(tmp_path):
    """The core has a radius of 1/4 and soon no current. It is followed for ten times R^2 / eta."""
    law = {"mhd.resistivity": [1e-6, 1], "mhd.resistivity_densities": [1.02, 1.3]}

    def density(positions):
        return 1 + 0.4 / (1 + np.exp((length(positions[:, :2] - 0.5) - 0.25) / 0.04))

    def energy_left(per_side):
        directory, positions = tmp_path / str(per_side), grid(per_side, 2)
        x, y, z = 2 * np.pi * positions.T
        field = WEAK * np.column_stack([np.cos(x) * np.cos(y), np.sin(x) * np.sin(y), z])
        settings = magnetized(directory, 2, positions, field, **layered_gas(density(positions)))
        statistics = run(directory, settings | law | {"time.end": 0.6}).table("statistics")
        return statistics["magnetic_energy"][-1] / statistics["magnetic_energy"][0]

    cells = grid(128, 2)
    potential = np.cos(2 * np.pi * cells[:, 0]) * np.sin(2 * np.pi * cells[:, 1])
    exact = energy_left_on_a_grid(resistivity_of(law, density(cells)), potential, 0.6)
    coarse, fine = energy_left(32), energy_left(64)
    print(f"The field keeps {coarse:.1%} and {fine:.1%} of its energy; on the grid {exact:.1%}")
    assert abs(fine - exact) < min(0.03, abs(coarse - exact) / 2.5)


def test_a_wall_acts_as_the_mirror_image_does(tmp_path):
    """The potential's symmetry makes the field a pseudovector at x = 0 and x = 1/2."""
    half = grid(24, 2)[:288]
    half[:, :2] += np.random.default_rng(3).uniform(-0.005, 0.005, (288, 2))
    whole = np.concatenate([half, [1, 0, 0] + half * [-1, 1, 1]])
    x, y, _ = 2 * np.pi * whole.T
    field = WEAK * np.column_stack([np.cos(x) * np.cos(y), np.sin(x) * np.sin(y), np.sin(x)])
    density = 1 + 0.3 * np.cos(x) * np.sin(y)
    law = {"mhd.resistivity": [0.3, 3], "mhd.resistivity_densities": [0.7, 1.3], "time.end": 0.005}

    def end_field(name, count, box):
        gas = {key: values[:count] for key, values in layered_gas(density).items()}
        settings = magnetized(tmp_path / name, 2, whole[:count], field[:count], **gas)
        return run(tmp_path / name, settings | law | box).snapshot()["MagneticField"][:288]

    walls = {"box": {"size": [0.5, 1], "boundaries": ["free_slip", "periodic"]}}
    mirrored, doubled = end_field("walls", 288, walls), end_field("doubled", 576, {})
    assert length(doubled - field[:288]).max() > 0.2 * WEAK
    assert length(mirrored - doubled).max() < 1e-4 * WEAK


def line(directory, **gas):
    positions = grid(32, 1)
    return magnetized(directory, 1, positions, helix(positions, [1, 0, 0]), **gas)


@pytest.mark.quick
def test_units_are_converted_and_isothermal_gas_keeps_no_heat(tmp_path):
    """The run's units are 1 km, 1 kg and 1 s. Its gas is between the densities, so eta is 2."""
    law = {
        "mhd.resistivity": ["1e6 m^2/s", "4e10 cm^2/s"],
        "mhd.resistivity_densities": ["0.5 g/m", "2 g/m"],
        "units": {"length": "km", "mass": "kg", "time": "s"},
        "eos": {"type": "isothermal", "sound_speed": 1},
        "time.end": 0.01,
    }
    result = run(tmp_path, line(tmp_path) | law)
    left = length(result.snapshot()["MagneticField"])
    assert -np.log(left) == pytest.approx(2 * (2 * np.pi) ** 2 * 0.01, rel=0.02)
    assert np.ptp(result.table("statistics")["thermal_energy"]) == 0


def test_a_resistivity_of_zero_adds_nothing_to_the_run(tmp_path):
    settings = line(tmp_path) | {"time.end": 0.02}
    zero = run(tmp_path / "zero", settings | {"mhd.resistivity": 0})
    assert_same_bits(zero, run(tmp_path / "ideal", settings))
    assert "resistivity_seconds" not in zero.table("timings").dtype.names


@pytest.mark.sanitize
def test_a_fixed_step_that_is_too_long_names_one_that_works(tmp_path):
    settings = line(tmp_path) | {"mhd.resistivity": 1, "time.end": 0.01}
    refused = run(tmp_path / "long", settings | {"time.fixed_step": 1e-3}, status=1, ranks=2)
    (message,) = complaints(refused.stderr)
    step = float(re.search(r"needs a step of (\S+) by the resistivity criterion", message)[1])
    gas = run(tmp_path / "short", settings | {"time.fixed_step": step}).snapshot()
    assert -np.log(length(gas["MagneticField"])) == pytest.approx(0.04 * np.pi**2, rel=0.02)


def test_a_resistivity_that_no_step_can_follow_stops_the_run(tmp_path):
    result = run(tmp_path, line(tmp_path) | {"mhd.resistivity": 1e300, "time.end": 1}, status=1)
    assert "by the resistivity criterion, which underflows" in result.stderr


@pytest.mark.parametrize(
    ("resistivity", "densities", "complaint"),
    [
        (-1, None, "[0, inf)"),
        ("1 km/s", None, "a diffusivity"),
        ([1, 2], None, "needs a density for each"),
        (None, [1, 2], "lists 2 values and mhd.resistivity 0"),
        ([1] * 65, list(range(1, 66)), "from 2 to 64"),
        ([0, 1], [1, 2], "cannot reach 0"),
        ([1, 2], [2, 2], "must increase, but 2 follows 2"),
    ],
)
def test_bad_keys_are_refused(tmp_path, resistivity, densities, complaint):
    keys = {"mhd.resistivity": resistivity, "mhd.resistivity_densities": densities}
    result = run(tmp_path, line(tmp_path) | keys | {"time.end": 1}, status=2)
    (message,) = complaints(result.stderr)
    assert complaint in message
    assert not result.snapshots
