"""The classic scheme as a plain loop over all pairs in double precision: the tests' oracle."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

GAMMA = 5 / 3


def clustered(count, seed, box=0.0):
    """Thin gas with three ever tighter clumps, of unequal masses, speeds and temperatures."""
    rng = np.random.default_rng(seed)
    positions = rng.random((count, 3))
    for clump, width in enumerate([0.05, 0.01, 0.001]):
        members = slice(clump, None, 5)
        center = np.array([0.99, 0.5, 0.01]) if clump == 0 else rng.random(3)
        positions[members] = center + width * rng.normal(size=positions[members].shape)
    return {
        "positions": positions * np.where(box, box, 1),
        "box": box,
        "Velocities": rng.normal(size=(count, 3)),
        "Masses": rng.uniform(0.5, 2, count) / count,
        "InternalEnergy": rng.uniform(0.5, 2, count),
    }


def separations(positions, box):
    """`box` has a length for each periodic axis and 0 for each open one."""
    apart = positions[:, None] - positions[None]
    box = np.broadcast_to(box, 3)
    return apart - box * np.round(apart / np.where(box, box, np.inf))


def cubic_spline(distance, h):
    """W and dW/dr, as Monaghan (1992) writes them."""
    q = distance / h
    value = np.select([q < 1, q < 2], [1 - 1.5 * q**2 + 0.75 * q**3, (2 - q) ** 3 / 4])
    slope = np.select([q < 1, q < 2], [-3 * q + 2.25 * q**2, -0.75 * (2 - q) ** 2])
    return value / (np.pi * h**3), slope / (np.pi * h**4)


@dataclass
class Smoothing:
    """Both kernels are functions like cubic_spline, with a support of 2 h."""

    kernel: Callable = cubic_spline
    gradient_kernel: Callable = cubic_spline
    dimension: int = 3
    fixed_h: bool = False
    kappa: float = 2  # the support in the family's own h


CUBIC = Smoothing()


def densities(gas, box, smoothing=CUBIC):
    distance = np.linalg.norm(separations(gas["Coordinates"], box), axis=2)
    return smoothing.kernel(distance, gas["SmoothingLength"][:, None] / 2)[0] @ gas["Masses"]


def rates(gas, box, viscosity, alpha, beta, smoothing=CUBIC):
    """Accelerations and heating rates, each with the summed sizes of its terms."""
    mass, h = gas["Masses"], gas["SmoothingLength"] / 2
    apart = separations(gas["Coordinates"], box)
    distance = np.linalg.norm(apart, axis=2)
    direction = apart / np.where(distance > 0, distance, 1)[..., None]
    relative = gas["Velocities"][:, None] - gas["Velocities"][None]
    recession = (relative * direction).sum(2)

    value, slope = smoothing.kernel(distance, h[:, None])
    density = value @ mass
    density_by_h = -((smoothing.dimension * value + distance * slope) @ mass) / h
    f = 1 if smoothing.fixed_h else 1 / (1 + h / (smoothing.dimension * density) * density_by_h)
    sound = np.sqrt(GAMMA * (GAMMA - 1) * gas["InternalEnergy"])
    compression = f / density * ((slope * recession) @ mass)
    divergence = np.abs(compression)
    swirl = np.einsum("j,ij,ijk->ik", mass, slope, np.cross(relative, direction))
    curl = f / density * np.linalg.norm(swirl, axis=1)
    balsara = divergence / (divergence + curl + 1e-4 * sound * smoothing.kappa / (2 * h))

    def mean(values):
        return (values[:, None] + values[None]) / 2

    slope = smoothing.gradient_kernel(distance, h[:, None])[1]
    mu = np.minimum(recession, 0)
    if viscosity == "reconstructed":
        shrinking = np.maximum(compression, 0) / smoothing.dimension
        mu = np.minimum(recession + distance * np.minimum.outer(shrinking, shrinking), 0)
    if viscosity == "monaghan_gingold":
        mu = mu * distance * mean(h) / (distance**2 + 0.01 * mean(h) ** 2)
    viscous = (-alpha * mean(sound) * mu + beta * mu**2) / mean(density) * mean(balsara)
    viscous *= (slope + slope.T) / 2
    pressure = (f * (GAMMA - 1) * gas["InternalEnergy"] / density)[:, None] * slope
    pull = mass * (pressure + pressure.T + viscous)
    power = mass * (pressure + viscous / 2) * recession
    acceleration = -np.einsum("ij,ijk->ik", pull, direction)
    return (acceleration, np.abs(pull).sum(1)), (power.sum(1), np.abs(power).sum(1))
