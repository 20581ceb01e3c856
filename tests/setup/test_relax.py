"""Glasses and relaxed spheres, measured by a density sum of the tests' own and in real runs."""

import numpy as np
import pytest
from scipy.spatial import cKDTree

from harness import asphodel, assert_same_snapshot, load_snapshot, run, write_parameters
from layouts import PORTABLE, THREE_RANKS

RADII = np.linspace(0, 1, 201)
PROFILES = {
    "polytrope": np.maximum(np.sinc(RADII), 0),
    "plummer": (1 + (5 * RADII) ** 2) ** -2.5,
    "cored": 1 / (1 + 13 * RADII**2),
    "cusp": 1 / np.maximum(RADII, 1e-3),
    "uniform": np.ones_like(RADII),
}
ROWS = [(0, 3), (0.5, 2.5), (1, 1.5), (2, 0)]
UNRELAXED = {"initial_conditions.resolution": 6, "initial_conditions.relaxation_tolerance": 1}


def make(directory, settings, name="ic.hdf5", **options):
    parameters = write_parameters(directory / "ic.yml", settings)
    return asphodel("ic", parameters, directory / name, **options)


def sphere(directory, text, settings=None, **options):
    directory.mkdir(exist_ok=True)
    (directory / "profile.txt").write_bytes(text.encode())
    source = {"problem": "sphere", "profile": "profile.txt"}
    return make(directory, {"initial_conditions": source, **(settings or {})}, **options)


def table(*columns, names="radius density"):
    return "\n".join([names, *(" ".join(map(str, row)) for row in zip(*columns, strict=True))])


def sph_density(gas, box=None):
    """With the cubic spline and 48 weighted neighbors, by bisection."""
    distance, _ = cKDTree(gas["Coordinates"], boxsize=box).query(gas["Coordinates"], 150)
    low, high = distance[:, 1], distance[:, -1]
    for _ in range(20):
        support = (low + high) / 2
        q = distance / support[:, None]
        weight = (2 * np.maximum(1 - q, 0) ** 3 - 8 * np.maximum(0.5 - q, 0) ** 3).sum(axis=1)
        few = 32 / 3 * weight < 48
        low, high = np.where(few, support, low), np.where(few, high, support)
    return gas["Masses"] * 48 / (4 * np.pi / 3 * support**3)


def profile_error(gas, radii, densities):
    radius = np.linalg.norm(gas["Coordinates"], axis=1)
    error = sph_density(gas) / np.interp(radius, radii, densities) - 1
    return np.sqrt(np.mean(error[radius < np.quantile(radius, 0.9)] ** 2))


def rms_speed(gas):
    return np.sqrt(np.mean(np.sum(gas["Velocities"] ** 2, axis=1)))


def test_a_star_in_cgs_follows_its_profile_and_stays_in_equilibrium(tmp_path):
    size, center, gravity = 7e10, 4.6, 6.674e-8
    radii, densities = size * RADII, center * PROFILES["polytrope"]
    eos = {"eos.gamma": 2}
    result = sphere(tmp_path, table(radii, densities), {"initial_conditions.resolution": 13, **eos})
    assert not result.stderr
    gas = load_snapshot(tmp_path / "ic.hdf5")
    mass = 4 / np.pi * center * size**3
    assert gas["Masses"].sum() == pytest.approx(mass, rel=1e-5)
    assert profile_error(gas, radii, densities) < 0.02
    # The polytrope of index 1 has P = 2 G R^2 rho^2 / pi.
    density = np.interp(np.linalg.norm(gas["Coordinates"], axis=1), radii, densities)
    assert gas["InternalEnergy"] == pytest.approx(2 * gravity * size**2 * density / np.pi, rel=2e-3)

    speed = np.sqrt(gravity * mass / size)
    settings = {"time.end": size / speed, "gravity": {"self": True, "softening": size / 30}}
    end = run(tmp_path, {"initial_conditions.file": "ic.hdf5", **eos, **settings}).snapshot()
    assert rms_speed(end) < 0.04 * speed
    before, after = (np.median(np.linalg.norm(g["Coordinates"], axis=1)) for g in (gas, end))
    assert after == pytest.approx(before, rel=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("name", PROFILES)
def test_profiles_are_followed_at_the_default_resolution(name, tmp_path):
    result = sphere(tmp_path, table(RADII, PROFILES[name]), timeout=900)
    assert not result.stderr
    assert profile_error(load_snapshot(tmp_path / "ic.hdf5"), RADII, PROFILES[name]) < 0.02


@pytest.mark.quick
def test_a_glass_is_even_has_no_lattice_and_stays_quiet(tmp_path):
    make(tmp_path, {"initial_conditions": {"problem": "glass", "resolution": 10}})
    gas = load_snapshot(tmp_path / "ic.hdf5")
    assert list(gas["ParticleIDs"]) == list(range(1, 1001))
    assert np.std(sph_density(gas, box=1)) < 0.005
    assert np.abs(np.exp(2j * np.pi * 10 * gas["Coordinates"]).mean(axis=0)).max() < 0.2
    end = run(tmp_path, {"initial_conditions.file": "ic.hdf5", "time.end": 0.5}).snapshot()
    assert rms_speed(end) < 0.005


@pytest.mark.sanitize
@pytest.mark.parametrize("problem", ["glass", "sphere"])
def test_ranks_threads_and_instructions_do_not_change_the_result(problem, tmp_path):
    (tmp_path / "profile.txt").write_text(table(*zip(*ROWS, strict=True)))
    source = {"problem": problem, "resolution": 7, "relaxation_tolerance": 0.03}
    settings = {"initial_conditions": source}
    if problem == "sphere":
        source["profile"] = "profile.txt"
    make(tmp_path, settings | PORTABLE.settings, "one.hdf5", **PORTABLE.launch)
    make(tmp_path, settings | THREE_RANKS.settings, "three.hdf5", **THREE_RANKS.launch)
    assert_same_snapshot(tmp_path / "one.hdf5", tmp_path / "three.hdf5")


def test_tables_as_people_save_them_give_the_same_sphere(tmp_path):
    forms = [
        table(*zip(*ROWS, strict=True)),
        "\n".join(f"{r:e}  {rho:e}" for r, rho in [*ROWS, (3, 0), (4, 0)]),
        "\ufeffModel 7, 2024\r\n\r\n;;\r\nZone;Rho (g/cc);R [cm]\r\n"
        + "".join(f"{k};{rho};{r}\r\n".replace(".", ",") for k, (r, rho) in enumerate(ROWS[::-1])),
        "# r, density\n" + "\n".join(f"{r}\t{rho} # a note" for r, rho in ROWS),
    ]
    for number, text in enumerate(forms):
        sphere(tmp_path / str(number), text, UNRELAXED)
        assert_same_snapshot(tmp_path / "0/ic.hdf5", tmp_path / str(number) / "ic.hdf5")


@pytest.mark.parametrize(
    ("name", "value", "energy"), [("u", 7, 7), ("P", 6, 4.5), ("T", 100, 1.2382e10)]
)
def test_a_column_sets_the_heat(name, value, energy, tmp_path):
    sphere(tmp_path, table([0, 3], [2, 2], [value] * 2, names=f"r rho {name}"), UNRELAXED)
    assert load_snapshot(tmp_path / "ic.hdf5")["InternalEnergy"] == pytest.approx(energy, rel=1e-4)


def test_a_jump_that_particles_cannot_follow_gets_a_warning(tmp_path):
    result = sphere(tmp_path, table([0, 1, 1, 2], [9, 9, 1, 1]), UNRELAXED)
    assert "off the profile" in result.stderr
    mass = load_snapshot(tmp_path / "ic.hdf5")["Masses"].sum()
    assert mass == pytest.approx(16 * 4 * np.pi / 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("r rho\n0 1\n1 nan\n", "profile.txt:3: the density is 'nan'"),
        ("r,rho\n0,\n1,1\n2,1\n", "profile.txt:2: the density is ''"),
        ("r rho\n0 1\n2 1\n1 1\n", "profile.txt:4: the radius 1 follows 2"),
        ("0 1 2\n1 1 2\n", "profile.txt:1: there are 3 values for 2 columns; name the columns"),
        ("r rho\n0 0\n1 1\n2 1\n", "cannot be hollow"),
        ("r rho\n1 1\n", "at least two radii"),
    ],
)
def test_a_bad_profile_is_refused(text, message, tmp_path):
    result = sphere(tmp_path, text, status=2, ranks=2 if "nan" in text else 1)
    assert result.stderr.count(message) == 1
    assert not (tmp_path / "ic.hdf5").exists()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"problem": "sphere"}, "needs initial_conditions.profile"),
        ({"problem": "glass", "profile": "profile.txt"}, "is for the problem sphere"),
    ],
)
def test_a_profile_goes_with_a_sphere(source, message, tmp_path):
    assert message in make(tmp_path, {"initial_conditions": source}, status=2).stderr
