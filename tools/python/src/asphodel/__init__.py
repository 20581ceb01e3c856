"""Initial conditions, snapshots and plots for the Asphodel SPH code."""

from asphodel import constants
from asphodel.disk import disk_profile
from asphodel.handover import to_sarracen, to_yt
from asphodel.initial_conditions import write_initial_conditions
from asphodel.interpolation import gradient, interpolate
from asphodel.orbits import sink_orbits
from asphodel.run import Run
from asphodel.snapshot import Snapshot

__all__ = [
    "Run",
    "Snapshot",
    "constants",
    "disk_profile",
    "gradient",
    "interpolate",
    "sink_orbits",
    "to_sarracen",
    "to_yt",
    "write_initial_conditions",
]
