"""Fields under both schemes: between walls, with driving, in a collapse, and forming stars."""

import numpy as np

from case import Case, assert_steps_differ, problem
from interstellar import UNITS, write_gas
from magnetized import grid, magnetized


def blast(directory):
    positions = grid(24, 2)
    hot = np.linalg.norm(positions - [0.2, 0.2, 0], axis=1) < 0.1
    magnetized(directory, 2, positions, [0.6, 0, 0.3], InternalEnergy=np.where(hot, 60, 0.1))


def check_field_changed(result):
    first, last = (np.abs(result.snapshot(index)["MagneticField"]).max() for index in (0, -1))
    assert last > 1.1 * first


def check_blast(result):
    assert_steps_differ(result)
    check_field_changed(result)
    assert result.snapshot()["Velocities"][:, 2].any()


def check_core(result):
    check_field_changed(result)
    assert result.table("statistics")["accreted_energy"][-1] != 0


def check_stars(result):
    check_field_changed(result)
    table = result.table("statistics")
    assert table["formed_stellar_mass"][-1] > 0
    assert table["radiated_energy"][-1] > 0


CASES = {
    "blast": Case(
        {
            "kernel.dim": 2,
            "box.boundaries": ["no_slip", "free_slip"],
            "mhd.permeability": 1,
            "time.end": 0.06,
        },
        blast,
        check_blast,
        quick=True,
        sanitize=["three_ranks"],
    ),
    "driven_classic": Case(
        problem(
            "turbulence",
            20,
            0.04,
            kernel={"dim": 2},
            hydro={"scheme": "classic"},
            mhd={"permeability": 1, "field": [1, "sin(2 pi x)", 0]},
        ),
        check=check_field_changed,
    ),
    "core": Case(
        problem(
            "magnetized_core",
            7,
            25000,
            sinks={"creation_density": "5e-17 g/cm^3", "accretion_radius": 700},
        ),
        check=check_core,
    ),
    "cooling_stars": Case(
        UNITS
        | {
            "initial_conditions.temperature": 5000,
            "mhd.field": ["2 uG", "sin(x / 100) uG", 0],
            "cooling.type": "koyama_inutsuka",
            "star_formation.efficiency": 0.1,
            "time.end": 12,
        },
        lambda directory: write_gas(directory, 8, 1000, 3),
        check_stars,
        emulate=["emulated"],
    ),
}
