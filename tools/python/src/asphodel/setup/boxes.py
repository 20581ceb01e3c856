"""Uniform gas in a box."""

import numpy as np

from asphodel.setup import arguments
from asphodel.setup.accretion import creation_density
from asphodel.setup.gas import MONATOMIC, gas_of
from asphodel.setup.part import GAS, Box, Part
from asphodel.setup.samples import glass, lattice
from asphodel.setup.system import System, meets_particle_mass
from asphodel.units import Quantity


@meets_particle_mass
def box(
    size: Quantity,
    *,
    density: Quantity = None,
    mass: Quantity = None,
    temperature: Quantity,
    count: int | None = None,
    particle_mass: Quantity = None,
    arrangement: str = "glass",
    periodic: bool = True,
    gamma: float = MONATOMIC,
    mean_molecular_weight: float = 1,
    self_gravity: bool = False,
    seed: int = 1,
) -> System:
    """Gas at rest around the origin, with one `size` or three. A `gamma` of 1 is isothermal.

    A "glass" has exactly `count` particles, and a "lattice" the nearest number that fits. Spheres,
    clouds and stars that are added to a box take the place of its gas.
    """
    sides = arguments.finite("size", size, length=1)
    if sides.shape not in ((), (3,)) or (sides <= 0).any():
        raise ValueError(f"size = {size} is not one positive length or three")
    sides = sides * np.ones(3)
    if arguments.one_of(density=density, mass=mass) == "mass":
        grams = arguments.positive("mass", mass, mass=1)
    else:
        grams = arguments.positive("density", density, **arguments.DENSITY) * float(np.prod(sides))
    if arrangement not in ("glass", "lattice"):
        raise ValueError(f"arrangement = {arrangement!r} is not 'glass' or 'lattice'")
    kelvin = arguments.positive("temperature", temperature, temperature=1)
    gas = gas_of(gamma, mean_molecular_weight, kelvin)
    count, seed = arguments.count_of(grams, count, particle_mass), arguments.seed_of(seed)
    positions = glass(count, sides, seed) if arrangement == "glass" else lattice(count, sides)
    positions = positions - sides / 2
    threshold = np.inf
    if self_gravity and not gas.is_ideal:
        threshold = creation_density(positions, grams / len(positions), gas.sound_speed)
    part = Part(
        "box",
        GAS,
        positions,
        np.zeros_like(positions),
        grams / len(positions),
        duration=sides.max() / (np.sqrt(gas.gamma) * gas.sound_speed),
        self_gravity=self_gravity,
        gas=gas,
        energies=np.full(len(positions), gas.energy(gas.sound_speed)),
        creation_density=threshold,
        box=Box(-sides / 2, sides, periodic),
    )
    return System([part])
