"""Hands a snapshot to yt or sarracen, with their names and conventions."""

from typing import Any

import numpy as np

from asphodel.magnetism import FLUX_DENSITIES, MAGNETIC_FIELD
from asphodel.snapshot import Snapshot, components
from asphodel.units import Floats

# A vector's components get _x, _y, _z, and those of another width _0, _1, ...
# Other fields keep their names.
YT_NAMES = {
    "Coordinates": "particle_position",
    "Velocities": "particle_velocity",
    "Masses": "particle_mass",
    "ParticleIDs": "particle_index",
    "Density": "density",
    "SmoothingLength": "smoothing_length",
    "InternalEnergy": "specific_thermal_energy",
    "Pressure": "pressure",
    "Temperature": "temperature",
    MAGNETIC_FIELD: "particle_magnetic_field",
}
# For a kernel that yt lacks, its cubic spline with the same support radius stands in.
YT_KERNELS = {
    "quintic_spline": "quintic",
    "wendland_c2": "wendland2",
    "wendland_c4": "wendland4",
    "wendland_c6": "wendland6",
}
SARRACEN_NAMES = {
    "Coordinates": "",
    "Velocities": "v",
    "Acceleration": "a",
    "Masses": "m",
    "ParticleIDs": "id",
    "Density": "rho",
    "InternalEnergy": "u",
    "Pressure": "P",
    MAGNETIC_FIELD: "B",
}
# The copies that are there for SWIFT's readers.
DUPLICATES = {"Densities", "InternalEnergies", "SmoothingLengths", FLUX_DENSITIES}
# Of the width of an open axis: yt leaves out particles on the edge of its domain.
YT_MARGIN = 1e-3


def own_fields(snapshot: Snapshot, particle_type: int) -> list[str]:
    return [name for name in snapshot.fields(particle_type) if name not in DUPLICATES]


def yt_domain(snapshot: Snapshot) -> Floats:
    bounds = snapshot.bounds()
    margin = YT_MARGIN * (np.ptp(bounds, axis=1).max() or 1.0)
    return np.asarray(bounds + np.outer(~snapshot.periodic, [-margin, margin]))


def plasma_beta(field: Any, data: Any) -> Any:
    """yt's own needs the pressure under a name that particles in memory do not get."""
    return data["PartType0", "pressure"] / data["gas", "magnetic_pressure"]


def to_yt(snapshot: Snapshot) -> Any:
    """A yt dataset in memory, with units and boundaries. The gas is "PartType0" and "gas".

    It has no cosmology, and so gets physical values; `yt.load` gives the comoving ones too.
    """
    import yt

    if snapshot.dimension != 3:
        raise ValueError(f"yt's kernels are for 3D, and {snapshot.path} is {snapshot.dimension}D")
    if not snapshot.counts:
        raise ValueError(f"{snapshot.path} has no particles to hand to yt")
    data = {}
    for kind in snapshot.counts:
        for field in own_fields(snapshot, kind):
            whole = snapshot.physical(field, kind)
            whole = whole.to("G") if field == MAGNETIC_FIELD else whole
            for name, values in components(YT_NAMES.get(field, field), whole, "_").items():
                unit = str(getattr(values, "units", "dimensionless"))
                data[f"PartType{kind}", name] = (np.asarray(values), unit)
    units = snapshot.units
    dataset = yt.load_particles(
        data,
        length_unit=units.length,
        mass_unit=units.mass,
        time_unit=units.time,
        velocity_unit=units.length / units.time,
        bbox=yt_domain(snapshot) * snapshot.scale_factor,
        periodicity=tuple(snapshot.periodic.tolist()),
        sim_time=float(snapshot.time if snapshot.age is None else snapshot.age),
        dataset_name=snapshot.path.stem,
    )
    dataset.kernel_name = YT_KERNELS.get(snapshot.kernel, "cubic")
    if {MAGNETIC_FIELD, "Pressure"} <= set(snapshot.fields()):
        dataset.add_field(("gas", "plasma_beta"), plasma_beta, sampling_type="local", units="")
    return dataset


def to_sarracen(snapshot: Snapshot, particle_type: int = 0) -> Any:
    """A sarracen data frame in the run's units, with h = H / 2 for its cubic spline."""
    import sarracen

    columns = {}
    for field in own_fields(snapshot, particle_type):
        values = np.asarray(snapshot[field, particle_type])
        if field == "SmoothingLength":
            columns["h"] = values / sarracen.kernels.CubicSplineKernel.get_radius()
        else:
            axes = snapshot.dimension if field in SARRACEN_NAMES.keys() - {MAGNETIC_FIELD} else 3
            columns.update(components(SARRACEN_NAMES.get(field, field), values, "", axes))
    units = snapshot.units
    params = {
        "time": float(snapshot.time),
        "udist": units.length,
        "umass": units.mass,
        "utime": units.time,
    }
    return sarracen.SarracenDataFrame(columns, params=params)
