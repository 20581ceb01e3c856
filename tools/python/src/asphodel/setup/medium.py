"""The thin gas that carries the magnetic field beyond a cloud, in a periodic box.

At a free surface, nothing would balance the field's stress, and its lines would end there.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from asphodel.setup.magnetic import Medium
from asphodel.setup.part import (
    GAS,
    Box,
    Part,
    ball_volume,
    center_of,
    fields_of,
    lengths,
    velocity_of,
)
from asphodel.setup.samples import lattice

# The share of a cloud's mass whose mean density is that of its edge.
OUTER_SHARE = 0.25
# With fewer particles along a side, a kernel would reach around the box.
LEAST_CELLS = 6
# A larger medium is most likely a box in the wrong unit.
MOST_PER_CLOUD_PARTICLE = 1000


def edge_density(cloud: Part) -> float:
    assert cloud.gas
    inner = np.quantile(lengths(cloud.positions - center_of([cloud])), 1 - OUTER_SHARE)
    shell = ball_volume(cloud.radius) - ball_volume(inner)
    return cloud.gas.edge_density or float(OUTER_SHARE * cloud.mass / shell)


def box_around(parts: Sequence[Part], medium: Medium) -> Box:
    """A cube, which by default leaves the largest ball's radius between all parts and its faces."""
    corners = np.vstack(
        [
            center_of([part]) + np.array([[-part.radius], [part.radius]])
            if part.radius
            else part.positions
            for part in parts
        ]
    )
    low, high = corners.min(axis=0), corners.max(axis=0)
    side = medium.box_size or (high - low).max() + 2 * max(part.radius for part in parts)
    return Box((low + high - side) / 2, np.full(3, side), is_periodic=True)


def with_medium(parts: Sequence[Part]) -> list[Part]:
    """Adds it if a field asks for it, and there are clouds and no box."""
    medium = next((field.medium for field in fields_of(parts) if field.medium), None)
    clouds = [part for part in parts if part.is_cloud]
    if not medium or not clouds or any(part.box for part in parts):
        return list(parts)
    box, cloud = box_around(parts, medium), min(clouds, key=edge_density)
    assert cloud.gas
    assert cloud.energies is not None
    volume = float(box.size.prod())
    count = edge_density(cloud) / medium.contrast * volume / cloud.particle_mass
    cells = round(np.cbrt(count))
    if cells < LEAST_CELLS:
        raise ValueError(
            f"the medium around the {cloud.name} would have {count:.0f} particles, and needs "
            f"{LEAST_CELLS**3}; raise the count or the box_size, or lower the density_contrast"
        )
    if count > MOST_PER_CLOUD_PARTICLE * sum(each.count for each in clouds):
        raise ValueError(
            f"the medium around the {cloud.name} would have {count:.3g} particles, which is over "
            f"{MOST_PER_CLOUD_PARTICLE} times those of the clouds; raise the density_contrast, or "
            "give a smaller box_size"
        )
    positions = box.corner + lattice(cells**3, box.size)
    gas = replace(cloud.gas, medium_density=cells**3 * cloud.particle_mass / volume)
    around = Part(
        "medium",
        GAS,
        positions,
        np.tile(velocity_of(clouds), (len(positions), 1)),
        cloud.particle_mass,
        gas=gas,
        energies=np.full(len(positions), cloud.energies.mean()),
        box=box,
    )
    return [*(replace(part, gas=gas) if part.gas else part for part in parts), around]
