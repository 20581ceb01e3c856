"""A run from a dump of Phantom does what the dump means, or says what has to be set."""

import numpy as np
import pytest
import yaml

from harness import EVERYTHING, assert_same_bits, recorded_parameters, run
from particle_files import refusal, set_up
from phantom_dumps import BOX, POLYK, TITLE, UNITS, cube, disk, stars, write_dump

BINARY = stars((0.75, -0.25), (0.25, 0.75))
SELF_GRAVITY = TITLE.replace("hydro", "hydro+grav")


def start(path, settings=None, end=2.01, *arguments, name="run", **options):
    parameters = {"initial_conditions.file": path, "time.end": end, **EVERYTHING}
    return run(path.parent / name, parameters | (settings or {}), *arguments, **options)


def settings_of(path, settings=None):
    set_up(path, settings)
    return yaml.safe_load(recorded_parameters(path.with_name("set_up.hdf5")))


def squared_speeds(gas):
    return gas["Pressure"] / gas["Density"]


def distances(gas, x):
    return np.linalg.norm(gas["Coordinates"] - [x, 0, 0], axis=1)


LOCAL_LAWS = {
    "origin": ({"ieos": 3}, stars((2, 0)), lambda gas: 1 / distances(gas, 0), 1e-6),
    "sink": (
        {"ieos": 6, "isink": 2},
        stars((1e-4, -30), (2, 1)),
        lambda gas: 1 / distances(gas, 1),
        1e-4,
    ),
    "binary": (
        {"ieos": 14},
        BINARY,
        lambda gas: 0.75 / distances(gas, -0.25) + 0.25 / distances(gas, 0.75),
        1e-6,
    ),
    "wide binary": (
        {"ieos": 13},
        stars((1, 0), (3, 50)),
        lambda gas: 0.25 / distances(gas, 0) + 0.75 / distances(gas, 50),
        1e-6,
    ),
}


@pytest.mark.parametrize("name", LOCAL_LAWS)
def test_a_disk_has_the_sound_speed_of_its_dump(tmp_path, name):
    header, sinks, nearness, tolerance = LOCAL_LAWS[name]
    result = start(write_dump(tmp_path, disk(), sinks, qfacdisc=0.375, **header))
    gas = result.snapshot(0)
    np.testing.assert_allclose(squared_speeds(gas), POLYK * nearness(gas) ** 0.75, rtol=tolerance)
    assert list(result.snapshot(-1, 5)["AccretionRadius"]) == list(sinks["h"])
    assert "set hydro.disk_alpha" in result.stderr


def test_other_units_and_another_reference_radius_give_the_same_disk(tmp_path):
    settings = {"units": {"length": 1e12, "mass": 1e30, "time": 1e6}, "eos.reference_radius": 70}
    length, time = UNITS["udist"] / 1e12, UNITS["utime"] / 1e6
    result = start(write_dump(tmp_path, disk(), stars()), settings, 2.01 * time)
    gas = result.snapshot(0)
    radius = distances(gas, 0) / length
    expected = POLYK / np.sqrt(radius) * (length / time) ** 2
    np.testing.assert_allclose(squared_speeds(gas), expected, rtol=1e-6)
    np.testing.assert_allclose(gas["Potential"], -((length / time) ** 2) / radius, rtol=1e-6)


def test_a_disk_around_an_external_mass_needs_that_mass(tmp_path):
    path = write_dump(tmp_path, disk(), iexternalforce=1)
    assert "set gravity.external" in refusal(path)
    gas = start(path, {"gravity.external": {"type": "point_mass", "mass": 3}}).snapshot(0)
    np.testing.assert_allclose(squared_speeds(gas), POLYK / np.sqrt(distances(gas, 0)), rtol=1e-6)


@pytest.mark.parametrize(
    ("header", "arrays", "law"),
    [
        ({"ieos": 1}, {"u": 7.0}, lambda density: POLYK),
        ({"ieos": 2, "gamma": 1.4}, {"u": 7.0}, lambda density: 0.4 * 7),
        ({"ieos": 2, "gamma": 1.4}, {}, lambda density: POLYK * density**0.4),
    ],
    ids=["isothermal", "ideal", "polytropic"],
)
def test_a_periodic_box_has_the_pressure_of_its_dump(tmp_path, header, arrays, law):
    path = write_dump(tmp_path, cube(8, **arrays), **header, **BOX)
    units = {"length": UNITS["udist"] / 2, "mass": UNITS["umass"], "time": UNITS["utime"]}
    gas = start(path, {"units": units}).snapshot(0)
    assert np.ptp(gas["Density"]) < 1e-3 * gas["Density"][0]
    np.testing.assert_allclose(squared_speeds(gas) / 4, law(8 * gas["Density"]), rtol=1e-5)


def test_self_gravity_is_on_if_phantom_had_it(tmp_path):
    assert not settings_of(write_dump(tmp_path, disk(), ieos=1))["gravity"]["self"]
    gravity = settings_of(write_dump(tmp_path, disk(), ieos=1, title=SELF_GRAVITY))["gravity"]
    assert (gravity["self"], gravity["adaptive_softening"], gravity["constant"]) == (True, True, 1)


def typed(itype):
    return {"itype": np.int8([1] * 299 + [itype])}


OPEN_QUESTIONS = {
    "eos.break_densities": ({"ieos": 8}, {}, {"eos": {"break_densities": 1, "exponents": 1.4}}),
    "'ieos_10', which a run cannot follow": ({"ieos": 10}, {}, {"eos.type": "ideal"}),
    "'unknown'": ({"ieos": None}, {}, {"eos": {"type": "isothermal", "sound_speed": 1}}),
    "eos.sound_speed = 0": ({"ieos": 1, "RK2": 0.0}, {}, {"eos.sound_speed": 1}),
    "eos.q = -0.5": ({"qfacdisc": -0.5}, {}, {"eos.q": 0}),
    "differs by": (
        {"ieos": 6, "isink": 2, "qfacdisc": 1.0},
        {},
        {"eos": {"aspect_ratio": 0.1, "reference_radius": 5}},
    ),
    "an external force": ({"ieos": 1, "iexternalforce": 8}, {}, {"gravity.external": []}),
    "gravity.softening": ({"title": SELF_GRAVITY}, typed(5), {"gravity.softening": 0.1}),
}


@pytest.mark.parametrize("cause", OPEN_QUESTIONS)
def test_what_a_dump_leaves_open_has_to_be_set(tmp_path, cause):
    header, arrays, answer = OPEN_QUESTIONS[cause]
    path = write_dump(tmp_path, disk() | arrays, BINARY, **header)
    [message] = [
        line for line in set_up(path, status=2).stderr.splitlines() if "warning" not in line
    ]
    assert cause in message
    set_up(path, answer)


@pytest.mark.parametrize(
    ("arrays", "physics"),
    [
        (typed(7), "dust particles"),
        (typed(3), "boundary particles"),
        ({"eta_{AD}": np.ones(300)}, "non-ideal MHD"),
        ({"dustfrac01": np.ones(300)}, "dust in its gas"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_physics_that_no_run_has_is_refused(tmp_path, arrays, physics):
    path = write_dump(tmp_path, disk() | arrays, stars())
    assert f"has {physics}, which a run cannot have" in refusal(path)


def test_a_run_has_one_answer_and_restarts_without_its_dump(tmp_path):
    gas = disk()
    gas["h"][::9] *= -1
    path = write_dump(tmp_path, gas, BINARY, title=SELF_GRAVITY, cuts=(40,))
    settings = {"hydro.disk_alpha": 0.01, "output.snapshot_interval": 0.25}
    whole = start(path, settings, 2.5, name="whole", ranks=3)
    start(path, settings, 2.25)
    path.unlink()
    assert_same_bits(whole, start(path, settings, 2.5, "--restart"))
    forced = start(path, settings | {"hydro.disk_alpha": 0.02}, 2.51, "--restart", "--force")
    [change] = [line for line in forced.stderr.splitlines() if "changes from" in line]
    assert "hydro.disk_alpha" in change
    other = {"eos": {"type": "isothermal", "sound_speed": 0.05}, "gravity.self": False}
    changed = start(path, settings | other, 2.52, "--restart", "--force")
    np.testing.assert_allclose(squared_speeds(changed.snapshot()), 0.05**2, rtol=1e-6)


def test_a_real_disk_starts_as_phantom_set_it_up(tmp_path, shared):
    """Its setup has H / R = 0.05 at 10 au, q = 0.25, and a star of radius 1 and mass 1."""
    source = {"initial_conditions.file": shared / "data/phantom_disc_2000_t0"}
    result = run(tmp_path, {**source, "time.end": 20, **EVERYTHING})
    gas, star = result.snapshot(0), result.snapshot(-1, 5)
    expected = 0.05**2 / 10 * np.sqrt(10 / distances(gas, 0))
    np.testing.assert_allclose(squared_speeds(gas), expected, rtol=1e-6)
    np.testing.assert_allclose(gas["Potential"], -1 / distances(gas, 0), rtol=1e-6)
    taken = 2000 - len(result.snapshot()["Masses"])
    assert taken > 0
    assert star["AccretionRadius"] == [1]
    np.testing.assert_allclose(star["Masses"], 1 + taken * 0.05 / 2000, rtol=1e-9)
