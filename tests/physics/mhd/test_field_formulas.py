"""The key mhd.field."""

import numpy as np
import pytest

from harness import asphodel, assert_same_snapshot, load_snapshot, run, write_ic, write_parameters
from magnetic_files import CODE_UNIT, ON, RUN_UNITS, complaint, in_gauss, started, write_field
from particle_files import set_up


@pytest.fixture
def cloud(tmp_path):
    positions = np.random.default_rng(1).uniform(-1, 1, (50, 3))
    return write_ic(tmp_path / "ic.hdf5", positions, others={1: {"Coordinates": positions / 2}})


@pytest.mark.sanitize
def test_formulas_agree_with_numpy_on_any_ranks(cloud):
    formulas = [
        "\N{MINUS SIGN}sin(2πy) + Cos(4 pi x)^2 / tan(1 + z/2)",
        "2xy tanh(x / 0.1) + exp(-z²) sqrt(abs(y)) - log(2 + x) + 1e3 tanh(1e-4 z)",
        "+step(x - 0.5) * sign(y) + x**3 + (z - 2)^-17 + 2^x",
    ]
    one = started(cloud, {"mhd.field": formulas}).rename(cloud.with_name("one.hdf5"))
    found = load_snapshot(one)
    x, y, z = found["Coordinates"].T
    first = -np.sin(2 * np.pi * y) + np.cos(4 * np.pi * x) ** 2 / np.tan(1 + z / 2)
    second = 2 * x * y * np.tanh(x / 0.1) + np.exp(-(z**2)) * np.sqrt(abs(y)) - np.log(2 + x)
    third = (x >= 0.5) * np.sign(y) + x**3 + (z - 2) ** -17 + 2**x
    expected = np.column_stack([first, second + 1e3 * np.tanh(1e-4 * z), third])
    np.testing.assert_allclose(found["MagneticField"], expected, rtol=0, atol=1e-13)
    assert_same_snapshot(one, started(cloud, {"mhd.field": formulas}, ranks=4))


@pytest.mark.parametrize(
    ("convention", "bare"),
    [({}, 1), ({"mhd.unit": "tesla"}, 1e4), ({"mhd.permeability": 1}, CODE_UNIT)],
)
def test_a_unit_means_the_same_in_any_convention(cloud, convention, bare):
    path = started(cloud, RUN_UNITS | convention | {"mhd.field": ["1 + x µG", "-2e-1mT", 3]})
    x = load_snapshot(path)["Coordinates"][:, 0]
    np.testing.assert_allclose(in_gauss(path), np.c_[(1 + x) * 1e-6, 0 * x - 2, 0 * x + 3 * bare])


def test_it_replaces_the_field_of_a_file(tmp_path):
    result = set_up(write_field(tmp_path), {"mhd.field": [0, 0, "5 nG"]})
    assert "mhd.field replaces the magnetic field of" in result.stdout
    np.testing.assert_allclose(in_gauss(tmp_path / "set_up.hdf5"), [[0, 0, 5e-9]] * 64)


def test_a_relaxed_problem_gets_its_field_where_the_particles_end_up(tmp_path):
    glass = {"problem": "glass", "resolution": 6}
    path = write_parameters(tmp_path / "p.yml", {"initial_conditions": glass, "kernel.dim": 2})
    asphodel("ic", path, tmp_path / "plain.hdf5")
    asphodel("ic", path, tmp_path / "field.hdf5", "--set", "mhd.field=[y, x, 1]")
    x, y, _ = load_snapshot(tmp_path / "plain.hdf5")["Coordinates"].T
    found = load_snapshot(tmp_path / "field.hdf5")["MagneticField"]
    np.testing.assert_array_equal(found, np.c_[y, x, 0 * x + 1])
    refused = asphodel("ic", path, tmp_path / "no.hdf5", "--set", "mhd.enabled=true", status=2)
    assert "glass has no magnetic field of its own; set mhd.field" in refused.stderr


def test_one_absurd_value_is_refused_with_its_particle(cloud):
    x = load_snapshot(cloud)["Coordinates"][:, 0]
    field = [0, 0, f"1 + 1e30 step(x - {x.max():.17g})"]
    settings = {"initial_conditions.file": cloud, "time.end": 1, "mhd.field": field}
    result = run(cloud.parent, settings, status=2, ranks=2)
    assert f"particle {x.argmax() + 1} has a magnetic field of 1e+30, in gauss" in result.stderr


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (ON, "gives none to its gas"),
        (ON | {"scalars.names": ["MagneticField"]}, "is no passive scalar"),
        ({"mhd.field": 1}, "takes the three components"),
        ({"mhd.field": [0, 0, "2 r"]}, "cannot be read from 'r'"),
        ({"mhd.field": [0, 0, "sin(x) t"]}, "cannot be read from 't'"),
        ({"mhd.field": [0, 0, "1 uG + 1 G"]}, "cannot be read from 'uG + 1'"),
        ({"mhd.field": [0, 0, "sin(x"]}, "ends too early"),
        ({"mhd.field": [0, 0, "(" * 32 + "1" + ")" * 32]}, "more than 31 brackets"),
        ({"mhd.field": [0, 0, "1+" * 500 + "1"]}, "at most 1000 characters"),
        ({"mhd.field": [0, "sqrt(x)", 0]}, "which is nan for particle"),
        ({"mhd.field": [0, 0, 1e200]}, "particle 1 has a magnetic field of 1e+200"),
        ({"mhd.field": [0, 0, "1 uG"]}, "state no units"),
        ({"mhd.field": [0, 0, 1], "mhd.unit": "T"}, "state no units"),
        ({"mhd.field": [0, 0, 1], "mhd.unit": "km"}, "must be a unit such as"),
    ],
)
def test_what_gives_no_field_is_refused(cloud, settings, words):
    assert words in complaint(cloud, settings)
