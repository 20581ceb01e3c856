"""Loads the C library, and calls it as include/asphodel/asphodel.h describes."""

import ctypes
import os
import re
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from functools import cache
from itertools import count, takewhile
from pathlib import Path
from typing import Any

MESSAGE_SIZE = 2048
BAD_INPUT = 2
UNDER_WAY, ARRIVED, ENDED = range(3)


class SolverError(RuntimeError):
    """A step or a write went wrong."""


class InputError(SolverError, ValueError):
    """The solver has refused a call, and nothing has changed."""


class Field(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        *((name, c_int) for name in ("components", "length", "mass", "time", "temperature")),
        ("is_measured", c_bool),
    )


class Statistic(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_double))


class Values(ctypes.Structure):
    _fields_ = (("type", c_int), ("field", c_char_p), ("values", c_void_p))


HearLine = ctypes.CFUNCTYPE(None, c_bool, c_char_p)
HearProgress = ctypes.CFUNCTYPE(c_bool, c_char_p, c_double)


class Listener(ctypes.Structure):
    _fields_ = (("line", HearLine), ("progress", HearProgress))


def signatures(comm: Any) -> dict[str, tuple[Any, ...]]:
    """The result and the arguments. A status comes with a last argument for its message."""
    address, text, size, status = c_void_p, c_char_p, c_size_t, c_int
    return {
        "listen": (None, POINTER(Listener)),
        "share_cores": (None, comm),
        "params_load": (status, comm, text, address, text),
        "params_set": (status, address, text, text),
        "params_free": (None, address),
        "create": (status, comm, address, address, text),
        "restore": (status, comm, text, address, text),
        "write_start": (status, comm, address, text, text),
        "free": (None, address),
        "time": (c_double, address),
        "end_time": (c_double, address),
        "next_output_time": (c_double, address),
        "steps": (c_int64, address),
        "units": (c_bool, address, address),
        "permeability": (c_double, address),
        "parse_time": (status, address, text, address, text),
        "parameters": (size, address, text, size),
        "extend": (status, address, c_double, text),
        "step": (status, address, c_double, c_double, address, text),
        "field": (c_bool, address, c_int, size, POINTER(Field)),
        "measure": (None, address),
        "statistics": (size, address, POINTER(Statistic), size),
        "count": (size, address, c_int),
        "read": (status, address, c_int, text, address, size, text),
        "read_ids": (status, address, c_int, address, size, text),
        "change": (status, address, POINTER(Values), size, text),
        "remove": (status, address, address, size, text),
        "add": (status, address, text, POINTER(text), address, text),
        "checkpoint": (status, address, text, text),
        "write": (status, address, text, text),
    }


def library_path() -> Path:
    beside = Path(__file__).parents[1] / "libasphodel_python.so"
    return Path(os.environ.get("ASPHODEL_LIBRARY", beside))


@cache
def mpi() -> Any:
    """The module mpi4py.MPI, whose import starts MPI."""
    if not library_path().is_file():
        raise ImportError(
            "this needs the solver, and only the analysis tools are installed; run `pip install .` "
            "at the top of the repository, with a C compiler, MPI and parallel HDF5 at hand"
        )
    import mpi4py

    # Open MPI locks every call at a higher level.
    mpi4py.rc.thread_level = "serialized"
    from mpi4py import MPI

    forget_added_variables()
    return MPI


def forget_added_variables() -> None:
    """Open MPI leaves some in the environment, with which a later `mpirun` fails."""
    entries = POINTER(c_char_p).in_dll(ctypes.CDLL(None), "environ")
    names = [entry.partition(b"=")[0] for entry in takewhile(bool, (entries[k] for k in count()))]
    for name in names:
        if name.startswith((b"OMPI_", b"ORTE_", b"PMIX_")) and name not in os.environb:
            os.unsetenv(name)


@cache
def library() -> ctypes.CDLL:
    MPI = mpi()
    loaded = ctypes.CDLL(str(library_path()))
    if not loaded_mpi_is_running(loaded):
        raise ImportError(
            f"mpi4py runs on {MPI.get_vendor()[0]}, which is not the MPI that Asphodel was built "
            "with; load that MPI, and run `pip install --force-reinstall --no-binary mpi4py mpi4py`"
        )
    comm = c_int if MPI._sizeof(MPI.Comm) == ctypes.sizeof(c_int) else c_void_p
    for name, (result, *arguments) in signatures(comm).items():
        function = getattr(loaded, f"asphodel_{name}")
        function.restype, function.argtypes = result, arguments
    return loaded


def loaded_mpi_is_running(loaded: ctypes.CDLL) -> bool:
    running = c_int()
    loaded.MPI_Initialized(ctypes.byref(running))
    return bool(running)


def call(name: str, *arguments: Any) -> None:
    """Calls a function that can fail, and raises what it says."""
    message = ctypes.create_string_buffer(MESSAGE_SIZE)
    status = getattr(library(), f"asphodel_{name}")(*arguments, message)
    if status:
        text = message.value.decode(errors="replace")
        # These places mean nothing to a script: a command line, and a temporary directory.
        cause = re.sub(r"^--set: |^parameters: |\S*/\.asphodel\w+/", "", text)
        raise InputError(cause) if status == BAD_INPUT else SolverError(cause)
