"""The particles of a running simulation, as arrays in the order of their IDs."""

from typing import Any

import numpy as np
import unyt
from numpy.typing import NDArray

from asphodel.initial_conditions import PARTICLE_TYPES
from asphodel.magnetism import MAGNETIC_FIELD
from asphodel.solver.library import Field, call, library
from asphodel.solver.ranks import on_every_rank
from asphodel.units import Floats, Quantity, Units

IDS = "ParticleIDs"


def unit_of(field: Field, units: Units) -> Any:
    if field.name.decode() == MAGNETIC_FIELD:
        return units.magnetic
    return units.unit(field.length, field.mass, field.time, field.temperature)


class Particles:
    """Those of one type, until the simulation next moves or changes."""

    def __init__(self, handle: Any, comm: Any, units: Units, particle_type: int) -> None:
        if particle_type not in range(PARTICLE_TYPES):
            raise KeyError(f"there is no particle type {particle_type!r}; they are 0 to 5")
        self._handle, self._comm, self._units = handle, comm, units
        self.type = particle_type
        self.count: int = library().asphodel_count(handle, particle_type)
        self.fields: dict[str, Field] = {}
        while library().asphodel_field(handle, particle_type, len(self.fields), field := Field()):
            self.fields[field.name.decode()] = field

    def _field(self, name: str) -> Field:
        if name not in self.fields:
            known = ", ".join([IDS, *self.fields])
            raise KeyError(f"no {name} for particle type {self.type}; this run has {known}")
        return self.fields[name]

    def _own_ids(self) -> NDArray[np.uint64]:
        ids = np.empty(self.count, np.uint64)
        call("read_ids", self._handle, self.type, ids.ctypes.data, ids.size)
        return ids

    def _own_values(self, field: Field) -> Floats:
        if field.is_measured:
            library().asphodel_measure(self._handle)
        values = np.empty((self.count, field.components) if field.components > 1 else self.count)
        call("read", self._handle, self.type, field.name, values.ctypes.data, values.size)
        return values

    def _gathered(self, own: NDArray[Any]) -> NDArray[Any]:
        sizes = self._comm.allgather(own.size)
        joined = np.empty(sum(sizes), own.dtype)
        self._comm.Allgatherv(own, (joined, sizes))
        return joined.reshape(-1, *own.shape[1:])

    def _order(self, local: bool) -> NDArray[np.intp]:
        ids = self._own_ids()
        return np.argsort(ids if local else self._gathered(ids), kind="stable")

    def read(self, name: str, local: bool) -> Quantity:
        own = self._own_ids() if name == IDS else self._own_values(self._field(name))
        values = (own if local else self._gathered(own))[self._order(local)]
        if name == IDS:
            return values
        return unyt.unyt_array(values, unit_of(self._field(name), self._units))

    def own_share(self, name: str, values: Quantity, local: bool) -> Floats:
        """The inverse of `read`: this rank's numbers, in the solver's order."""
        if name == IDS:
            raise ValueError("particles keep their IDs")
        field, order = self._field(name), self._order(local)
        shape = (len(order), field.components) if field.components > 1 else (len(order),)
        first = 0 if local else sum(self._comm.allgather(self.count)[: self._comm.rank])

        def numbers() -> Floats:
            given = self._units.strip_to(unit_of(field, self._units), values, name)
            if given.shape not in (shape, shape[1:], ()):
                raise ValueError(
                    f"{name} has shape {given.shape}; expected {shape}, or one for all"
                )
            return given

        unsorted = np.empty(shape)
        unsorted[order] = on_every_rank(self._comm, numbers)
        return unsorted[first : first + self.count]
