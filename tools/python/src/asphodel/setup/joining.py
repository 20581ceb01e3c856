"""Puts parts together: disks find their hosts, and what cannot share a run is refused."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from asphodel.setup.gas import SAME
from asphodel.setup.part import GAS, Host, Part, center_of, lengths, velocity_of

# Where lighter gas meets heavier, its density is wrong, and the two sort themselves by mass.
MOST_MASS_RATIO = 2


def join(first: Sequence[Part], second: Sequence[Part]) -> tuple[Part, ...]:
    parts = [*first, *second]
    for index in range(len(parts)):
        if host := parts[index].host:
            attach(parts, index, host)
    for one, other in product(parts[: len(first)], parts[len(first) :]):
        if not one.host and not other.host:
            check_apart(one, other)
        if one.kind == other.kind == GAS:
            check_same_gas(one, other)
            check_same_masses(one, other)
            check_same_field(one, other)
    return tuple(parts)


def find_sink(parts: Sequence[Part], sink: Part) -> int | None:
    """Where `sink` is among the parts: itself, or else what it has been moved to."""
    mark = sink.lineage[-1]
    found = [index for index, part in enumerate(parts) if part.lineage[-1] is mark] or [
        index for index, part in enumerate(parts) if mark in part.lineage
    ]
    if len(found) > 1:
        raise ValueError(
            f"the sink that the disk is around is in the system {len(found)} times; add the disk "
            "to it before it is used twice, or make a sink for each"
        )
    return found[0] if found else None


def attach(parts: list[Part], disk: int, host: Host) -> None:
    """If the host is there, moves the disk by as much as the host has moved since it was made."""
    places = [place for sink in host.sinks if (place := find_sink(parts, sink)) is not None]
    if len(places) < len(host.sinks):
        return
    now = [parts[place] for place in places]
    offset = center_of(now) - center_of(host.sinks)
    velocity = velocity_of(now) - velocity_of(host.sinks)
    parts[disk] = replace(parts[disk].moved(offset, velocity), host=None)
    for place in places:
        parts[place] = replace(parts[place], room=min(parts[place].room, host.inner_radius))


def require_hosts(parts: Sequence[Part]) -> None:
    if any(part.host for part in parts):
        raise ValueError(
            "the disk lacks the sinks that it is around; add them, as in "
            "sun + setup.disk(around=sun, ...)"
        )


def check_apart(one: Part, other: Part) -> None:
    if one.box and other.box and (one.box.is_periodic or other.box.is_periodic):
        raise ValueError("a periodic box fills all space, so a system with one has no other box")
    if one.count == other.count and np.array_equal(one.positions, other.positions):
        raise ValueError(
            f"the {one.name} and the {other.name} are in the same place; move one of them, or "
            "put them in an orbit"
        )
    if one.is_star and other.is_star:
        share = lengths(center_of([one]) - center_of([other])) / (one.radius + other.radius)
        if share < 1:
            raise ValueError(
                f"the {one.name} and the {other.name} overlap: their distance is {share:.3g} of "
                "the sum of their radii; start them farther apart"
            )


def check_same_gas(one: Part, other: Part) -> None:
    assert one.gas
    assert other.gas
    if not one.gas.shares_a_run_with(other.gas):
        advice = "give both the same gamma, and if that is 1, the same temperature"
        if one.gas.edge_density or other.gas.edge_density:
            advice = "a Bonnor-Ebert sphere brings its own surroundings, and takes no other gas"
        ours, theirs = one.gas.flaring, other.gas.flaring
        if ours and theirs and ours.q == theirs.q:
            fitting = theirs.aspect_ratio * ours.strength / theirs.strength
            advice = f"give the second aspect_ratio={fitting:.5g}"
        raise ValueError(
            f"a run has one equation of state, but the {one.name} needs {one.gas}, and the "
            f"{other.name} {other.gas}; {advice}"
        )
    if one.gas.molecular_weight != other.gas.molecular_weight:
        raise ValueError(
            f"a run has one mean molecular weight, but the {one.name} has "
            f"{one.gas.molecular_weight:g}, and the {other.name} {other.gas.molecular_weight:g}; "
            "give both the same mean_molecular_weight"
        )
    if one.gas.disk_alpha != other.gas.disk_alpha:
        raise ValueError(
            f"the viscosity of a disk acts on all gas, but the {one.name} needs alpha = "
            f"{one.gas.disk_alpha:g}, and the {other.name} {other.gas.disk_alpha:g}; give each "
            "disk the same alpha, which is 0 beside other gas"
        )


def check_same_field(one: Part, other: Part) -> None:
    ours, theirs = (part.magnetic.uniform if part.magnetic else None for part in (one, other))
    if ours is not None and theirs is not None and lengths(ours - theirs) > SAME * lengths(ours):
        texts = [", ".join(f"{value:.4g}" for value in field) for field in (ours, theirs)]
        raise ValueError(
            f"a uniform field fills all space, but the {one.name} has ({texts[0]}) G, and the "
            f"{other.name} ({texts[1]}) G; magnetize only one of them, or their sum"
        )


def check_same_masses(one: Part, other: Part) -> None:
    ratio = max(one.particle_mass / other.particle_mass, other.particle_mass / one.particle_mass)
    if ratio > MOST_MASS_RATIO * (1 + 1e-9):
        raise ValueError(
            f"the gas particles of the {one.name} and of the {other.name} differ in mass by a "
            f"factor of {ratio:.3g}, and above {MOST_MASS_RATIO} their densities are wrong where "
            f"they meet; give the second count={round(other.mass / one.particle_mass)}, or both "
            "the same particle_mass"
        )
