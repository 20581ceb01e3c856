"""Runs the solver from Python, with the bits of the command line."""

import ctypes
import math
import os
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

import numpy as np
import unyt
import yaml
from numpy.typing import ArrayLike, NDArray

from asphodel.initial_conditions import PARTICLE_TYPES, write_initial_conditions
from asphodel.magnetism import DERIVED, derived
from asphodel.parameters import DEFAULT_SINK_TYPE
from asphodel.run import statistic_unit
from asphodel.snapshot import Snapshot
from asphodel.solver import ranks
from asphodel.solver.attention import Attention
from asphodel.solver.fields import IDS, Particles
from asphodel.solver.library import ARRIVED, ENDED, Statistic, Values, call, library, mpi
from asphodel.solver.sections import Sections, assignments, loaded, plain
from asphodel.solver.sources import Source, System, needs_of, opened
from asphodel.units import CGS_NAMES, PathLike, Quantity, Units

Key: TypeAlias = str | tuple[str, int]
Callback: TypeAlias = Callable[["Simulation"], object]

# How long the solver works before Python looks for Ctrl-C and moves the bar.
PAUSE_SECONDS = 0.2


def release(handle: ctypes.c_void_p) -> None:
    if not mpi().Is_finalized():
        library().asphodel_free(handle)


class Simulation:
    """A run in this process. Under mpirun, every rank of `comm` makes the same calls.

    `source` is a system from `asphodel.setup`, a parameter file, a file of initial conditions or a
    Snapshot. Further keywords are sections of parameters, such as `gravity={"self": True}`.
    """

    def __init__(
        self, source: Source | None = None, *, comm: Any = None, **sections: Mapping[str, Any]
    ) -> None:
        with (
            self._starting(comm) as handle,
            opened(source, self.comm, sections) as (parameter_file, implied),
            loaded(self.comm, parameter_file, implied, sections) as params,
        ):
            call("create", self.comm.handle, params, handle)

    @classmethod
    def restore(cls, path: PathLike, *, comm: Any = None) -> "Simulation":
        """Goes on from a file of `checkpoint` or of `asphodel run`, on any number of ranks."""
        simulation = cls.__new__(cls)
        with simulation._starting(comm) as handle:
            call("restore", simulation.comm.handle, os.fsencode(path), handle)
        return simulation

    @contextmanager
    def _starting(self, comm: Any) -> Iterator[Any]:
        self.comm = mpi().COMM_WORLD if comm is None else comm
        self._checkpoints: set[Path] = set()
        self._pointer = ctypes.c_void_p()
        self._release = weakref.finalize(self, release, self._pointer)
        ranks.end_job_on_exceptions()
        with Attention(self.comm):
            library().asphodel_share_cores(self.comm.handle)
            yield ctypes.byref(self._pointer)
        sizes = (ctypes.c_double * 3)()
        are_stated = library().asphodel_units(self._handle, sizes)
        self.units = Units(
            *sizes,
            are_assumed=not are_stated,
            is_cosmological=self.parameters["cosmology"]["enabled"],
            stated_permeability=library().asphodel_permeability(self._handle) or None,
        )

    @property
    def _handle(self) -> ctypes.c_void_p:
        if not self._release.alive:
            raise ValueError("this simulation is closed")
        return self._pointer

    def close(self) -> None:
        """Gives the memory back now, rather than when Python collects the object."""
        self._release()

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        if not self._release.alive:
            return "Simulation(closed)"
        return f"Simulation(time={float(self.time):g}, steps={self.steps})"

    @property
    def _now(self) -> float:
        return float(library().asphodel_time(self._handle))

    @property
    def time(self) -> Quantity:
        return unyt.unyt_quantity(self._now, self.units.unit(**self.units.clock))

    @property
    def steps(self) -> int:
        return int(library().asphodel_steps(self._handle))

    @property
    def counts(self) -> dict[int, int]:
        """How many particles there are of each type."""
        own = [library().asphodel_count(self._handle, kind) for kind in range(PARTICLE_TYPES)]
        return {kind: int(n) for kind, n in enumerate(np.sum(self.comm.allgather(own), 0)) if n}

    @property
    def parameters(self) -> dict[str, dict[str, Any]]:
        """A copy of every value in force, in the run's units."""
        text = ctypes.create_string_buffer(library().asphodel_parameters(self._handle, None, 0) + 1)
        library().asphodel_parameters(self._handle, text, len(text))
        return dict(yaml.safe_load(text.value))

    def statistics(self) -> dict[str, Quantity]:
        """What a row of statistics.csv would hold now."""
        row = (Statistic * library().asphodel_statistics(self._handle, None, 0))()
        library().asphodel_statistics(self._handle, row, len(row))
        values = {"time": self._now} | {item.name.decode(): item.value for item in row}
        return {
            name: unyt.unyt_quantity(value, statistic_unit(name, self.units))
            for name, value in values.items()
        }

    def _in_run_units(self, time: Quantity) -> float:
        if isinstance(time, unyt.unyt_array) and time.units == self.time.units:
            return float(time)
        number = ctypes.c_double()
        call("parse_time", self._handle, str(plain(time)).encode(), ctypes.byref(number))
        return number.value

    def advance(
        self,
        time: Quantity = None,
        *,
        callback: Callback | None = None,
        every: Quantity = None,
        progress: bool = True,
    ) -> None:
        """Runs until `time`, by default time.end, or until the gas reaches time.end_density.

        `callback(simulation)` is called after every step, or at multiples of `every` from the start
        of the run, and ends the advance by returning True.
        """
        goal = library().asphodel_end_time(self._handle) if time is None else time
        if time is None and math.isnan(goal):
            raise ValueError("the parameters have no time.end, so say to which time to advance")
        if every is not None and callback is None:
            raise ValueError("every says when to call a callback, and there is none")
        goal, start = self._in_run_units(goal), self._now
        rhythm = None if every is None else Rhythm(self._in_run_units(every), self.parameters)
        seconds = 0.0 if callback and not rhythm else PAUSE_SECONDS
        call("extend", self._handle, goal)
        state = ctypes.c_int()
        with Attention(self.comm, progress) as attention:
            while True:
                beat = rhythm.next_after(self._now, goal) if rhythm else math.inf
                stop = min(goal, beat, library().asphodel_next_output_time(self._handle))
                steps = self.steps
                call("step", self._handle, stop, seconds, ctypes.byref(state))
                has_arrived = state.value == ARRIVED
                is_due = has_arrived and stop == beat if rhythm else self.steps > steps
                wish = callback(self) if callback and is_due else None
                attention.pass_on_warnings()
                attention.show("Advancing", (self._now - start) / ((goal - start) or 1))
                is_over = state.value == ENDED or (has_arrived and stop == goal)
                if attention.agree_to_stop(wish is True or wish is np.True_) or is_over:
                    return

    def _particles(self, particle_type: int) -> Particles:
        return Particles(self._handle, self.comm, self.units, particle_type)

    def fields(self, particle_type: int = 0) -> list[str]:
        return [IDS, *self._particles(particle_type).fields]

    def read(self, name: str, particle_type: int = 0, *, local: bool = False) -> Quantity:
        """A copy of a field, in the order of the IDs: of all particles, or of this rank's."""
        particles = self._particles(particle_type)
        if name in DERIVED and particle_type == 0 and name not in particles.fields:
            return derived(partial(particles.read, local=local), self.units, name)
        return particles.read(name, local)

    def change(self, particle_type: int = 0, *, local: bool = False, **fields: Quantity) -> None:
        """Replaces fields at once, each with an array like that of `read`, or one value for all."""
        if {"Temperature", "InternalEnergy"} <= fields.keys():
            raise ValueError("give either InternalEnergy or Temperature, not both")
        particles = self._particles(particle_type)
        shares = {name: particles.own_share(name, given, local) for name, given in fields.items()}
        rows = [Values(particle_type, name.encode(), v.ctypes.data) for name, v in shares.items()]
        with Attention(self.comm):
            call("change", self._handle, (Values * len(rows))(*rows), len(rows))

    def __contains__(self, name: str) -> bool:
        return name in self.fields()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a simulation cannot be copied or pickled; use checkpoint and restore")

    def __getitem__(self, key: Key) -> Quantity:
        return self.read(key) if isinstance(key, str) else self.read(*key)

    def __setitem__(self, key: Key, values: Quantity) -> None:
        name, particle_type = (key, 0) if isinstance(key, str) else key
        self.change(particle_type, local=False, **{name: values})

    def add(self, source: Source, **sections: Mapping[str, Any]) -> NDArray[np.uint64]:
        """Adds the particles of a system or of a file, and returns their new IDs.

        They follow the physics of this run. Sections change it for all particles, and give what the
        new ones need, such as the softening of a new type.
        """
        source = source.without_medium() if isinstance(source, System) else source
        first, before = ctypes.c_uint64(), self.parameters
        with Attention(self.comm), opened(source, self.comm, {}) as (parameter_file, implied):
            if parameter_file:
                raise ValueError(f"{source} is a parameter file, and holds no particles")
            if "mhd" in implied:
                self._require_field()
            path = os.fsencode(implied["initial_conditions"]["file"])
            changes = [*assignments(needs_of(implied, before)), *assignments(sections), None]
            texts = (ctypes.c_char_p * len(changes))(*changes)
            call("add", self._handle, path, texts, ctypes.byref(first))
        ids = self._all_ids()
        return np.sort(ids[ids >= first.value])

    def add_particles(self, positions: Quantity, **arrays: Any) -> NDArray[np.uint64]:
        """The same for the arguments of `write_initial_conditions`, in the run's units if bare."""
        if taken := {"ids", "units", "box_size", "permeability"} & arrays.keys():
            raise TypeError(f"{taken.pop()} cannot be given, because the run decides that")
        for name, values in {"positions": positions, **arrays}.items():
            self.units.check_meaning(values, name)
        sections = {
            name: arrays.pop(name)
            for name in list(arrays)
            if isinstance(arrays[name], Mapping) and name != "extras"
        }
        if "accretion_radii" in arrays:
            sections.setdefault(
                "sinks", {"enabled": True, "type": arrays.get("sink_type", DEFAULT_SINK_TYPE)}
            )
        if arrays.get("magnetic_field") is not None:
            self._require_field()
            arrays["permeability"] = self.units.permeability
        units = [f"{getattr(self.units, name)!r} {cgs}" for name, cgs in CGS_NAMES.items()]
        with ranks.scratch_directory(self.comm) as directory:
            path = directory / "particles.hdf5"
            write = partial(write_initial_conditions, path, positions, units=units, **arrays)
            ranks.on_first_rank(self.comm, write)
            return self.add(path, **sections)

    def _require_field(self) -> None:
        if self.units.stated_permeability is None:
            raise ValueError("the new gas has a magnetic field, and this run was started without")

    def _all_ids(self) -> NDArray[np.uint64]:
        return np.concatenate([self.read(IDS, kind) for kind in self.counts])

    def remove(self, ids: ArrayLike) -> None:
        """Removes the particles of any type whose IDs any rank gives."""
        lists = [given for given in self.comm.allgather(np.ravel(ids)) if given.size]
        if any(given.dtype.kind not in "iu" for given in lists):
            raise TypeError('remove takes IDs, such as simulation["ParticleIDs"][mask]')
        leaving = np.unique(np.concatenate([[], *lists], dtype=np.uint64, casting="unsafe"))
        if len(unknown := np.setdiff1d(leaving, self._all_ids())):
            raise KeyError(f"there is no particle {unknown[0]}")
        if len(leaving):
            with Attention(self.comm):
                call("remove", self._handle, leaving.ctypes.data, len(leaving))

    def snapshot(self, path: PathLike | None = None) -> Snapshot:
        """Writes one, and replaces no file. Without a path, its file goes with the object."""
        with Attention(self.comm):
            if path is not None:
                self._make_directory_for(Path(path))
                call("write", self._handle, os.fsencode(path))
                return Snapshot(path)
            with ranks.scratch_directory(self.comm) as directory:
                call("write", self._handle, os.fsencode(directory / "snapshot.hdf5"))
                own = ranks.keep_own_link(self.comm, directory / "snapshot.hdf5")
            snapshot = Snapshot(own)
            weakref.finalize(snapshot, ranks.drop_link, own)
            return snapshot

    def _make_directory_for(self, path: Path) -> None:
        ranks.on_first_rank(self.comm, lambda: path.parent.mkdir(parents=True, exist_ok=True))

    def checkpoint(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Saves the run for `restore`. It replaces its own files; others need `overwrite`."""
        whole = Path(path).resolve()
        is_free = overwrite or whole in self._checkpoints
        if not is_free and ranks.on_first_rank(self.comm, whole.exists):
            raise FileExistsError(f"{path} exists; pass overwrite=True to replace a checkpoint")
        with Attention(self.comm):
            self._make_directory_for(whole)
            call("checkpoint", self._handle, os.fsencode(whole))
            self._checkpoints.add(whole)


class Rhythm:
    """The multiples of an interval, from the start of a run."""

    # Of the interval. Times that are closer differ only by rounding.
    SLACK = 1e-6

    def __init__(self, interval: float, parameters: Sections) -> None:
        if not interval > 0:
            raise ValueError(f"every must be a positive time, not {interval}")
        self.interval, self.start = interval, float(parameters["time"]["start"])

    def next_after(self, time: float, goal: float) -> float:
        passed = math.floor((time - self.start) / self.interval + self.SLACK)
        # The time that one would write, which is what the solver takes for its snapshots.
        beat = float(f"{self.start + (passed + 1) * self.interval:.15g}")
        return goal if abs(beat - goal) < self.SLACK * self.interval else beat
