"""The datasets of a system's parts, as a file holds them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from asphodel.magnetism import MAGNETIC_FIELD
from asphodel.setup.accretion import accretion_radii
from asphodel.setup.companions import around_companions
from asphodel.setup.joining import require_hosts
from asphodel.setup.magnetic import total_field
from asphodel.setup.medium import with_medium
from asphodel.setup.part import GAS, SINK, Box, Datasets, Part, center_of, fields_of, lengths
from asphodel.units import Units

# In the order in which the cores of stars take them.
CORE_TYPES = (4, 3, 2, 1)


def periodic_box(parts: Sequence[Part]) -> Box | None:
    return next((part.box for part in parts if part.box and part.box.is_periodic), None)


def displaced(medium: Part, balls: Sequence[Part]) -> Part:
    """The gas of a box, less what lies within the balls."""
    assert medium.box
    assert medium.energies is not None
    outside = np.ones(medium.count, dtype=bool)
    for ball in balls:
        offsets = medium.positions - center_of([ball])
        if medium.box.is_periodic:
            offsets -= medium.box.size * np.round(offsets / medium.box.size)
        outside &= lengths(offsets) > ball.radius
    if not outside.any():
        raise ValueError("the box lies wholly within a ball of gas; make it larger")
    return replace(
        medium,
        positions=medium.positions[outside],
        velocities=medium.velocities[outside],
        energies=medium.energies[outside],
    )


def with_core_types(parts: Sequence[Part]) -> list[Part]:
    """A type has one softening, so each kind of core needs a type to itself."""
    taken = {part.kind for part in parts if not part.is_core}
    softenings = list(dict.fromkeys(part.softening for part in parts if part.is_core))
    free = [kind for kind in CORE_TYPES if kind not in taken]
    if len(softenings) > len(free):
        raise ValueError(
            f"the point masses and the cores of stars need {len(softenings)} softening lengths, "
            f"and only {len(free)} particle types are free for them"
        )
    kinds = dict(zip(softenings, free, strict=False))
    return [replace(part, kind=kinds[part.softening]) if part.is_core else part for part in parts]


def check_fit(parts: Sequence[Part], box: Box) -> None:
    for part in parts:
        if not part.box and (np.ptp(part.positions, axis=0) > box.size).any():
            raise ValueError(
                f"the {part.name} is wider than the periodic box, and would overlap itself"
            )


def finished(parts: Sequence[Part]) -> list[Part]:
    """The parts as a run takes them, with a periodic box starting at the origin."""
    require_hosts(parts)
    parts = [around_companions(part, parts) if part.disk else part for part in parts]
    balls, parts = [part for part in parts if part.radius], with_medium(parts)
    parts = [displaced(part, balls) if part.box else part for part in with_core_types(parts)]
    if box := periodic_box(parts):
        check_fit(parts, box)
        return [
            replace(
                part,
                positions=(part.positions - box.corner) % box.size,
                magnetic=part.magnetic and part.magnetic.moved(-box.corner),
            )
            for part in parts
        ]
    return parts


def datasets_of(parts: Sequence[Part], units: Units) -> Datasets:
    """Takes finished parts. IDs count from 1, through the types and the order of adding."""
    speed = units.length / units.time
    datasets: Datasets = {}
    first_id = 1
    for kind in sorted({part.kind for part in parts}):
        alike = [part for part in parts if part.kind == kind]
        masses = np.repeat([part.particle_mass for part in alike], [part.count for part in alike])
        datasets[kind] = {
            "Coordinates": np.concatenate([part.positions for part in alike]) / units.length,
            "Velocities": np.concatenate([part.velocities for part in alike]) / speed,
            "Masses": masses / units.mass,
            "ParticleIDs": np.arange(first_id, first_id + len(masses), dtype=np.uint64),
        }
        first_id += len(masses)
    if GAS in datasets:
        energies = [part.energies for part in parts if part.energies is not None]
        datasets[GAS]["InternalEnergy"] = np.concatenate(energies) / speed**2
    if fields := fields_of(parts):
        places = np.concatenate([part.positions for part in parts if part.kind == GAS])
        datasets[GAS][MAGNETIC_FIELD] = total_field(fields, places)
    if SINK in datasets and np.isfinite(radii := accretion_radii(parts)).all():
        datasets[SINK]["AccretionRadius"] = radii / units.length
    return datasets
