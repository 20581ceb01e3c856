"""Locally isothermal, viscous disks, under each gas scheme."""

from case import Case, assert_steps_differ

DISK = {"problem": "disk", "outer_radius": 6, "companions": {"mass": 0.01, "semimajor_axis": 3}}

CASES = {
    "planet": Case(
        {"initial_conditions": DISK | {"resolution": 10}, "hydro.disk_alpha": 0.1, "time.end": 6},
        check=assert_steps_differ,
        sanitize=["three_ranks"],
    ),
    "heavy": Case(
        {
            "initial_conditions": {"problem": "disk", "count": 701, "disk_mass": 0.2},
            "gravity": {"self": True, "softening": 0.1},
            "time.end": 3,
        }
    ),
    "flat": Case(
        {
            "initial_conditions": DISK | {"resolution": 24},
            "kernel.dim": 2,
            "hydro": {"scheme": "classic", "disk_alpha": 0.1},
            "eos": {"q": 0.3, "heating_sinks": [577]},
            "time.end": 3,
        },
        quick=True,
        emulate=["emulated"],
    ),
}
