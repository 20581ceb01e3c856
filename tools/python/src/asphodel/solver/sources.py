"""What a simulation can start from, or be given more particles by."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeAlias, runtime_checkable

from asphodel.snapshot import Snapshot
from asphodel.solver import ranks
from asphodel.solver.sections import Sections
from asphodel.units import PathLike


@runtime_checkable
class System(Protocol):
    """What `asphodel.setup` makes. Its pieces run simulations of their own."""

    def write_particles(self, path: Path) -> None: ...

    def parameters(self, **sections: Mapping[str, Any]) -> Sections: ...

    def without_medium(self) -> "System": ...


Source: TypeAlias = System | Snapshot | PathLike


@contextmanager
def opened(
    source: Source | None, comm: Any, sections: Sections
) -> Iterator[tuple[bytes | None, Sections]]:
    """Collective. A parameter file or None, and what the source implies, given `sections`."""
    if isinstance(source, System):
        with ranks.scratch_directory(comm) as directory:
            path = directory / "system.hdf5"
            ranks.on_first_rank(comm, lambda: source.write_particles(path))
            yield None, {**source.parameters(**sections), "initial_conditions": {"file": path}}
    elif source is None:
        yield None, {}
    elif not isinstance(source, Snapshot | str | os.PathLike):
        raise TypeError(f"a system, a Snapshot or a path is needed, not {type(source).__name__}")
    elif isinstance(source, Snapshot):
        yield None, {"initial_conditions": {"file": source.path}}
    elif Path(source).suffix.lower() in (".yml", ".yaml"):
        yield os.fsencode(source), {}
    else:
        yield None, {"initial_conditions": {"file": source}}


def needs_of(added: Sections, running: Sections) -> Sections:
    """What has to be turned on in a run, for the particles that come with `added`."""
    wanted = {} if running["sinks"]["enabled"] else added.get("sinks", {})
    if not running["gravity"]["self"]:
        # A cloud then forms no sinks, and only those that come with it count.
        wanted = {"enabled": True} if wanted.get("enabled") else {}
    return {"sinks": {"enabled": True, **wanted}} if wanted else {}
