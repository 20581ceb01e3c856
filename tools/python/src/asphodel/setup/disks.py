"""Gas in orbit around sinks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from asphodel.setup import arguments
from asphodel.setup.companions import apocenter
from asphodel.setup.gas import MOLECULAR_WEIGHT, Flaring, gas_of
from asphodel.setup.orbits import orientation
from asphodel.setup.part import (
    GAS,
    SINK,
    Disk,
    Host,
    Part,
    center_of,
    dynamical_time,
    lengths,
    total_mass,
    velocity_of,
)
from asphodel.setup.samples import Sample, sample
from asphodel.setup.system import System, meets_particle_mass
from asphodel.units import Quantity

# As in the built-in problem: the reference radius in inner radii, and the duration in inner orbits.
REFERENCE_RADIUS = 10
INNER_ORBITS = 100
# Above this value of Toomre's Q, a disk's own weight makes it less than a tenth thinner.
QUIET_TOOMRE = 5


def least_toomre(inner: float, outer: float, mass: float, slope: float, flaring: Flaring) -> float:
    """Q = (H / R) M / (pi Sigma R^2), estimated for a plain power law."""
    radii = np.geomspace(inner, outer, 100)
    rings = (radii / outer) ** (2 - slope)
    weights = mass / 2 * rings / (rings.mean() * np.log(outer / inner))
    thickness = flaring.aspect_ratio * (radii / flaring.reference_radius) ** (0.5 - flaring.q)
    return float(np.min(thickness * flaring.host_mass / weights))


def farthest(sink: Part, group: Sequence[Part]) -> float:
    """From the group's center of mass, on its two-body orbit around the others."""
    others = [part for part in group if part is not sink]
    return apocenter(sink, others) * total_mass(others) / total_mass(group) if others else 0.0


def host_of(around: System, inner: float) -> Host:
    if not isinstance(around, System):
        raise TypeError("around must be a piece, such as setup.sink('1 Msun')")
    sinks = around.parts
    if any(part.kind != SINK for part in sinks):
        raise ValueError("a disk must be around a sink, or around sinks that orbit each other")
    if any(farthest(sink, sinks) >= inner for sink in sinks):
        raise ValueError(
            "the sinks of `around` must stay within the disk's inner radius; for a planet in the "
            "disk, make it around the star alone"
        )
    return Host(sinks, inner)


def disk_sample(
    extent: Disk, mass: float, slope: float, flaring: Flaring, is_heavy: bool, count: int, seed: int
) -> Sample:
    """The solver's disk, in units in which G, the host's mass and the inner radius are 1."""
    source = {
        "problem": "disk",
        "count": count,
        "seed": seed,
        "outer_radius": extent.outer_radius / extent.inner_radius,
        "disk_mass": mass / extent.host_mass,
        "density_slope": slope,
    }
    reference = flaring.reference_radius / extent.inner_radius
    return sample(
        source,
        eos={"aspect_ratio": flaring.aspect_ratio, "reference_radius": reference, "q": flaring.q},
        gravity={"self": is_heavy, "adaptive_softening": is_heavy},
    )


@meets_particle_mass
def disk(
    around: System,
    radii: Sequence[Quantity],
    mass: Quantity,
    *,
    count: int | None = None,
    particle_mass: Quantity = None,
    density_slope: float = 1,
    aspect_ratio: float = 0.05,
    reference_radius: Quantity = None,
    q: float = 0.25,
    alpha: float = 0.005,
    inclination: Quantity = 0,
    ascending_node: Quantity = 0,
    gamma: float = 1,
    mean_molecular_weight: float = MOLECULAR_WEIGHT,
    self_gravity: bool | None = None,
    seed: int = 1,
) -> System:
    """Gas in balance around a sink or a binary of sinks, between the two `radii`.

    Added to a system, it goes to where its host is in that system, and moves with it. The surface
    density is R^-density_slope (1 - sqrt(inner radius / R)), and the sound speed goes as R^-q. H/R
    is `aspect_ratio` at `reference_radius`, which is ten inner radii or else the outer one. `alpha`
    is Shakura and Sunyaev's. The gas is locally isothermal, or ideal with a `gamma` above 1. It has
    `self_gravity` by default if it is heavy enough for that to matter.
    """
    edges = arguments.finite("radii", radii, length=1)
    if edges.shape != (2,) or not 0 < edges[0] < edges[1]:
        raise ValueError(f"radii = {radii} is not a positive inner radius and a larger outer one")
    inner, outer = map(float, edges)
    host = host_of(around, inner)
    grams, central = arguments.positive("mass", mass, mass=1), total_mass(host.sinks)
    reference = min(REFERENCE_RADIUS * inner, outer)
    if reference_radius is not None:
        reference = arguments.positive("reference_radius", reference_radius, length=1)
    thickness = arguments.within("aspect_ratio", aspect_ratio, 1e-4, 1)
    flaring = Flaring(thickness, reference, arguments.within("q", q, 0, 2), central)
    gas = gas_of(gamma, mean_molecular_weight)
    gas = replace(
        gas,
        flaring=None if gas.is_ideal else flaring,
        disk_alpha=arguments.within("alpha", alpha, 0, 10),
    )
    turn = orientation(inclination, ascending_node)
    slope = arguments.within("density_slope", density_slope, -5, 5)
    if self_gravity is None:
        self_gravity = least_toomre(inner, outer, grams, slope, flaring) < QUIET_TOOMRE

    extent, count = Disk(central, inner, outer), arguments.count_of(grams, count, particle_mass)
    made = disk_sample(extent, grams, slope, flaring, self_gravity, count, arguments.seed_of(seed))
    positions, time = made["Coordinates"] * inner, dynamical_time(central, inner)
    reference_speed = thickness * reference / dynamical_time(central, reference)
    sound_speeds = reference_speed * (lengths(positions[:, :2]) / reference) ** -flaring.q
    part = Part(
        "disk",
        GAS,
        center_of(host.sinks) + turn.apply(positions),
        velocity_of(host.sinks) + turn.apply(made["Velocities"] * inner / time),
        grams / len(positions),
        duration=INNER_ORBITS * 2 * np.pi * time,
        self_gravity=self_gravity,
        gas=gas,
        energies=gas.energy(sound_speeds),
        host=host,
        disk=extent,
    )
    return System([part])
