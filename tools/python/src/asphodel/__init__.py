"""Set up, run, read and draw simulations of the Asphodel SPH code."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from asphodel import constants
from asphodel.analyses import read_groups, read_power_spectrum
from asphodel.density_distribution import density_pdf
from asphodel.disk import disk_profile
from asphodel.handover import to_sarracen, to_yt
from asphodel.initial_conditions import write_initial_conditions
from asphodel.interpolation import gradient, interpolate
from asphodel.orbits import sink_orbits
from asphodel.phases import phase_diagram
from asphodel.run import Run
from asphodel.snapshot import Snapshot
from asphodel.solver.library import InputError, SolverError
from asphodel.spectrum import velocity_spectrum
from asphodel.star_formation import star_formation_history

if TYPE_CHECKING:
    from asphodel import plot, setup
    from asphodel.simulation import Simulation

__all__ = [
    "InputError",
    "Run",
    "Simulation",
    "Snapshot",
    "SolverError",
    "constants",
    "density_pdf",
    "disk_profile",
    "gradient",
    "interpolate",
    "phase_diagram",
    "plot",
    "read_groups",
    "read_power_spectrum",
    "setup",
    "sink_orbits",
    "star_formation_history",
    "to_sarracen",
    "to_yt",
    "velocity_spectrum",
    "write_initial_conditions",
]


def __getattr__(name: str) -> Any:
    """These take long to import, and reading a snapshot needs none of them."""
    if name == "Simulation":
        return import_module("asphodel.simulation").Simulation
    if name in ("plot", "setup"):
        return import_module(f"asphodel.{name}")
    raise AttributeError(f"module 'asphodel' has no attribute {name!r}")
