"""The problems with a magnetic field, at the default settings, against published values.

Accuracy is measured on the snapshots. The references and the reports have tests of their own.
"""

import numpy as np
import pytest

from harness import REPOSITORY, asphodel, run, run_problem
from measures import length, reported

SLOW = pytest.mark.slow
HOUR = 3600

# Ryu & Jones (1995), tube 2a: the speeds of the seven waves, and the densities between them.
WAVE_SPEEDS = np.array([-0.9578, 0.1437, 0.2597, 0.5754, 0.9021, 1.0275, 2.2638])
PLATEAUS = [1.4903, 1.4903, 1.6343, 1.4735, 1.3090, 1.3090]
CONTACT_PRESSURE = 1.9317
# Brio & Wu (1988), from a fine grid: the column, the distance from the interface, and the value.
BRIO_WU = [
    ("density", -0.055, 0.676),
    ("density", 0.03, 0.698),
    ("density", 0.1, 0.235),
    ("density", 0.2, 0.117),
    ("pressure", 0.1, 0.515),
    ("velocity", 0.1, 0.598),
    ("velocity_y", 0.1, -1.583),
    ("field_y", 0.1, -0.534),
]
# Orszag & Tang's vortex at t = 0.5, magnetic and kinetic, extrapolated from grids of up to 256^2.
VORTEX_ENERGIES = (0.062, 0.046)


def run_in(dimension, directory, name, resolution, settings=None):
    settings = {"kernel.dim": dimension, **(settings or {})}
    return run_problem(directory, name, resolution, settings, timeout=HOUR)


def assert_little_divergence(result):
    assert result.table("statistics")["divergence_error"].max() < 0.01


def columns(gas):
    """By the names that exact_solution.csv has."""
    return {
        "x": gas["Coordinates"][:, 0],
        "density": gas["Density"],
        "pressure": gas["Pressure"],
        "velocity": gas["Velocities"][:, 0],
        "velocity_y": gas["Velocities"][:, 1],
        "field_y": gas["MagneticField"][:, 1],
    }


def mean_near(table, column, offset, reach):
    return table[column][np.abs(table["x"] - 1 - offset) < reach].mean()


def assert_ryu_jones(table, tolerance):
    """In the middle half of each plateau."""
    edges = 0.2 * WAVE_SPEEDS
    places = list(zip((edges[1:] + edges[:-1]) / 2, np.diff(edges) / 4, strict=True))
    densities = [mean_near(table, "density", *place) for place in places]
    pressures = [mean_near(table, "pressure", *place) for place in places[2:4]]
    expected = [*PLATEAUS, CONTACT_PRESSURE, CONTACT_PRESSURE]
    assert densities + pressures == pytest.approx(expected, rel=tolerance)


def assert_brio_wu(table, tolerance):
    measured = [mean_near(table, column, offset, 0.01) for column, offset, _ in BRIO_WU]
    assert measured == pytest.approx([value for *_, value in BRIO_WU], rel=tolerance)


def magnetic_energy(gas):
    return (gas["Masses"] / gas["Density"]).astype(float) @ length(gas["MagneticField"]) ** 2 / 2


def vortex_energies(gas):
    """Per volume."""
    volume = gas["Masses"].sum(dtype=float) / (25 / (36 * np.pi))
    kinetic = gas["Masses"].astype(float) @ length(gas["Velocities"]) ** 2 / 2
    return magnetic_energy(gas) / volume, kinetic / volume


def wave_error(gas, dimension, speed=1):
    """The mean distance of the field from that of the exact wave."""
    along = np.array([1.0, 2, 2]) * (np.arange(3) < dimension)
    along /= np.linalg.norm(along)
    across = np.cross([0, 0, 1], along) / np.hypot(*along[:2])
    phase = 2 * np.pi * (gas["Coordinates"] @ along + speed * gas["Time"])[:, None]
    exact = along + 0.1 * (np.sin(phase) * across + np.cos(phase) * np.cross(along, across))
    return length(gas["MagneticField"] - exact).mean()


@pytest.mark.parametrize(
    ("dimension", "resolutions"),
    [
        (1, (16, 32, 64)),
        (2, (16, 32)),
        pytest.param(2, (16, 32, 64), marks=SLOW),
        pytest.param(3, (8, 16, 32), marks=SLOW),
    ],
)
def test_the_alfven_wave_converges_at_second_order(dimension, resolutions, tmp_path):
    runs = [run_in(dimension, tmp_path / str(n), "alfven_wave", n) for n in resolutions]
    ends = [result.snapshot() for result in runs]
    spacings = [len(gas["Masses"]) ** (-1 / dimension) for gas in ends]
    # In 1D, the summed density is 0.18% high at any resolution, which slows the wave.
    speeds = [gas["Density"].mean() ** -0.5 if dimension == 1 else 1 for gas in ends]
    errors = [wave_error(gas, dimension, speed) for gas, speed in zip(ends, speeds, strict=True)]
    assert np.polyfit(np.log(spacings), np.log(errors), 1)[0] >= 1.8, errors
    assert_little_divergence(runs[-1])


@pytest.mark.parametrize(
    ("dimension", "resolution"),
    [(1, 300), pytest.param(2, 400, marks=SLOW), pytest.param(3, 256, marks=SLOW)],
)
def test_ryu_jones_is_within_two_percent(dimension, resolution, tmp_path):
    result = run_in(dimension, tmp_path, "ryu_jones", resolution)
    assert_ryu_jones(result.table("exact_solution"), 2e-3)
    assert_ryu_jones(columns(result.snapshot()), 0.02)
    assert_little_divergence(result)


@pytest.mark.parametrize(
    ("dimension", "resolution"),
    [(2, 300), *(pytest.param(*size, marks=SLOW) for size in [(1, 3200), (2, 400), (3, 256)])],
)
def test_brio_wu_is_within_three_percent(dimension, resolution, tmp_path):
    result = run_in(dimension, tmp_path, "brio_wu", resolution)
    assert_brio_wu(result.table("exact_solution"), 3e-3)
    assert_brio_wu(columns(result.snapshot()), 0.03)
    assert_little_divergence(result)


@SLOW
def test_the_vortex_has_its_energies_within_ten_percent(tmp_path):
    result = run_in(2, tmp_path, "orszag_tang", 256)
    report = reported(result)
    on_grid = report["magnetic energy on the grid"], report["kinetic energy on the grid"]
    assert on_grid == pytest.approx(VORTEX_ENERGIES, rel=0.03)
    assert vortex_energies(result.snapshot()) == pytest.approx(VORTEX_ENERGIES, rel=0.1)
    assert_little_divergence(result)


def test_a_coarse_vortex_is_like_a_coarse_grid(tmp_path):
    """Another second-order code has a magnetic energy of 0.0551 on 64^2 cells."""
    result = run_in(2, tmp_path, "orszag_tang", 64)
    report, energies = reported(result), vortex_energies(result.snapshot())
    assert vortex_energies(result.snapshot(0))[0] == pytest.approx(1 / (8 * np.pi), rel=0.01)
    assert report["magnetic energy on the grid"] == pytest.approx(0.0551, rel=0.03)
    assert energies == pytest.approx((0.0551, VORTEX_ENERGIES[1]), rel=0.15)
    assert (report["magnetic energy"], report["kinetic energy"]) == pytest.approx(energies, 1e-3)


@pytest.mark.parametrize(
    ("dimension", "resolution"),
    [(2, 24), pytest.param(2, 64, marks=SLOW), pytest.param(3, 32, marks=SLOW)],
)
def test_the_loop_keeps_its_energy_over_five_crossings(dimension, resolution, tmp_path):
    result = run_in(dimension, tmp_path, "field_loop", resolution, {"output.fields": "all"})
    first, last = result.snapshot(0), result.snapshot()
    assert last["Time"] == 5
    kept = magnetic_energy(last) / magnetic_energy(first)
    assert 0.9 <= kept <= 1.001
    assert reported(result)["share of magnetic energy kept"] == pytest.approx(kept, rel=1e-3)
    # Most of the gas has next to no field, so the mean is weighted by the strength.
    weights = length(last["MagneticField"])
    assert np.average(np.abs(last["MagneticDivergence"]), weights=weights) < 0.01


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_the_reported_error_of_the_wave_is_that_of_the_snapshot(dimension, tmp_path):
    result = run_in(dimension, tmp_path, "alfven_wave", 32 // dimension**2 + 5, {"time.end": 0.15})
    error = wave_error(result.snapshot(), dimension)
    assert reported(result)["L1 field"] == pytest.approx(error, rel=1e-3)
    # A wave that stood still would be off by 0.09.
    assert error < 0.03


def test_the_loop_is_scored_where_it_has_moved(tmp_path):
    result = run_in(2, tmp_path, "field_loop", 24, {"time.end": 0.4})
    mean_field = length(result.snapshot()["MagneticField"]).mean()
    assert reported(result)["L1 field"] < 0.3 * mean_field


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("name", "dimension", "convention", "permeability"),
    [
        ("ryu_jones", 1, {"mhd.permeability": 100}, 100),
        ("orszag_tang", 2, {"mhd.unit": "gauss", "units.length": "cm"}, 4 * np.pi),
    ],
)
def test_the_flow_is_the_same_with_any_permeability(
    name, dimension, convention, permeability, tmp_path
):
    plain, other = (
        run_in(dimension, tmp_path / str(k), name, 24, {"time.end": 0.05, **settings})
        for k, settings in enumerate([{}, convention])
    )
    scale = np.sqrt(permeability)
    fields = [result.snapshot()["MagneticField"] for result in (plain, other)]
    np.testing.assert_allclose(fields[1] / scale, fields[0], atol=1e-4)
    expected = reported(plain) | {"L1 field": scale * reported(plain)["L1 field"]}
    assert reported(other) == pytest.approx(expected, rel=2e-3)
    exact = [result.table("exact_solution")["field_y"] for result in (plain, other)]
    np.testing.assert_allclose(exact[1] / scale, exact[0], atol=1e-8)


@pytest.mark.parametrize("ratio", [None, 20])
def test_the_core_starts_in_a_medium_that_holds_still(ratio, tmp_path):
    au, year, sun = 1.495978707e13, 3.15576e7, 1.98841e33
    settings = {"time.end": 2000} | ({"initial_conditions.mass_to_flux": ratio} if ratio else {})
    result = run_in(3, tmp_path, "magnetized_core", 12, settings)
    first, last = result.snapshot(0), result.snapshot()
    offset = (first["Coordinates"] - first["Coordinates"].mean(axis=0, dtype=float)) * au
    radius = length(offset) / 4e16
    core, density = radius < 1, first["Density"].astype(float) * sun / au**3
    assert np.ptp(first["Masses"]) == 0
    assert first["Masses"][core].sum() == pytest.approx(1, rel=1e-4)
    assert density[radius < 0.5] == pytest.approx(7.42e-18, rel=0.03, abs=0)
    assert density[radius > 2] == pytest.approx(7.42e-18 / 30, rel=0.03, abs=0)
    turning = np.cross([0, 0, 1.77e-13], offset) * core[:, None]
    np.testing.assert_allclose(first["Velocities"] * au / year, turning, atol=1)
    # Price, Tricco & Bate (2012) have 163 microgauss for a ratio of 5.
    assert first["MagneticField"][:, 2] == pytest.approx(163e-6 * 5 / (ratio or 5), rel=5e-3)
    sound_speed = np.sqrt(first["Pressure"] / first["Density"]) * au / year
    assert sound_speed[radius < 0.5] == pytest.approx(2.2e4, rel=0.02)
    assert (length(last["Velocities"]) * au / year < 0.02 * sound_speed)[radius > 2].all()


@SLOW
def test_the_core_forms_a_sink_and_drives_an_outflow_to_both_sides(tmp_path):
    result = run_in(3, tmp_path, "magnetized_core", 46, {"output.snapshot_interval": 1000})
    gas, sinks = result.snapshot(), result.snapshot(particle_type=5)
    assert len(sinks["Masses"]) == 1
    offset = gas["Coordinates"] - sinks["Coordinates"][0]
    for side in (1, -1):
        in_cone = side * offset[:, 2] > np.maximum(length(offset[:, :2]), 300)
        leaves = side * gas["Velocities"][:, 2] * 4.7405 > 1
        assert gas["Masses"][in_cone & leaves].sum() > 0.005


def test_a_mass_to_flux_ratio_is_for_the_core_alone():
    file = REPOSITORY / "parameterfiles" / "orszag_tang.yml"
    ratio = ["--set", "initial_conditions.mass_to_flux=5"]
    assert "magnetized_core" in asphodel("run", file, "--dry-run", *ratio, status=2).stderr


def test_the_reported_outflow_is_that_of_the_snapshot(tmp_path):
    """So few particles drive none, and so the gas around a large sink is heated until it leaves."""
    core = {
        "initial_conditions": {"problem": "magnetized_core", "resolution": 8},
        "sinks": {"creation_density": "1e-16 g/cm^3", "accretion_radius": 500},
    }
    run(tmp_path, core | {"time.end": 26000})
    heated = core | {"time.end": 26300, "eos.sound_speed": 3}
    result = run(tmp_path, heated, "--restart", "--force")
    gas, sinks, report = result.snapshot(), result.snapshot(particle_type=5), reported(result)
    sink = sinks["Masses"].argmax()
    offset, velocity = (gas[name] - sinks[name][sink] for name in ("Coordinates", "Velocities"))
    speed, height = (velocity * offset).sum(axis=1) / length(offset), np.abs(offset[:, 2])
    leaves = (4.7405 * speed > 0.5) & (height > length(offset[:, :2]))
    assert leaves.any()
    expected = {
        "mass of the sink": sinks["Masses"][sink],
        "outflow mass": gas["Masses"][leaves].sum(),
        "outflow speed": speed[leaves].mean(),
        "outflow extent": height[leaves].max(),
    }
    assert {name: report[name] for name in expected} == pytest.approx(expected, rel=2e-3)
