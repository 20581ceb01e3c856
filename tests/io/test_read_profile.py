"""What the columns and the header of a sphere's profile mean."""

import numpy as np
import pytest

from harness import asphodel, load_snapshot, write_parameters

SUN_MASS, SUN_RADIUS = 1.988409870698051e33, 6.957e10
SOLAR = {"units": {"length": "Rsun", "mass": "Msun", "velocity": "km/s"}}
BALL = 4 * np.pi / 3


def sphere(directory, text, settings=None, **options):
    """The gas of a sphere that is not relaxed, or None if it is refused, and the warnings."""
    (directory / "profile.txt").write_text(text)
    source = {"problem": "sphere", "profile": "profile.txt", "resolution": 8}
    settings = {"initial_conditions": {**source, "relaxation_tolerance": 1}, **(settings or {})}
    parameters = write_parameters(directory / "ic.yml", settings)
    result = asphodel("ic", parameters, directory / "ic.hdf5", "--overwrite", **options)
    return None if options.get("status") else load_snapshot(directory / "ic.hdf5"), result.stderr


def rows(*columns):
    table = np.column_stack(np.broadcast_arrays(*columns))
    return "".join(" ".join(f"{value:26.16E}" for value in row) + "\n" for row in table)


def zones(count=60):
    """From the surface inward: each zone's outer radius, the mass within it and its mean density,
    for the density 1 - r."""
    edges = np.linspace(1, 0, count + 1)
    mass = 4 * np.pi * (edges**3 / 3 - edges**4 / 4)
    return edges[:-1], mass[:-1], np.diff(mass) / np.diff(BALL * edges**3)


def mesa(header="", values=""):
    """A star of 10 solar radii and 2 solar masses, in which P / rho is 1e14."""
    radius, mass, density = zones()
    density = density * 2 * SUN_MASS / mass[0] / (10 * SUN_RADIUS) ** 3
    logs = np.log10([10 * radius, density, 1e14 * density])
    return (
        f"1 2 3\n model_number num_zones star_mass {header}\n 7 60 2.0E+000 {values}\n\n"
        "1 2 3 4 5 6 7 8\n zone mass logR logRho logP logT u x_mass_fraction_H\n"
    ) + rows(np.arange(1, 61), 2 * mass / mass[0], *logs, 6, -3, 0.7)


@pytest.mark.quick
@pytest.mark.parametrize(
    ("settings", "length", "mass", "speed"), [({}, 1, 1, 1), (SOLAR, SUN_RADIUS, SUN_MASS, 1e5)]
)
def test_a_star_of_mesa_has_its_mass_size_and_pressure(tmp_path, settings, length, mass, speed):
    gas, warnings = sphere(tmp_path, mesa(), settings, ranks=2)
    assert gas["Masses"].sum() * mass == pytest.approx(2 * SUN_MASS, rel=1e-6)
    # Half of the mass lies within 0.6143 of the radius.
    half = np.median(np.linalg.norm(gas["Coordinates"], axis=1)) * length
    assert half == pytest.approx(6.143 * SUN_RADIUS, rel=0.04)
    assert np.median(gas["InternalEnergy"]) * speed**2 == pytest.approx(1.5e14, rel=0.05)
    assert "unknown columns: 'zone', 'u', 'x_mass_fraction_H'" in warnings
    assert "needless: 'logT'" in warnings
    assert "mass column" not in warnings


def test_mesas_own_sun_counts(tmp_path):
    gas, _ = sphere(tmp_path, mesa("date msun rsun", '"20250429" 1.9892E+033 6.9598E+010'))
    assert gas["Masses"].sum() == pytest.approx(2 * 1.9892e33, rel=1e-6)


def test_the_mass_column_shapes_the_inside_too(tmp_path):
    radius = np.linspace(0, 1, 41)
    gas, warnings = sphere(tmp_path, "r rho m\n" + rows(radius, 1, BALL * radius**2))
    assert gas["Masses"].sum() == pytest.approx(BALL)
    half = np.median(np.linalg.norm(gas["Coordinates"], axis=1))
    assert half == pytest.approx(0.5 ** (1 / 2), rel=0.04)
    assert "the mass column differs from the density" in warnings


def test_a_mass_column_that_contradicts_the_density_is_named(tmp_path):
    gas, warnings = sphere(tmp_path, "r rho mass\n0 1 0\n1 1 1\n")
    assert gas["Masses"].sum() == pytest.approx(BALL)
    assert "contradicts the density: within the radius 1 it has 1, and the density gives 4.189" in (
        warnings
    )


@pytest.mark.parametrize("style", ["#[{}]  ", "[{:^11}]  "])
def test_phantoms_profile_is_in_cgs(tmp_path, style):
    names = ["Mass", "Pressure", "Temperature", "Radius", "Density", "E_int"]
    head = style[0].strip("[") + "".join(style.strip("#").format(name) for name in names)
    radius = np.array([1e11, 5e10, 0])
    gas, _ = sphere(tmp_path, f"{head}\n" + rows(BALL * radius**3, 1e14, 1, radius, 1, 1), SOLAR)
    assert gas["Masses"].sum() == pytest.approx(BALL * 1e33 / SUN_MASS)
    assert gas["InternalEnergy"] == pytest.approx(1.5e4)


def test_a_real_giant_of_phantom_has_the_mass_of_its_column(tmp_path, shared):
    gas, warnings = sphere(tmp_path, (shared / "data/P12_Phantom_Profile.data").read_text())
    assert gas["Masses"].sum() == pytest.approx(1.7397411e33, rel=1e-6)
    assert "mass column" not in warnings


@pytest.mark.parametrize(
    "text",
    [
        "r [km], rho [kg/m^3], press [GPa]\n0,2000,6\n3,2000,6",
        "radius_km  density (g/cc)  P/bar\n0 2 6e4\n3 2 6e4",
        "r;rho;pressure\nkm;g/cm³;Pa\n0;2;6 000 000 000\n3;2;6 000 000 000",
        "# units: SI\nr rho p\n0 2e3 6e9\n3e3 2e3 6e9",
        f"log10(r/km),log rho [cgs],logP [cgs]\n-9,{np.log10(2)},{np.log10(6e10)}\n"
        f"{np.log10(3)},{np.log10(2)},{np.log10(6e10)}",
        'r [km],rho [kg/m3],p [Pa]\n0,"2,000.0","6,000,000,000"\n3,"2,000.0","6,000,000,000"',
        "# grid  cell mass  cell outer radius  cell density  cell pressure\n"
        "# unit  g  km  g/cm**3  dyn/cm**2\n1 1 1 2 6e10\n2 1 3 2 6e10",
    ],
)
def test_stated_units_are_converted_to_the_runs(tmp_path, text):
    gas, _ = sphere(tmp_path, text, {"units": {"length": "m", "mass": "kg", "time": "s"}})
    assert gas["Masses"].sum() == pytest.approx(2000 * BALL * 3000**3)
    assert gas["InternalEnergy"] == pytest.approx(4.5e6)


@pytest.mark.parametrize(
    ("names", "energy", "unread"),
    [
        ("press t", 4.5, "'t'"),
        ("P u", 7, "'P'"),
        ("P E_int", 4.5, "'E_int'"),
        ("T e_int", 7, "'T'"),
    ],
)
def test_one_column_sets_the_heat_and_the_other_is_named(tmp_path, names, energy, unread):
    gas, warnings = sphere(tmp_path, f"r rho {names}\n0 2 6 7\n3 2 6 7\n")
    assert gas["InternalEnergy"] == pytest.approx(energy)
    assert unread in warnings


def test_a_stated_gamma_must_be_the_runs(tmp_path):
    text = "# gamma = 1.4\nr rho P\n0 2 6\n3 2 6\n"
    assert "states gamma = 1.4, and eos.gamma is 1.667" in sphere(tmp_path, text, status=2)[1]
    gas, warnings = sphere(tmp_path, text, {"eos.gamma": 1.4})
    assert gas["InternalEnergy"] == pytest.approx(7.5)
    assert "gamma" not in warnings
    assert "but eos.gamma = 2 is used" in sphere(tmp_path, text, {"eos.gamma": 2})[1]


@pytest.mark.parametrize("text", ["\ufeff0,5 100\n3 100\n", "My planet\n\n0.5, 100\n3, 100\n"])
def test_two_columns_need_no_names(tmp_path, text):
    assert sphere(tmp_path, text)[0]["Masses"].sum() == pytest.approx(2700 * BALL)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (mesa().rsplit("\n", 2)[0], ":65: the table ends after 59 rows, and its num_zones is 60"),
        (mesa().replace("logRho", "eta"), ":6: there is no column density"),
        ("radius mass\n0 0\n1 1\n", ":1: there is no column density"),
        ("0,N/A\n1,1\n2,1\n", ":1: the density is 'N/A'"),
        ("r,rho,T\nN/A,N/A,N/A\n1,1,1\n2,1,1\n", ":2: expected numbers or units"),
        ('r,rho\n500,9\n"1,000",5\n"2,000",1\n', ":3: in '1,000' the comma may mark"),
        ("r,rho\n0,9,000.5\n1,500.5\n2,1\n", ":2: there are 3 values for 2 named columns"),
        ("r [furlong],rho\n0,1\n1,1\n", ":1: column 'r [furlong]' has the unknown unit"),
        ("r,rho,m\n0,1,0\n1,1,\n", ":3: the mass is ''"),
    ],
    ids=lambda value: value[:20],
)
def test_a_flaw_is_named(tmp_path, text, cause):
    assert f"profile.txt{cause}" in sphere(tmp_path, text, status=2)[1]


def test_ranks_change_no_bit_of_a_sphere_that_follows_a_mass_column(tmp_path):
    one, three = (sphere(tmp_path, mesa(), SOLAR, ranks=ranks)[0] for ranks in (1, 3))
    assert all(np.array_equal(one[name], three[name]) for name in one)
