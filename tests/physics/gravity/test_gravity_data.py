"""Initial conditions that other codes ship, run as they are with their makers' settings."""

import pytest

from harness import assert_same_bits, run
from measures import energy_drift

GALACTIC = {"length": "kpc", "mass": "1e10 Msun", "velocity": "km/s"}


def run_file(directory, path, softening, settings):
    parameters = {
        "initial_conditions.file": path,
        "box.boundaries": "open",
        "gravity": {"self": True, "softening": softening},
        "time.end": 3,
    }
    result = run(directory, {**parameters, **settings}, timeout=1800)
    assert result.table("statistics")["time"][-1] == 3
    return result


def test_the_gas_sphere_is_the_same_in_both_byte_orders(tmp_path, shared):
    settings = {"gravity.constant": 1, "kernel.neighbors": 50}
    little, big = (
        run_file(
            tmp_path / order, shared / "data" / f"gassphere_{order}endian.dat", 0.004, settings
        )
        for order in ("little", "big")
    )
    assert_same_bits(little, big)
    assert energy_drift(little) < 1e-2
    end = little.table("statistics")[-1]
    virial = 2 * (end["thermal_energy"] + end["kinetic_energy"]) / -end["potential_energy"]
    assert virial == pytest.approx(1, abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "softening", "bound"),
    [("galaxy_littleendian", [None, 1.0, 0.4], 1e-3), ("merger_lowres", 2.0, 5e-3)],
)
def test_galaxies_keep_their_energy(tmp_path, shared, name, softening, bound):
    result = run_file(tmp_path, shared / "data" / f"{name}.dat", softening, {"units": GALACTIC})
    assert energy_drift(result) < bound
