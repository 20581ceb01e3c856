"""Smoothing kernels as functions of u = r / H, where H is the support radius."""

from dataclasses import dataclass
from math import pi, sqrt

import numpy as np
from numpy.polynomial import Polynomial

from asphodel.units import Floats

SPHERE_AREA = {1: 2.0, 2: 2 * pi, 3: 4 * pi}

# A term (knot, n, c) is max(knot - u, 0)^n (c[0] + c[1] u + ...). The splines and Wendland's
# functions are from Dehnen & Aly (2012), table 1; poly6 and spiky from Müller et al. (2003).
Terms = list[tuple[float, int, list[float]]]
SHAPES: dict[str, Terms] = {
    "cubic_spline": [(1, 3, [1]), (1 / 2, 3, [-4])],
    "quintic_spline": [(1, 5, [1]), (2 / 3, 5, [-6]), (1 / 3, 5, [15])],
    "wendland_c2": [(1, 4, [1, 4])],
    "wendland_c4": [(1, 6, [1, 6, 35 / 3])],
    "wendland_c6": [(1, 8, [1, 8, 25, 32])],
    "poly6": [(1, 3, [1, 3, 3, 1])],
    "spiky": [(1, 3, [1])],
}
SHAPES_IN_1D: dict[str, Terms] = SHAPES | {
    "wendland_c2": [(1, 3, [1, 3])],
    "wendland_c4": [(1, 5, [1, 5, 8])],
    "wendland_c6": [(1, 7, [1, 7, 19, 21])],
}


class PiecewisePolynomial:
    """Each piece is held in powers of knot - u, which keeps its small values near the knot."""

    def __init__(self, terms: Terms, dimension: int) -> None:
        pieces, integral = [], 0.0
        for knot, power, factor in terms:
            u = Polynomial([knot, -1])
            piece = Polynomial.basis(power) * sum(c * u**k for k, c in enumerate(factor))
            pieces.append((knot, piece))
            integral += SPHERE_AREA[dimension] * (piece * u ** (dimension - 1)).integ()(knot)
        self.pieces = [(knot, piece / integral) for knot, piece in pieces]

    def value(self, u: Floats) -> Floats:
        """W H^d."""
        return np.asarray(sum(piece(np.maximum(knot - u, 0)) for knot, piece in self.pieces))

    def slope(self, u: Floats) -> Floats:
        """dW/dr H^(d+1)."""
        return -np.asarray(sum(p.deriv()(np.maximum(knot - u, 0)) for knot, p in self.pieces))


@dataclass(frozen=True)
class Gaussian:
    """Cut at r = `cut` h, with the norm of the whole Gaussian."""

    cut: float
    dimension: int

    def value(self, u: Floats) -> Floats:
        norm = (self.cut / sqrt(pi)) ** self.dimension
        return np.where(u < 1, norm * np.exp(-((self.cut * u) ** 2)), 0.0)

    def slope(self, u: Floats) -> Floats:
        return -2 * self.cut**2 * u * self.value(u)


def make_kernel(family: str, dimension: int, cut: float) -> PiecewisePolynomial | Gaussian:
    if family == "gaussian":
        return Gaussian(cut, dimension)
    if family not in SHAPES:
        raise ValueError(f"the kernel {family} is newer than this package")
    return PiecewisePolynomial((SHAPES_IN_1D if dimension == 1 else SHAPES)[family], dimension)
