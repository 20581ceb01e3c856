"""Softened gravity by direct summation, with G = 1, and sets of particles to try it on."""

import numpy as np
from scipy.special import erfc

SPLINE_PER_PLUMMER = 2.8


def spline(r, radius):
    """The enclosed mass over r^3, and the depth of the potential, of a unit cubic spline."""
    u = np.maximum(r / radius, 1e-30)
    pull, depth = u**-3, 1 / u
    core, shell = u < 0.5, (u >= 0.5) & (u < 1)
    c, s = u[core], u[shell]
    pull[core] = 32 / 3 - 192 / 5 * c**2 + 32 * c**3
    depth[core] = 14 / 5 - 16 / 3 * c**2 + 48 / 5 * c**4 - 32 / 5 * c**5
    pull[shell] = 64 / 3 - 48 * s + 192 / 5 * s**2 - 32 / 3 * s**3 - 1 / (15 * s**3)
    depth[shell] = 16 / 5 - 1 / (15 * s) - 32 / 3 * s**2 + 16 * s**3 - 48 / 5 * s**4
    depth[shell] += 32 / 15 * s**5
    return pull / radius**3, depth / radius


def screened(r, alpha):
    """Like `spline`, for a point mass inside a Gaussian of the opposite sign."""
    depth = erfc(alpha * r) / r
    return (depth + 2 * alpha / np.sqrt(np.pi) * np.exp(-((alpha * r) ** 2))) / r**2, depth


def long_waves(positions, masses, targets, sides, alpha):
    """The Gaussians' share of the Ewald sum, without their mean."""
    reach = np.ceil(3.6 * alpha * sides / np.pi)
    waves = [np.arange(-n, n + 1) * 2 * np.pi / side for n, side in zip(reach, sides, strict=True)]
    k = np.array(np.meshgrid(*waves, indexing="ij"))
    squared = (k**2).sum(0)
    squared[squared == 0] = np.inf
    x, y, z = (np.exp(1j * np.outer(positions[:, axis], waves[axis])) for axis in range(3))
    modes = np.einsum("na,nb,nc->abc", masses[:, None] * x, y, z).conj()
    modes *= 4 * np.pi / sides.prod() * np.exp(-squared / (4 * alpha**2)) / squared
    terms = np.einsum("na,nb,nc,abc->nabc", x[targets], y[targets], z[targets], modes)
    background = np.pi * masses.sum() / (alpha**2 * sides.prod())
    return -np.einsum("nabc,iabc->ni", terms.imag, k), background - terms.real.sum((1, 2, 3))


def field(positions, masses, softenings, targets, sides=None, combine=np.maximum):
    """Acceleration and potential of the `targets`; a particle does not feel its own well."""
    radii = SPLINE_PER_PLUMMER * np.broadcast_to(softenings, masses.shape)
    acceleration, potential = np.zeros((len(targets), 3)), np.zeros(len(targets))
    if sides is not None:
        sides = np.broadcast_to(np.asarray(sides, float), 3)
        alpha = 7.2 / sides.min()  # so steep that only the nearest image counts
        acceleration, potential = long_waves(positions, masses, targets, sides, alpha)
        potential += masses[targets] * 2 * alpha / np.sqrt(np.pi)
    for row, i in enumerate(targets):
        apart = np.delete(positions, i, 0) - positions[i]
        if sides is not None:
            apart -= sides * np.round(apart / sides)
        r = np.sqrt((apart**2).sum(1))
        pull, depth = spline(r, combine(np.delete(radii, i), radii[i]))
        if sides is not None:
            short_pull, short_depth = screened(r, alpha)
            pull, depth = pull + short_pull - r**-3, depth + short_depth - 1 / r
        others = np.delete(masses, i)
        acceleration[row] += np.einsum("n,ni", others * pull, apart)
        potential[row] -= (others * depth).sum()
    return acceleration, potential


def uniform(count, rng):
    return rng.random((count, 3))


def cusped(count, rng, scale=0.03):
    """A Hernquist sphere in the unit box."""
    root = np.sqrt(rng.random(count)) * 0.49 / (0.49 + scale)
    directions = rng.normal(size=(count, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return 0.5 + (scale * root / (1 - root))[:, None] * directions


def two_clumps(count, rng):
    small = count // 4
    first = 0.3 + 0.5 * (cusped(count - small, rng, 0.1) - 0.5)
    return np.vstack([first, [0.8, 0.7, 0.55] + 0.01 * rng.normal(size=(small, 3))])
