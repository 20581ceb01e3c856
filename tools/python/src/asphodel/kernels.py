"""Smoothing kernels as functions of u = r / H, where H is the support radius."""

from dataclasses import dataclass
from math import factorial, pi

import numpy as np

from asphodel.units import Floats

SPHERE_AREA = {1: 2.0, 2: 2 * pi, 3: 4 * pi}


@dataclass(frozen=True)
class Spline:
    """The sum over (weight, knot) of weight * max(knot - u, 0)^degree."""

    degree: int
    terms: tuple[tuple[float, float], ...]
    yt_name: str

    def _norm(self, dimension: int) -> float:
        # The integral of (knot - u)^n u^(d-1) is knot^(n+d) (d-1)! n! / (n+d)!.
        n, d = self.degree, dimension
        beta = factorial(d - 1) * factorial(n) / factorial(n + d)
        return 1 / (SPHERE_AREA[d] * beta * sum(w * knot ** (n + d) for w, knot in self.terms))

    def _powers(self, u: Floats, degree: int) -> Floats:
        return np.asarray(sum(w * np.maximum(knot - u, 0) ** degree for w, knot in self.terms))

    def value(self, u: Floats, dimension: int) -> Floats:
        """W H^d."""
        return self._norm(dimension) * self._powers(u, self.degree)

    def slope(self, u: Floats, dimension: int) -> Floats:
        """dW/dr H^(d+1)."""
        return -self.degree * self._norm(dimension) * self._powers(u, self.degree - 1)


# The B-spline of Monaghan & Lattanzio (1985), in the form of Dehnen & Aly (2012).
KERNELS = {"cubic_spline": Spline(3, ((1.0, 1.0), (-4.0, 0.5)), "cubic")}


def kernel_named(family: str) -> Spline:
    if family not in KERNELS:
        raise ValueError(f"the kernel {family} is not among {', '.join(KERNELS)}")
    return KERNELS[family]
