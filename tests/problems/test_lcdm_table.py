"""The tables of a linear power spectrum, laid out as CAMB 2.0 and CLASS 3.4 write them."""

import numpy as np
import pytest
from scipy.integrate import quad

from harness import run
from linear_theory import growth, make_box, write_box
from restarting import ONE_STEP, assert_same_run

K = np.geomspace(1e-4, 20, 300)
EARLY, H = 1e-5, 0.7
BOX = {
    "cosmology": {"omega_matter": 0.3, "hubble": H},
    "initial_conditions.spectrum": "pk.dat",
    "initial_conditions.fixed_amplitudes": True,
    "time.start": EARLY,
}
CAMB = "#           k/h    P           \n"
CLASS = """# Matter power spectrum P(k) at redshift z={}
# for k=0.0001 to 20 h/Mpc,
# number of wavenumbers equal to 300
#    1:k (h/Mpc)              2:P (Mpc/h)^3
"""
CAMB_TRANSFER = "# k/h CDM baryon photon nu mass_nu total\n"
CLASS_TRANSFER = """# Transfer functions T_i(k) for adiabatic (AD) mode at redshift z=0
#    1:k (h/Mpc)              2:d_g                    3:d_b
"""


def power(k):
    return 3e6 * k / (1 + (k / 0.025) ** 1.6) ** 2


def rows(*columns, separator="   "):
    return "".join(separator.join(f"{x:.6E}" for x in row) + "\n" for row in np.transpose(columns))


def sigma_8():
    def integrand(k):
        return k**2 * power(k) * (3 * (np.sin(8 * k) - 8 * k * np.cos(8 * k)) / (8 * k) ** 3) ** 2

    return np.sqrt(quad(integrand, K[0], K[-1], limit=500)[0] / (2 * np.pi**2))


TODAY = rows(K, power(K))
AT_NINE = rows(K, power(K) * growth(0.1, 0.3, 0.7)[0] ** 2)
TABLES = {
    "camb": (CAMB + TODAY, {}),
    "bare and falling": (rows(K[::-1], power(K[::-1])), {}),
    "class": (CLASS.format(9) + AT_NINE, {}),
    "camb at a redshift": (CAMB + AT_NINE, {"initial_conditions.spectrum_redshift": 9}),
    "rescaled": (CAMB + AT_NINE, {"initial_conditions.sigma_8": sigma_8()}),
    "without h": (
        "\ufeffk [1/Mpc];P(k) [Mpc^3]\r\n" + rows(K * H, power(K) / H**3, separator=";"),
        {},
    ),
}


@pytest.mark.parametrize(("text", "settings"), TABLES.values(), ids=TABLES)
def test_the_box_has_the_spectrum_of_its_table(text, settings, tmp_path):
    (tmp_path / "pk.dat").write_text(text)
    k, measured = make_box(tmp_path, 8, BOX | settings).spectrum()
    assert measured == pytest.approx(power(k) * growth(EARLY, 0.3, 0.7)[0] ** 2, rel=5e-4)


LEVEL = 1 / (1 + (K / 0.025) ** 2)
FLAWS = [
    (CAMB_TRANSFER + rows(K, *[LEVEL] * 6), {}, "transfer functions"),
    (rows(K, *[LEVEL] * 6), {}, "transfer functions"),
    (CLASS_TRANSFER + rows(K, -K, -K), {}, "transfer functions"),
    (rows(K, LEVEL), {"initial_conditions.sigma_8": 0.8}, "transfer functions"),
    (CAMB + AT_NINE, {}, "may not be today's"),
    (CLASS.format(9) + AT_NINE, {"initial_conditions.spectrum_redshift": 0}, "states z = 9"),
    (CAMB + TODAY, {"box.size": 1}, "to 20 h/Mpc, but this box needs 6.283 to 32.65"),
    (rows(K[150:], power(K[150:])), {"initial_conditions.sigma_8": 1}, "but sigma_8 needs"),
    (CAMB + TODAY + AT_NINE, {}, "pk.dat:302: k = 0.0001 h/Mpc follows 20"),
    (rows(np.log10(K), np.log10(power(K))), {}, "no logarithm"),
    ("k [h/kpc], P\n" + rows(K, power(K), separator=","), {}, "unknown unit"),
    ("# in 1/Mpc and Mpc^3\n" + TODAY, {}, "pk.dat:1: this line has Mpc without h"),
    (CAMB, {}, "at least 2 rows"),
    (CAMB + TODAY, {"initial_conditions.spectral_index": 1}, "spectral_index"),
]


@pytest.mark.parametrize(("text", "settings", "cause"), FLAWS, ids=[flaw[2] for flaw in FLAWS])
def test_a_table_that_cannot_serve_is_refused(text, settings, cause, tmp_path):
    (tmp_path / "pk.dat").write_text(text)
    assert cause in write_box(tmp_path, 8, BOX | settings, status=2).stderr


@pytest.mark.sanitize
def test_a_restart_needs_no_table(tmp_path):
    table = tmp_path / "pk.dat"
    table.write_text(CLASS.format(9) + AT_NINE)
    source = {"problem": "lcdm", "resolution": 6, "spectrum": table}
    parameters = {"initial_conditions": source, "time.end": 0.022}
    whole = run(tmp_path / "whole", parameters)
    run(tmp_path, parameters | ONE_STEP, ranks=2)
    table.unlink()
    resumed = run(tmp_path, parameters, "--restart")
    assert_same_run(resumed, whole)
    assert (resumed.table("exact_solution") == whole.table("exact_solution")).all()
