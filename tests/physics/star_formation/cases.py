"""A cloud that forms stars, whose supernovae go off."""

from case import Case
from interstellar import UNITS, write_gas


def assert_formed_and_exploded(result):
    table = result.table("statistics")
    assert table["formed_stellar_mass"][-1] > 0.01 * table["mass"][0]
    assert table["supernovae"][-1] > 0
    assert result.snapshot(-1, 4)["PendingSupernovae"].max() > 0


CASES = {
    "stirred": Case(
        UNITS
        | {
            "initial_conditions.temperature": 5000,
            "hydro.scheme": "classic",
            "driving.velocity": "10 km/s",
            "cooling.type": "koyama_inutsuka",
            "star_formation.efficiency": 0.1,
            "time.end": 12,
        },
        lambda directory: write_gas(directory, 8, 1000, 3),
        assert_formed_and_exploded,
        emulate=["emulated"],
    ),
    "cloud": Case(
        UNITS
        | {
            "initial_conditions.temperature": 5000,
            "box.boundaries": "open",
            "gravity": {"self": True, "softening": 100},
            "cooling.type": "metal_line",
            "star_formation.efficiency": 0.2,
            "time.end": 12,
        },
        lambda directory: write_gas(directory, 9, 2000, Metallicity=0.01),
        assert_formed_and_exploded,
        quick=True,
        sanitize=["restarts"],
    ),
}
