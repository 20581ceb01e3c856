"""Orbits with the default steps, against Kepler's laws and the conserved quantities."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from harness import EVERYTHING, NO_GAS, lattice, run, write_ic
from measures import energy_drift, length
from orbits import (
    CENTER,
    POTENTIALS,
    STARS,
    G,
    binary,
    field_of,
    gravity,
    planet_in_disk,
    pull,
    run_stars,
)


def run_bodies(directory, stars, end, softening, settings=None):
    path = write_ic(directory / "ic.hdf5", NO_GAS, others={STARS: stars})
    parameters = {"initial_conditions.file": path, "time.end": end, **gravity(softening=softening)}
    return run(directory, {**parameters, **EVERYTHING, **(settings or {})})


def semi_major_axis(stars, first=0, second=1):
    x, v = (stars[name][second] - stars[name][first] for name in ("Coordinates", "Velocities"))
    return 1 / (2 / np.linalg.norm(x) - v @ v / stars["Masses"][[first, second]].sum())


@pytest.mark.parametrize(
    ("ratio", "eccentricity", "softening"),
    [(1, 0.9, 1e-2), (0.3, 0.9, 1e-4), (0.1, 0.98, 2e-3), (1e-3, 0.05, 0.1), (1e-6, 0.7, 1e-2)],
)
def test_a_binary_keeps_its_orbit_and_its_center(tmp_path, ratio, eccentricity, softening):
    stars = binary(ratio, eccentricity)
    end = run_bodies(tmp_path, stars, 8 * 2 * np.pi, softening).snapshot(-1, STARS)
    assert semi_major_axis(end) == pytest.approx(1, abs=3e-4)
    assert np.linalg.norm(end["Masses"] @ end["Velocities"]) < 5e-4 * end["Masses"][1]
    assert length(end["Coordinates"] - stars["Coordinates"]).max() < 0.03


def test_the_units_change_no_orbit(tmp_path):
    mass, axis = 2e26, 8e13
    period = 2 * np.pi * np.sqrt(axis**3 / mass)
    result = run_bodies(tmp_path, binary(0.01, 0.8, mass, axis), 5 * period, 0.01 * axis)
    assert semi_major_axis(result.snapshot(-1, STARS)) == pytest.approx(axis, rel=1e-4)


def test_a_moon_stays_with_its_planet(tmp_path):
    """Far inside the Hill sphere, the star's tide moves the semi-major axis by about 1e-4."""
    pair = binary(0.05, 0.5, mass=1e-3, axis=3e-3)
    stars = {
        "Masses": np.append(pair["Masses"], 1),
        "Coordinates": np.vstack([pair["Coordinates"], [1, 0, 0]]),
        "Velocities": np.vstack([pair["Velocities"], [0, 1, 0]]),
    }
    end = run_bodies(tmp_path, stars, 0.5, 3e-4).snapshot(-1, STARS)
    assert semi_major_axis(end) == pytest.approx(3e-3, rel=5e-4)


@pytest.mark.parametrize(
    ("name", "dimension"), [*((name, 3) for name in POTENTIALS), ("point_mass", 2)]
)
def test_stars_in_a_fixed_field_keep_their_energy(tmp_path, name, dimension):
    """For ten periods of the circular orbit; about the point mass, e goes up to 0.96."""
    rng = np.random.default_rng(1)
    radius, count = 2.0, 12
    speed = np.sqrt(radius * pull(name, radius))
    turns = Rotation.from_rotvec(rng.normal(size=(count, 3)) * [dimension == 3, dimension == 3, 1])
    center = CENTER * (np.arange(3) < dimension)
    positions = center + turns.apply([radius, 0, 0])
    velocities = np.linspace(0.2, 1, count)[:, None] * turns.apply([0, speed, 0])
    settings = {
        "gravity": {"constant": G, "external": {**field_of(name), "center": center}},
        "kernel.dim": dimension,
        "time.end": 10 * 2 * np.pi * radius / speed,
    }
    end = run_stars(tmp_path, positions, velocities, settings).snapshot(-1, STARS)
    kinetic = (length(end["Velocities"]) ** 2 - length(velocities) ** 2) / 2
    potential = POTENTIALS[name](length(end["Coordinates"] - center)) - POTENTIALS[name](radius)
    assert np.abs(kinetic + potential).max() < 5e-4 * speed**2


def test_a_planet_in_a_disk_moves_as_with_a_global_step(tmp_path):
    """A star on far longer steps than its planet's would push that outward by 5e-3."""
    parameters = {**planet_in_disk(tmp_path), "time.end": 4 * np.pi}
    individual, common = (
        run(tmp_path / stepping, {**parameters, "time.stepping": stepping}).snapshot(-1, STARS)
        for stepping in ("individual", "global")
    )
    assert semi_major_axis(individual) == pytest.approx(semi_major_axis(common), abs=5e-4)
    assert length(individual["Coordinates"] - common["Coordinates"]).max() < 3e-3


@pytest.mark.parametrize(("scheme", "turns"), [("classic", 2), ("modern", 10)])
def test_a_rotating_cloud_keeps_its_angular_momentum(tmp_path, scheme, turns):
    """It contracts and bounces in the first two turns."""
    positions = 2 * lattice(14) - 1
    positions = positions[length(positions) < 1]
    positions += 0.015 * np.random.default_rng(3).normal(size=positions.shape)
    velocities = np.cross([0, 0, 0.6], positions)
    path = write_ic(tmp_path / "ic.hdf5", positions, Velocities=velocities, InternalEnergy=0.25)
    parameters = {"initial_conditions.file": path, "time.end": turns * 2 * np.pi / 0.6}
    parameters |= {"hydro.scheme": scheme, "output.statistics_interval": 0.015 * turns}
    result = run(tmp_path, {**parameters, **gravity(softening=0.05)})
    rows = result.table("statistics")
    spin = np.column_stack([rows[f"angular_momentum_{axis}"] for axis in "xyz"])
    assert (result.table("timings")["active"] < 0.5 * len(positions)).any()
    assert length(spin - spin[0]).max() < 2e-4 * spin[0, 2]
    assert energy_drift(result) < 2e-3
