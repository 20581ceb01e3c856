"""Where the bulk of the mass lies."""

import numpy as np
from numpy.typing import ArrayLike

from asphodel.units import Floats

# This share of the mass at either end counts as strays, which default ranges need not hold.
STRAYS = 0.005


def mass_quantiles(places: Floats, masses: Floats, shares: ArrayLike) -> Floats:
    """The places below which these shares of the mass lie."""
    order = np.argsort(places)
    below = (np.cumsum(masses[order]) - masses[order] / 2) / masses.sum()
    return np.asarray(np.interp(np.asarray(shares, dtype=float), below, places[order]))


def bulk_range(places: Floats, masses: Floats) -> Floats:
    return mass_quantiles(places, masses, [STRAYS, 1 - STRAYS])
