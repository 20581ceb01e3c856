"""Lattices, and the gas of the solver's built-in problems, which the pieces scale and place."""

import tempfile
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asphodel.setup import built_in
from asphodel.setup.gas import Gas
from asphodel.setup.part import GAS, ball_volume, lengths
from asphodel.units import Floats

# Particles per side of the glass that is repeated through a uniform ball.
TILE = 16
# The value of initial_conditions.relaxation_tolerance that leaves particles as they start.
UNRELAXED = 1

Sample = dict[str, NDArray[Any]]
# A polytropic index, a file, or the columns of a table.
Source = float | Path | Mapping[str, Floats]


def sample(source: Mapping[str, object], **sections: dict[str, object]) -> Sample:
    """In the order of the IDs, which does not depend on how the work was shared."""
    gas = built_in.make_particles({"initial_conditions": dict(source), **sections})[GAS]
    order = np.argsort(gas["ParticleIDs"])
    return {name: values[order] for name, values in gas.items()}


def glass(count: int, sides: Floats, seed: int) -> Floats:
    """Periodic, between the origin and `sides`."""
    scale = float(np.cbrt(np.prod(sides)))
    source = {"problem": "glass", "count": count, "seed": seed}
    return sample(source, box={"size": sides / scale})["Coordinates"] * scale


def lattice(count: int, sides: Floats) -> Floats:
    """Simple cubic, as nearly as the sides allow, and with the nearest number of sites."""
    ideal = sides * np.cbrt(count / np.prod(sides))
    choices = product(*({max(int(cells), 1), int(cells) + 1} for cells in ideal))
    cells = min(sorted(choices), key=lambda cells: abs(int(np.prod(cells)) - count))
    return np.asarray((np.indices(cells).reshape(3, -1).T + 0.5) * sides / cells)


def glass_ball(count: int, seed: int) -> Floats:
    """Of unit radius. It is cut from a tiled glass, and so has no dense skin as a relaxed one has,
    and costs the same at any count."""
    tile = glass(TILE**3, np.ones(3), seed)
    radius = np.cbrt(count / (len(tile) * ball_volume(1)))
    # A margin of two spacings covers the scatter in the number within the radius.
    reach = radius + 2 / TILE
    shifts = np.arange(-np.ceil(reach), np.ceil(reach))
    tiles = (tile + shift for shift in np.stack(np.meshgrid(*[shifts] * 3), -1).reshape(-1, 3))
    points = np.concatenate([one[lengths(one) < reach] for one in tiles])
    ball = points[np.argsort(lengths(points), kind="stable")[:count]] / radius
    return np.asarray(ball - ball.mean(axis=0))


def sphere_sample(profile: Source, count: int, gas: Gas, seed: int, relax: bool) -> Sample:
    """In cgs. Without a column for the heat, an ideal gas is hydrostatic. Unrelaxed particles have
    a shell of the mass each, from the center outward."""
    source: dict[str, object] = {"problem": "sphere", "count": count, "seed": seed}
    if not relax:
        source["relaxation_tolerance"] = UNRELAXED
    eos: dict[str, object] = {"mean_molecular_weight": gas.molecular_weight}
    if gas.is_ideal:
        eos["gamma"] = gas.gamma
    if isinstance(profile, Path):
        return sample(source | {"profile": str(profile.resolve())}, eos=eos)
    if not isinstance(profile, Mapping):
        return sample(source | {"polytropic_index": profile}, eos=eos)
    with tempfile.TemporaryDirectory() as directory:
        table = Path(directory, "profile.csv")
        rows = np.column_stack(list(profile.values()))
        np.savetxt(table, rows, delimiter=",", header=",".join(profile), comments="")
        return sample(source | {"profile": str(table)}, eos=eos)


def star_sample(profile: Source, count: int, gas: Gas, seed: int) -> tuple[Sample, float]:
    """A relaxed sphere, and the factor by which it has been widened.

    With the profile's SPH density, particles lie a little inside the radii that hold their mass, by
    1% for 10,000 of a star like the Sun. Scaling the radii up and the heat down keeps the balance.
    """
    made = sphere_sample(profile, count, gas, seed, relax=True)
    exact = lengths(sphere_sample(profile, count, gas, seed, relax=False)["Coordinates"])
    positions = made["Coordinates"] - made["Coordinates"].mean(axis=0)
    factor = float(np.median(exact / np.sort(lengths(positions))))
    scaled = {"Coordinates": positions * factor, "InternalEnergy": made["InternalEnergy"] / factor}
    return made | scaled, factor
