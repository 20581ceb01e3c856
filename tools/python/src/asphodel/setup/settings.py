"""The units and the parameters of a run that suit a system's parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asphodel import constants
from asphodel.initial_conditions import PARTICLE_TYPES
from asphodel.setup.assembly import periodic_box
from asphodel.setup.companions import heating_ids
from asphodel.setup.gas import Gas
from asphodel.setup.parameter_file import Sections, snapshot_interval
from asphodel.setup.part import (
    GAS,
    SINK,
    Part,
    center_of,
    dynamical_time,
    fields_of,
    reach,
    support_radius,
    total_mass,
)
from asphodel.units import Units

# In dynamical times, for sinks that were placed by hand.
CLUSTER_DURATION = 10
# Of a pressure that hardly rises with the density. The solver needs some sound speed.
FLAT_EXPONENT = 0.001

# The name of a unit, its size, and the least value that takes it, in cgs.
Scale = tuple[str, float, float]
AU, PC, YEAR = constants.ASTRONOMICAL_UNIT, constants.PARSEC, constants.YEAR
LENGTHS: Sequence[Scale] = (
    ("cm", 1, 0),
    ("km", 1e5, 1e5),
    ("Rsun", constants.SOLAR_RADIUS, 0.05 * constants.SOLAR_RADIUS),
    ("au", AU, 2 * AU),
    ("pc", PC, 1e4 * AU),
    ("kpc", 1e3 * PC, 1e3 * PC),
)
MASSES: Sequence[Scale] = (
    ("g", 1, 0),
    ("Msun", constants.SOLAR_MASS, 1e-9 * constants.SOLAR_MASS),
    ("1e10 Msun", 1e10 * constants.SOLAR_MASS, 1e9 * constants.SOLAR_MASS),
)
TIMES: Sequence[Scale] = (
    ("s", 1, 0),
    ("hour", constants.HOUR, constants.HOUR),
    ("day", constants.DAY, 3 * constants.DAY),
    ("yr", YEAR, 2 * YEAR),
    ("kyr", 1e3 * YEAR, 5e3 * YEAR),
    ("Myr", 1e6 * YEAR, 1e6 * YEAR),
)


@dataclass(frozen=True)
class Scales:
    length: Scale
    mass: Scale
    time: Scale

    @property
    def units(self) -> Units:
        return Units(float(self.length[1]), float(self.mass[1]), float(self.time[1]))

    def length_text(self, centimeters: float, digits: int = 15) -> str:
        return f"{centimeters / self.length[1]:.{digits}g} {self.length[0]}"


def duration_of(parts: Sequence[Part]) -> float:
    """A single sink does nothing, for any time."""
    crossing = dynamical_time(total_mass(parts), reach(parts, center_of(parts)))
    return max(part.duration for part in parts) or CLUSTER_DURATION * crossing or YEAR


def scales_of(parts: Sequence[Part]) -> Scales:
    def nearest(scales: Sequence[Scale], value: float) -> Scale:
        return [scale for scale in scales if value >= scale[2]][-1]

    return Scales(
        nearest(LENGTHS, reach(parts, center_of(parts)) or AU),
        nearest(MASSES, total_mass(parts)),
        nearest(TIMES, duration_of(parts)),
    )


def confining_medium(gas: Gas) -> dict[str, object]:
    """The medium is so warm that it has the pressure of the cloud's edge, as has all gas between
    their densities."""
    contrast = gas.edge_density / gas.medium_density
    speed = gas.sound_speed * contrast ** ((1 - FLAT_EXPONENT) / 2)
    breaks = (gas.medium_density, gas.edge_density)
    return {
        "type": "barotropic",
        "sound_speed": f"{speed / 1e5:.15g} km/s",
        "break_densities": [f"{density:.15g} g/cm^3" for density in breaks],
        "exponents": [FLAT_EXPONENT, 1],
    }


def eos_section(gas: Gas, scales: Scales) -> dict[str, object]:
    section: dict[str, object]
    speed = f"{gas.sound_speed / 1e5:.15g} km/s"
    if gas.is_ideal:
        section = {"type": "ideal", "gamma": gas.gamma}
    elif gas.flaring:
        section = {
            "type": "locally_isothermal",
            "aspect_ratio": gas.flaring.aspect_ratio,
            "reference_radius": scales.length_text(gas.flaring.reference_radius),
            "central_mass": f"{gas.flaring.host_mass / constants.SOLAR_MASS:.15g} Msun",
            "q": gas.flaring.q,
        }
    elif 0 < gas.medium_density < gas.edge_density:
        section = confining_medium(gas)
    elif gas.edge_density and not gas.medium_density:
        # Only differences of pressure act, so c^2 (rho - rho_edge) stands for the surroundings.
        density = f"{gas.edge_density:.15g} g/cm^3"
        section = {"type": "linear", "sound_speed": speed, "rest_density": density}
    else:
        section = {"type": "isothermal", "sound_speed": speed}
    return section | {"mean_molecular_weight": gas.molecular_weight}


def gravity_section(parts: Sequence[Part], scales: Scales) -> dict[str, object]:
    section: dict[str, object] = {"self": True}
    if any(part.kind == GAS for part in parts):
        section["adaptive_softening"] = True
    softenings = [
        min((part.softening for part in parts if part.kind == kind and part.softening), default=0)
        for kind in range(PARTICLE_TYPES)
    ]
    if any(softenings):
        kept = np.trim_zeros(softenings, "b")
        section["softening"] = [scales.length_text(one, digits=4) if one else None for one in kept]
    return section


def sinks_section(parts: Sequence[Part], scales: Scales) -> dict[str, object]:
    cloud = min(parts, key=lambda part: part.creation_density)
    section: dict[str, object] = {"enabled": True} if any(p.kind == SINK for p in parts) else {}
    if np.isinf(cloud.creation_density):
        return section
    radius = support_radius(cloud.particle_mass, cloud.creation_density)
    return section | {
        "creation_density": f"{cloud.creation_density:.3g} g/cm^3",
        "accretion_radius": scales.length_text(radius, digits=3),
    }


def parameters_of(parts: Sequence[Part], scales: Scales) -> Sections:
    """Takes finished parts."""
    sections: Sections = {
        "units": {"length": scales.length[0], "mass": scales.mass[0], "time": scales.time[0]},
        "box": {"boundaries": "open"},
    }
    if box := periodic_box(parts):
        sides = [scales.length_text(side) for side in box.size]
        sections["box"] = {"boundaries": "periodic", "size": sides}
    # All gas has one law, and only its molecular weight may differ.
    if gas := max(parts, key=lambda part: part.count if part.gas else -1).gas:
        sections["eos"] = eos_section(gas, scales)
        if gas.flaring and (ids := heating_ids(parts)):
            sections["eos"]["heating_sinks"] = ids
        if gas.disk_alpha:
            sections["hydro"] = {"disk_alpha": gas.disk_alpha}
    if fields_of(parts):
        sections["mhd"] = {"enabled": True}
    if any(part.self_gravity for part in parts):
        sections["gravity"] = gravity_section(parts, scales)
    if sinks := sinks_section(parts, scales):
        sections["sinks"] = sinks
    unit, size, _ = scales.time
    end = f"{float(f'{duration_of(parts) / size:.2g}'):g} {unit}"
    sections["time"] = {"end": end}
    sections["output"] = {"snapshot_interval": snapshot_interval(end)}
    return sections
