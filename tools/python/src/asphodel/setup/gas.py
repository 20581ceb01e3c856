"""The equation of state that the gas of a piece needs. All numbers are in cgs."""

import math
from dataclasses import dataclass

from asphodel.constants import BOLTZMANN_CONSTANT, PROTON_MASS
from asphodel.setup import arguments
from asphodel.units import Quantity

MONATOMIC = 5 / 3
MOLECULAR_WEIGHT, IONIZED_WEIGHT = 2.3, 0.6
# The solver's limit.
MOST_GAMMA = 10
# Numbers that a user has rounded, such as 1.667 for 5/3, still mean the same gas.
SAME = 1e-3


@dataclass(frozen=True)
class Flaring:
    """The temperature of a locally isothermal disk."""

    aspect_ratio: float
    reference_radius: float
    q: float
    host_mass: float

    @property
    def strength(self) -> float:
        """Disks of equal q share one law of the sound speed if they agree in this."""
        depth = self.host_mass / self.reference_radius
        return self.aspect_ratio * math.pow(depth, 0.5 - self.q)


@dataclass(frozen=True)
class Gas:
    gamma: float  # 1 for isothermal gas
    molecular_weight: float
    sound_speed: float = 0.0  # the isothermal one, where it is the same everywhere
    flaring: Flaring | None = None
    disk_alpha: float = 0.0
    edge_density: float = 0.0  # at which isothermal gas has the pressure of its surroundings
    medium_density: float = 0.0  # of those surroundings, if they are particles

    @property
    def is_ideal(self) -> bool:
        return self.gamma > 1

    def energy(self, sound_speed: Quantity) -> Quantity:
        """For an isothermal `sound_speed`. Isothermal gas counts as monatomic, as in the solver."""
        return sound_speed**2 / ((self.gamma if self.is_ideal else MONATOMIC) - 1)

    def shares_a_run_with(self, other: "Gas") -> bool:
        pairs = zip(self.law(), other.law(), strict=True)
        return all(math.isclose(ours, theirs, rel_tol=SAME) for ours, theirs in pairs)

    def law(self) -> tuple[float, ...]:
        flaring = (self.flaring.strength, self.flaring.q) if self.flaring else (0, 0)
        return (self.gamma, 0 if self.is_ideal else self.sound_speed, self.edge_density, *flaring)

    def __str__(self) -> str:
        if self.is_ideal:
            return f"an ideal gas with gamma = {self.gamma:.4g}"
        if self.flaring:
            return (
                f"locally isothermal gas with an aspect ratio of {self.flaring.aspect_ratio:.4g} "
                f"at {self.flaring.reference_radius:.4g} cm from {self.flaring.host_mass:.4g} g "
                f"and q = {self.flaring.q:.4g}"
            )
        pressure = self.edge_density * self.sound_speed**2
        confined = f" under an outer pressure of {pressure:.4g} dyn/cm^2" if pressure else ""
        return f"isothermal gas with a sound speed of {self.sound_speed / 1e5:.4g} km/s{confined}"


def gas_of(gamma: float, mean_molecular_weight: float, temperature: Quantity = None) -> Gas:
    gamma = arguments.within("gamma", gamma, 1, MOST_GAMMA)
    weight = arguments.positive("mean_molecular_weight", mean_molecular_weight)
    if temperature is None:
        return Gas(gamma, weight)
    kelvin = arguments.positive("temperature", temperature, temperature=1)
    return Gas(gamma, weight, math.sqrt(BOLTZMANN_CONSTANT * kelvin / (weight * PROTON_MASS)))
