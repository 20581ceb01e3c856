"""Gas whose pressure follows from its density, against exact shocks and rarefactions."""

import numpy as np
import pytest

from harness import run, write_ic

# Far from 1, so that a mistake in the units shows.
DENSITY, SPEED, LENGTH = 3e-4, 200.0, 50.0
MACH = 0.8

# The settings, and the pressure in units of DENSITY SPEED^2 from the density in units of DENSITY.
LAWS = {
    "isothermal": ({"sound_speed": SPEED}, lambda rho: rho),
    "polytropic": (
        {"gamma": 1.4, "polytropic_constant": SPEED**2 / DENSITY**0.4},
        lambda rho: rho**1.4,
    ),
    "barotropic": (
        {
            "sound_speed": SPEED,
            "break_densities": [0.7 * DENSITY, 1.4 * DENSITY],
            "exponents": [1.4, 2],
        },
        lambda rho: rho * np.clip(rho / 0.7, 1, 2) ** 0.4 * np.maximum(rho / 1.4, 1),
    ),
}


def exact_plateaus(pressure):
    """The densities at which streams of unit density come to rest, as they meet or part."""
    dense = np.linspace(1, 4, 10000)
    lost_in_shock = np.sqrt((pressure(dense) - pressure(1.0)) * (1 - 1 / dense))
    thin = np.linspace(1, 0.1, 10000)
    lost_in_fan = np.cumsum(np.sqrt(np.diff(pressure(thin)) * np.diff(thin)) / thin[1:])
    return np.interp(MACH, lost_in_shock, dense), np.interp(MACH, lost_in_fan, thin[1:])


@pytest.mark.parametrize("scheme", ["classic", "modern"])
@pytest.mark.parametrize("law", LAWS)
def test_streams_that_meet_and_part(tmp_path, law, scheme):
    settings, pressure = LAWS[law]
    count = 800
    x = (np.arange(count) + 0.5) / count
    write_ic(
        tmp_path / "ic.hdf5",
        np.outer(x * LENGTH, [1, 0, 0]),
        box=LENGTH,
        Velocities=np.outer(np.sign(0.5 - x) * MACH * SPEED, [1, 0, 0]),
        Masses=DENSITY * LENGTH / count,
    )
    parameters = {
        "initial_conditions.file": "ic.hdf5",
        "kernel": {"dim": 1, "family": "wendland_c4"},
        "eos": {"type": law, **settings},
        "hydro.scheme": scheme,
        "time.end": 0.1 * LENGTH / SPEED,
    }
    gas = run(tmp_path, parameters).snapshot()
    density = gas["Density"].astype(float) / DENSITY
    np.testing.assert_allclose(gas["Pressure"], pressure(density) * DENSITY * SPEED**2, rtol=1e-5)
    for center, exact in zip([0.5, 0], exact_plateaus(pressure), strict=True):
        plateau = np.abs(np.abs(gas["Coordinates"][:, 0] / LENGTH - center) - 0.04) < 0.015
        assert np.median(density[plateau]) == pytest.approx(exact, rel=0.01)
        assert np.abs(gas["Velocities"][plateau, 0]).mean() < 0.02 * SPEED


@pytest.mark.parametrize(
    ("eos", "message"),
    [
        ({"type": "isothermal"}, "needs eos.sound_speed"),
        ({"sound_speed": 1}, "has no use for eos.sound_speed"),
        ({"type": "barotropic", **LAWS["barotropic"][0], "exponents": [2]}, "one value for each"),
        ({"type": "barotropic", **LAWS["barotropic"][0], "break_densities": [2, 1]}, "increase"),
    ],
)
def test_incomplete_laws_are_refused(tmp_path, eos, message):
    parameters = {"initial_conditions": {"problem": "box", "resolution": 8}, "eos": eos}
    assert message in run(tmp_path, parameters, status=2).stderr
