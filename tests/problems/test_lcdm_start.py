"""The particles that lcdm starts with, against NumPy, SciPy and the package Colossus."""

import numpy as np
import pytest
from scipy.integrate import simpson
from scipy.stats import kstest

from harness import assert_same_snapshot
from linear_theory import Lattice, expansion_rate, growth, make_box, write_box

FIXED = {"initial_conditions.fixed_amplitudes": True}
FLAT = {"cosmology": {"omega_matter": 0.3, "omega_baryon": 0.04, "hubble": 0.7}}
# So early that the second order is negligible.
EARLY = 1e-5
LINEAR = {"time.start": EARLY}
CRITICAL_DENSITY = 27.7537  # in 1e10 Msun/h per (Mpc/h)^3


def todays_spectrum(directory, resolution, settings, matter=0.3):
    k, power = make_box(directory, resolution, LINEAR | settings).spectrum()
    return k, power / growth(EARLY, matter, 1 - matter)[0] ** 2


# matterPowerSpectrum of Colossus with the model eisenstein98, for 1, 2 and 3 waves in the box.
@pytest.mark.parametrize(
    ("side", "planck", "rich_in_baryons"),
    [
        (1000, [16779.2, 22775.3, 23407.5], [248744, 252855, 192866]),
        (100, [10312.6, 4146.56, 2112.49], [11221.5, 2026.08, 945.448]),
        (10, [187.84, 39.1864, 15.0028], [100.357, 18.6244, 6.7603]),
    ],
)
def test_the_default_spectrum_is_that_of_colossus(side, planck, rich_in_baryons, tmp_path):
    other = {
        "cosmology": {"omega_matter": 0.2, "omega_baryon": 0.1, "hubble": 0.5},
        "initial_conditions.spectral_index": 1,
    }
    for settings, matter, expected in [({}, 0.3111, planck), (other, 0.2, rich_in_baryons)]:
        k, power = todays_spectrum(tmp_path, 8, FIXED | settings | {"box.size": side}, matter)
        for waves, value in enumerate(expected, start=1):
            shell = power[np.isclose(k, 2 * np.pi * waves / side)]
            assert len(shell) >= 6
            assert shell == pytest.approx(value, rel=2e-4)


def test_sigma_8_is_the_integral_of_the_spectrum(tmp_path):
    settings = FLAT | FIXED | {"initial_conditions.sigma_8": 0.6}
    parts = [todays_spectrum(tmp_path, 24, settings | {"box.size": s}) for s in (3000, 300, 30)]
    known, power = np.hstack(parts)
    k = np.geomspace(known.min(), known.max(), 4001)
    order = np.argsort(known)
    power = np.exp(np.interp(np.log(k), np.log(known[order]), np.log(power[order])))
    window = 3 * (np.sin(8 * k) - 8 * k * np.cos(8 * k)) / (8 * k) ** 3
    variance = simpson(k**2 * power * window**2, x=k) / (2 * np.pi**2)
    assert np.sqrt(variance) == pytest.approx(0.6, rel=1e-3)


def test_the_modes_are_gaussian_around_the_spectrum(tmp_path):
    fixed, free = (make_box(tmp_path, 20, LINEAR | settings) for settings in (FIXED, {}))
    other = make_box(tmp_path, 20, LINEAR | {"initial_conditions.seed": 2})
    size = abs(fixed.modes(fixed.shifts))
    assert size[~fixed.is_held].max() < 1e-5 * size.max()
    # One of each opposite pair, for a plane that holds both, and for the rest.
    x, y, _ = fixed.waves
    for part in [fixed.is_held & (x == 0) & (y > 0), fixed.is_held & (x > 0)]:
        noise, others = (box.modes(box.shifts)[part] / size[part] for box in (free, other))
        assert kstest(np.sqrt(2) * np.r_[noise.real, noise.imag], "norm").pvalue > 0.01
        assert abs(np.mean(noise * others.conj())) < 3 / np.sqrt(len(noise))


def test_gas_and_finer_lattices_have_the_same_waves(tmp_path):
    coarse = make_box(tmp_path, 7, LINEAR | {"initial_conditions.gas": False})
    fine = make_box(tmp_path, 12, LINEAR)
    shared = tuple(coarse.waves[:, coarse.is_held].astype(int))
    expected = coarse.modes(coarse.shifts)[shared]
    for lattice in (fine, Lattice(tmp_path / "ic.hdf5", 0)):
        assert abs(lattice.modes(lattice.shifts)[shared] - expected).max() < 1e-4 * expected.std()


def test_masses_share_out_the_matter(tmp_path):
    def omega(lattice):
        return lattice.particles["Masses"].sum() / lattice.side**3 / CRITICAL_DENSITY

    assert omega(make_box(tmp_path, 8, FLAT)) == pytest.approx(0.26, rel=1e-5)
    assert omega(Lattice(tmp_path / "ic.hdf5", 0)) == pytest.approx(0.04, rel=1e-5)
    alone = make_box(tmp_path, 8, FLAT | {"initial_conditions.gas": False})
    assert omega(alone) == pytest.approx(0.3, rel=1e-5)


def test_other_units_hold_the_same_box(tmp_path):
    usual = make_box(tmp_path, 8, FLAT)
    units = {"units": {"length": "kpc", "mass": "Msun", "velocity": "m/s"}}
    other = make_box(tmp_path, 8, FLAT | units)
    assert other.shifts == pytest.approx(usual.shifts * 1e3 / 0.7, abs=1e-3)
    assert other.velocities == pytest.approx(usual.velocities * 1e3, abs=0.1)
    assert other.particles["Masses"] == pytest.approx(usual.particles["Masses"] * 1e10 / 0.7)
    over_h = make_box(tmp_path, 8, FLAT | {"units.over_h": True})
    assert over_h.velocities == pytest.approx(usual.velocities, abs=1e-4)
    assert over_h.particles["Masses"] == pytest.approx(usual.particles["Masses"])


def two_orders(lattice, density):
    """The gradients of the two potentials of Scoccimarro (1998), on the dark matter's lattice."""
    k = lattice.k
    inverse = -1 / np.where(lattice.is_held, (k**2).sum(axis=0), np.inf)

    def values(modes):
        return np.fft.ifftn(modes, axes=(-3, -2, -1), norm="forward").real

    tide = values(-k[:, None] * k[None, :] * inverse * density)
    source = (np.trace(tide) ** 2 - (tide**2).sum(axis=(0, 1))) / 2
    modes = density, np.fft.fftn(source, norm="forward")
    return [values(1j * k * inverse * order) for order in modes]


@pytest.mark.parametrize("universe", [(0.3, 0.7, 0), (0.3, 0, 0), (1.5, 0.4, 0), (0.3, 0.69, 0.01)])
def test_places_and_velocities_are_those_of_second_order(universe, tmp_path):
    names = "omega_matter", "omega_lambda", "omega_radiation"
    settings = {"cosmology": dict(zip(names, universe, strict=True))}
    faint = make_box(tmp_path, 12, settings | {"initial_conditions.sigma_8": 1e-6})
    density = faint.modes(faint.shifts) * 0.8e6 / growth(0.02, *universe)[0]
    a = 0.25
    box = make_box(tmp_path, 12, settings | {"initial_conditions.sigma_8": 0.8, "time.start": a})
    first, second = two_orders(box, density)
    d1, rate1, d2, rate2 = growth(a, *universe)
    assert abs(box.shifts + d1 * first - d2 * second).max() < 2e-3 * abs(d2) * second.std()
    slopes = box.velocities / (100 * a * expansion_rate(a, *universe))
    assert abs(slopes + rate1 * first - rate2 * second).max() < 2e-3 * abs(rate2) * second.std()
    gas = Lattice(tmp_path / "ic.hdf5", 0)
    assert gas.modes(gas.shifts) == pytest.approx(box.modes(box.shifts), abs=1e-6)


def test_growth_has_the_known_values(tmp_path):
    faint = FLAT | {"initial_conditions.sigma_8": 1e-6, "time.end": 2}
    sizes = [make_box(tmp_path, 8, faint | {"time.start": a}).shifts.std() for a in (0.02, 0.5, 1)]
    assert np.array(sizes[1:]) / sizes[0] == pytest.approx([23.829, 38.949], abs=5e-4)


@pytest.mark.sanitize
@pytest.mark.parametrize(("resolution", "ranks", "threads"), [(12, 4, 1), (9, 7, 1), (6, 7, 2)])
def test_ranks_and_threads_change_no_bit(resolution, ranks, threads, tmp_path):
    write_box(tmp_path / "one", resolution)
    write_box(tmp_path / "many", resolution, ranks=ranks, threads=threads)
    assert_same_snapshot(tmp_path / "one" / "ic.hdf5", tmp_path / "many" / "ic.hdf5")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"box.size": [50, 50, 25]}, "fills a cube"),
        ({"box.boundaries": "open"}, "needs periodic boundaries"),
        ({"initial_conditions.resolution": 32768}, "counts the particles along a side"),
        ({"initial_conditions.gas": True, "cosmology.omega_baryon": 0}, "omega_baryon above 0"),
        ({"cosmology.omega_baryon": 0.5}, "includes the baryons"),
        ({"cosmology.omega_lambda": 3}, "halts"),
        ({"cosmology.enabled": False}, "lcdm is cosmological"),
        ({"initial_conditions": {"problem": "sod", "sigma_8": 1}}, "needs 'problem: lcdm'"),
        ({"initial_conditions.problem": "zeldovich", "time.start_redshift": 1}, "its caustic"),
    ],
)
def test_impossible_boxes_are_refused(settings, cause, tmp_path):
    assert cause in write_box(tmp_path, 8, settings, status=2).stderr
    assert not (tmp_path / "ic.hdf5").exists()
