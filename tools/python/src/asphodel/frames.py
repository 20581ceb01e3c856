"""Where the matter is centered, and how its disk lies. All numbers are in the run's units."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from asphodel.snapshot import Snapshot
from asphodel.units import Floats, Quantity

# Gas has no plane if its angular momentum is below this share of the sum of m r v.
LEAST_ROTATION = 1e-6


@dataclass(frozen=True)
class Frame:
    """A moving origin, and three orthonormal rows of which the last is the disk's axis."""

    name: str  # of what is at the origin
    center: Floats
    velocity: Floats
    mass: float | None  # of the body at the origin, if there is one
    axes: Floats

    def positions(self, snapshot: Snapshot, coordinates: Quantity) -> Floats:
        return snapshot.nearest_image(np.asarray(coordinates) - self.center) @ self.axes.T

    def velocities(self, velocities: Quantity) -> Floats:
        return np.asarray((np.asarray(velocities) - self.velocity) @ self.axes.T)


def of_types(snapshot: Snapshot, field: str, types: Iterable[int]) -> Floats:
    return np.concatenate([np.asarray(snapshot[field, kind]) for kind in types])


def center_of_mass(snapshot: Snapshot, types: Iterable[int]) -> Floats:
    """Also of matter that lies across a periodic face."""
    positions, masses = (of_types(snapshot, name, types) for name in ("Coordinates", "Masses"))
    wavenumbers = 2 * np.pi / np.where(snapshot.periodic, snapshot.period, 1.0)
    circular_mean = np.angle(masses @ np.exp(1j * wavenumbers * positions)) % (2 * np.pi)
    guess = np.where(snapshot.periodic, circular_mean / wavenumbers, 0.0)
    offsets = snapshot.nearest_image(positions - guess)
    return np.asarray(guess + np.average(offsets, axis=0, weights=masses))


def central_frame(snapshot: Snapshot, center: Quantity) -> Frame:
    rest, axes, sinks = np.zeros(3), np.eye(3), snapshot.sinks
    if center is not None:
        place = snapshot.units.strip(center, length=1)
        if place.shape != (3,) or not np.isfinite(place).all():
            raise ValueError("center must be three finite numbers")
        return Frame(f"({', '.join(f'{x:g}' for x in place)})", place, rest, None, axes)
    point = snapshot.point_mass
    if sinks and not (point and point.mass > np.asarray(sinks["Masses"]).max()):
        row = np.lexsort((sinks["ParticleIDs"], -np.asarray(sinks["Masses"])))[0]
        place, velocity, mass = (
            np.asarray(sinks[name])[row] for name in ("Coordinates", "Velocities", "Masses")
        )
        return Frame(f"sink {sinks['ParticleIDs'][row]}", place, velocity, float(mass), axes)
    if point:
        return Frame("the point mass", point.center, rest, point.mass, axes)
    types = snapshot.counts
    velocities, masses = (of_types(snapshot, name, types) for name in ("Velocities", "Masses"))
    velocity = np.average(velocities, axis=0, weights=masses)
    return Frame("the center of mass", center_of_mass(snapshot, types), velocity, None, axes)


def axes_around(normal: Floats) -> Floats:
    """The first is x as seen along `normal`, or y if x is seen nearly end on."""
    across = np.eye(3)[0 if abs(normal[0]) < 0.9 else 1]
    across -= (across @ normal) * normal
    across /= np.linalg.norm(across)
    return np.array([across, np.cross(normal, across), normal])


def disk_frame(snapshot: Snapshot, center: Quantity = None, radius: Quantity = None) -> Frame:
    """About `center`, at rest, or the most massive sink, the point mass or the center of mass.

    The axis is the angular momentum of the gas within `radius`. It is z in 2D, and where no gas
    rotates.
    """
    if snapshot.dimension < 2:
        raise ValueError(f"{snapshot.path} is 1D, and has no disk")
    if not snapshot.counts:
        raise ValueError(f"{snapshot.path} has no such particles as gas or sinks")
    frame = central_frame(snapshot, center)
    if snapshot.dimension == 2 or 0 not in snapshot.counts:
        return frame
    positions = frame.positions(snapshot, snapshot["Coordinates"])
    momenta = np.asarray(snapshot["Masses"])[:, None] * frame.velocities(snapshot["Velocities"])
    distances = np.linalg.norm(positions, axis=1)
    near = distances <= (np.inf if radius is None else snapshot.units.strip(radius, length=1))
    spin = np.cross(positions[near], momenta[near]).sum(axis=0)
    size = np.linalg.norm(spin)
    if size <= LEAST_ROTATION * distances[near] @ np.linalg.norm(momenta[near], axis=1):
        return frame
    return replace(frame, axes=axes_around(spin / size))
