"""Reads a snapshot, a field at a time."""

import shutil
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import h5py
import numpy as np
import unyt

from asphodel.checkpoint import convert_checkpoint, is_checkpoint
from asphodel.constants import GRAVITATIONAL_CONSTANT
from asphodel.cosmology import COSMOLOGY_ATTRIBUTES, Cosmology
from asphodel.magnetism import DERIVED, FLUX_DENSITIES, MAGNETIC_FIELD, PERMEABILITY, derived
from asphodel.parameters import heaviest_point_mass, recorded, sink_type
from asphodel.sinks import Sinks
from asphodel.units import ATTRIBUTES, Floats, PathLike, Quantity, Units

if TYPE_CHECKING:
    from matplotlib.figure import Figure

EXPONENTS = {"length": "U_L", "mass": "U_M", "time": "U_t", "temperature": "U_T"}


def components(name: str, values: Any, separator: str, dimension: int = 3) -> dict[str, Any]:
    """The columns of a field by name: with x, y, z if it has three, and otherwise with numbers."""
    if values.ndim == 1:
        return {name: values}
    if values.shape[1] != 3:
        return {f"{name}_{i}": column for i, column in enumerate(values.T)}
    return {f"{name}{separator}{axis}": values[:, i] for i, axis in enumerate("xyz"[:dimension])}


def scalar(attribute: Any) -> Any:
    value = np.asarray(attribute).item()
    return value.decode() if isinstance(value, bytes) else value


class Snapshot:
    """`snapshot["Density"]` is a field of the gas, `snapshot["Masses", 1]` one of particle type 1.

    Fields are unyt arrays of doubles in the run's units, and are read anew each time. A checkpoint
    is converted into a temporary file, which lasts as long as this object. Gas with a magnetic
    field also has "magnetic_field_strength", "magnetic_pressure", "plasma_beta" and "alfven_speed".

    In a cosmological snapshot, `time` is the `scale_factor`; lengths and densities are comoving.
    `cosmology` and `age` are None unless the file states its universe.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            raise FileNotFoundError(f"{self.path}: no such file")
        if not h5py.is_hdf5(self.path):
            raise ValueError(f"{self.path} is not an HDF5 file; `asphodel convert` makes one")
        if is_checkpoint(self.path):
            scratch = tempfile.mkdtemp(prefix="asphodel")
            weakref.finalize(self, shutil.rmtree, scratch)
            self.path = convert_checkpoint(self.path, Path(scratch))
        with h5py.File(self.path) as file:
            try:
                self._read_header(file)
            except KeyError as error:
                raise ValueError(
                    f"{self.path} is not an Asphodel snapshot; `asphodel convert` makes one"
                ) from error

    def _read_header(self, file: h5py.File) -> None:
        header = file["Header"].attrs
        own = file["Asphodel"].attrs
        sizes = {key: scalar(file["Units"].attrs[name]) for key, name in ATTRIBUTES.items()}
        field = file.get(f"PartType0/{MAGNETIC_FIELD}")
        mu = None if field is None else field.attrs.get(PERMEABILITY)
        self.units = Units(
            **sizes,
            is_cosmological=bool(own.get("Cosmological", 0)),
            stated_permeability=None if mu is None else float(scalar(mu)),
        )
        self.time = unyt.unyt_quantity(scalar(header["Time"]), self.units.unit(**self.units.clock))
        self._read_cosmology(file)
        self.dimension = int(scalar(header["Dimension"]))
        self.box_size = unyt.unyt_array(header["BoxSize"], self.units.unit(length=1))
        # A converted file may not know its boundaries or its kernel.
        self.periodic = np.asarray(own.get("Periodic", own["BoxSize"] > 0), dtype=bool)
        parameters = scalar(own.get("Parameters", ""))
        self.kernel = recorded(parameters, "kernel.family", "cubic_spline")
        self.gaussian_cut = float(recorded(parameters, "kernel.q_c", "3"))
        self.equation_of_state = recorded(parameters, "eos.type", "ideal")
        in_nature = (
            GRAVITATIONAL_CONSTANT * self.units.mass * self.units.time**2 / self.units.length**3
        )
        self.gravitational_constant = float(
            recorded(parameters, "gravity.constant", str(in_nature))
        )
        self.point_mass = heaviest_point_mass(parameters)
        self._sink_type = sink_type(parameters)
        self.counts = {kind: int(n) for kind, n in enumerate(header["NumPart_ThisFile"]) if n}

    def _read_cosmology(self, file: h5py.File) -> None:
        self.scale_factor = float(self.time) if self.units.is_cosmological else 1.0
        self.redshift = 1 / self.scale_factor - 1
        self.cosmology: Cosmology | None = None
        self.age: Quantity = None
        stated = file["Cosmology"].attrs if "Cosmology" in file else {}
        if scalar(stated.get("Cosmological run", 0)):
            self.cosmology = Cosmology(*(scalar(stated[name]) for name in COSMOLOGY_ATTRIBUTES))
            age = scalar(stated["Universe age [internal units]"])
            self.age = unyt.unyt_quantity(age, self.units.unit(time=1))

    def __repr__(self) -> str:
        return f"Snapshot({str(self.path)!r}, time={float(self.time):g}, counts={self.counts})"

    def fields(self, particle_type: int = 0) -> list[str]:
        with h5py.File(self.path) as file:
            return list(file.get(f"PartType{particle_type}", []))

    def __getitem__(self, key: str | tuple[str, int]) -> Quantity:
        name, particle_type = (key, 0) if isinstance(key, str) else key
        if name not in (known := self.fields(particle_type)):
            if name in DERIVED and particle_type == 0:
                return derived(self.__getitem__, self.units, name)
            held = ", ".join(known) or "no such particles"
            raise KeyError(
                f"{self.path}: no {name} for particle type {particle_type}; it has {held}"
            )
        with h5py.File(self.path) as file:
            dataset = file[f"PartType{particle_type}/{name}"]
            if dataset.dtype.kind != "f":
                return dataset[:]
            # Single precision would overflow in cgs.
            return unyt.unyt_array(dataset.astype(np.float64)[:], self.unit(name, particle_type))

    def unit(self, name: str, particle_type: int = 0) -> Any:
        """That of a field, which is not read for it."""
        if name in (MAGNETIC_FIELD, FLUX_DENSITIES):
            return self.units.magnetic
        with h5py.File(self.path) as file:
            stated = file[f"PartType{particle_type}/{name}"].attrs
            powers = {k: int(scalar(stated[f"{n} exponent"])) for k, n in EXPONENTS.items()}
        return self.units.unit(**powers)

    def scale_exponent(self, name: str, particle_type: int = 0) -> float:
        """The power of the scale factor that makes a field physical."""
        if name in DERIVED:
            return 0.0
        with h5py.File(self.path) as file:
            stated = file[f"PartType{particle_type}/{name}"].attrs
            return float(scalar(stated.get("a-scale exponent", 0)))

    def physical(self, name: str, particle_type: int = 0) -> Quantity:
        """A field that is not comoving. Velocities stay peculiar, without the Hubble flow."""
        values = self[name, particle_type]
        power = self.scale_exponent(name, particle_type)
        return values * self.scale_factor**power if power else values

    def gather(self, name: str, types: Sequence[int]) -> Floats:
        """Plain numbers for those of `types` that are present, one type after the other."""
        parts = [np.asarray(self[name, kind]) for kind in types if kind in self.counts]
        return np.concatenate(parts or [np.asarray(Sinks(self, None)[name])])

    def plot(self, what: Any = "column_density", **options: Any) -> "Figure":
        """Draws "column_density", a field such as "temperature", or another kind of plot.

        Those are "profile", "disk", "phase", "density_pdf", "spectrum", "power_spectrum" and
        "mass_function". `ax` names the axes to draw in.
        `asphodel.plot.Options` lists the options of an image.
        """
        # Imported here so that reading does not wait for matplotlib.
        from asphodel.plot.kinds import plot_snapshot

        return plot_snapshot(self, what, **options)

    @property
    def sinks(self) -> Sinks:
        return Sinks(self, self._sink_type)

    @property
    def period(self) -> Floats:
        """In the run's units; 0 along an open axis."""
        return np.where(self.periodic, np.asarray(self.box_size), 0.0)

    def nearest_image(self, separations: Floats) -> Floats:
        """The shortest vectors that are the same as `separations` in a periodic box."""
        period = self.period
        return separations - period * np.rint(separations / np.where(self.periodic, period, 1.0))

    def bounds(self) -> Floats:
        """Rows of (low, high): the box on a periodic axis, else all particles and their kernels."""
        if not self.counts or self.periodic.all():
            return np.column_stack([np.zeros(3), np.asarray(self.box_size)])
        corners = []
        for kind in self.counts:
            positions = np.asarray(self["Coordinates", kind])
            has_kernels = "SmoothingLength" in self.fields(kind)
            reach = np.asarray(self["SmoothingLength", kind])[:, None] if has_kernels else 0.0
            corners += [(positions - reach).min(axis=0), (positions + reach).max(axis=0)]
        low = np.where(self.periodic, 0.0, np.min(corners, axis=0))
        high = np.where(self.periodic, self.period, np.max(corners, axis=0))
        return np.column_stack([low, high])
