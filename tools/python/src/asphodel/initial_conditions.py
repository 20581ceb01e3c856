"""Writes initial conditions from arrays, as HDF5 in GADGET's layout with SWIFT's units."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import unyt
from numpy.typing import ArrayLike, NDArray

from asphodel.magnetism import MAGNETIC_FIELD, PERMEABILITY
from asphodel.parameters import DEFAULT_SINK_TYPE
from asphodel.units import (
    ANGULAR_MOMENTUM,
    ATTRIBUTES,
    CGS_NAMES,
    SPEED,
    Floats,
    PathLike,
    Quantity,
    Units,
    has_units,
    make_registry,
)

PARTICLE_TYPES = 6
THERMAL_DATASETS = ("InternalEnergy", "Temperature")
NO_UNIT = {
    f"{name} exponent": [0.0] for name in ("U_L", "U_M", "U_t", "U_I", "U_T", "a-scale", "h-scale")
}


def parse_units(units: Sequence[str]) -> Units:
    """From three names, each with an optional factor: "kpc", "1e10 Msun", "Myr"."""
    if isinstance(units, str) or len(units) != len(CGS_NAMES):
        raise ValueError('units must be length, mass and time, such as ("pc", "Msun", "Myr")')
    registry = make_registry()
    products = ("*".join(text.replace("*", " ").split()) for text in units)
    sizes = (unyt.unyt_quantity(1.0, product, registry=registry) for product in products)
    return Units(
        *(float(size.to(cgs)) for size, cgs in zip(sizes, CGS_NAMES.values(), strict=True))
    )


def spread(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """One finite value or vector for each particle, from that or from one for all."""
    array = np.asarray(values)
    if array.shape not in (shape, shape[1:], ()):
        raise ValueError(f"{name} has shape {array.shape}; expected {shape}, or one value for all")
    array = np.broadcast_to(array, shape)
    require(np.isfinite(array).reshape(len(array), -1).all(axis=1), name, array, "finite")
    return array


def require(holds: ArrayLike, name: str, values: NDArray[Any], what: str) -> None:
    if len(wrong := np.flatnonzero(np.logical_not(holds))):
        raise ValueError(f"{name}[{wrong[0]}] = {values[wrong[0]]} is not {what}")


def in_three_columns(vectors: Floats) -> Floats:
    return np.pad(vectors, ((0, 0), (0, 3 - vectors.shape[1])))


def thermal_state(
    units: Units, is_gas: NDArray[np.bool_], internal_energy: Quantity, temperature: Quantity
) -> dict[str, Floats]:
    if not is_gas.any() or (internal_energy is None and temperature is None):
        return {}
    if internal_energy is not None and temperature is not None:
        raise ValueError("give either internal_energy or temperature, not both")
    if temperature is None:
        dataset, name = "InternalEnergy", "internal_energy"
        values = units.strip(internal_energy, length=2, time=-2)
    else:
        dataset, name = "Temperature", "temperature"
        values = units.strip(temperature, temperature=1)
    values = spread(name, values, is_gas.shape)
    require(values >= 0, name, values, "zero or positive")
    return {dataset: values}


def magnetic_state(units: Units, is_gas: NDArray[np.bool_], field: Quantity) -> dict[str, Floats]:
    if field is None:
        if units.stated_permeability is not None:
            raise ValueError("permeability says what magnetic_field means, and there is none")
        return {}
    if not is_gas.any():
        raise ValueError("magnetic_field is for gas, and no particle's type is 0")
    values = units.strip_to(units.magnetic, field, "magnetic_field")
    if values.ndim == 0 and values:
        raise ValueError("magnetic_field needs three components, along x, y and z")
    return {MAGNETIC_FIELD: spread("magnetic_field", values, (len(is_gas), 3))}


def sink_state(
    units: Units, is_sink: NDArray[np.bool_], accretion_radii: Quantity, spins: Quantity
) -> dict[str, Floats]:
    """With a row for each sink, from one value for all, one for each sink or for each particle."""

    def of_sinks(name: str, values: Floats, *width: int) -> Floats:
        if not is_sink.any():
            raise ValueError(f"{name} are for sinks, and no particle's type is sink_type")
        is_for_all = values.shape == (len(is_sink), *width)
        return spread(name, values[is_sink] if is_for_all else values, (int(is_sink.sum()), *width))

    datasets = {}
    if accretion_radii is not None:
        radii = of_sinks("accretion_radii", units.strip(accretion_radii, length=1))
        require(radii > 0, "accretion_radii", radii, "positive")
        datasets["AccretionRadius"] = radii
    if spins is not None:
        datasets["Spin"] = of_sinks("spins", units.strip(spins, **ANGULAR_MOMENTUM), 3)
    return datasets


def extra_datasets(
    extras: Mapping[str, ArrayLike], count: int, taken: Sequence[str]
) -> dict[str, Floats]:
    datasets: dict[str, Floats] = {}
    for name, given in extras.items():
        if not name.isidentifier():
            raise ValueError(f"extras: {name!r} is no name of letters, digits and underscores")
        if name.lower() in map(str.lower, [*taken, *datasets]):
            raise ValueError(f"extras: {name} is the name of another dataset")
        values = Units().strip(given)
        datasets[name] = spread(name, values, (count, *values.shape[1:2]))
    return datasets


def identities(ids: ArrayLike | None, count: int) -> NDArray[np.uint64]:
    numbers = np.arange(1, count + 1) if ids is None else spread("ids", ids, (count,))
    require((numbers >= 0) & (numbers % 1 == 0), "ids", numbers, "a whole number from 0 up")
    return numbers.astype(np.uint64)


def positions_in(units: Units, positions: Quantity) -> Floats:
    coordinates = units.strip(positions, length=1)
    if coordinates.ndim != 2 or not len(coordinates) or not 1 <= coordinates.shape[1] <= 3:
        raise ValueError(f"positions has shape {coordinates.shape}; expected (N, 3), one row each")
    return coordinates


def common_datasets(
    units: Units, coordinates: Floats, velocities: Quantity, masses: Quantity, ids: ArrayLike | None
) -> dict[str, NDArray[Any]]:
    """Those that particles of every type have."""
    count, speeds = len(coordinates), units.strip(velocities, **SPEED)
    datasets: dict[str, NDArray[Any]] = {
        "Coordinates": in_three_columns(spread("positions", coordinates, coordinates.shape)),
        "Velocities": in_three_columns(spread("velocities", speeds, coordinates.shape)),
        "Masses": spread("masses", units.strip(masses, mass=1), (count,)),
        "ParticleIDs": identities(ids, count),
    }
    require(datasets["Masses"] > 0, "masses", datasets["Masses"], "positive")
    return datasets


def box_sides(units: Units, box_size: Quantity, dimension: int) -> Floats:
    """Three of them, with zero for an axis that is open or unused."""
    box = np.zeros(3)
    if box_size is not None:
        box[:dimension] = spread("box_size", units.strip(box_size, length=1), (dimension,))
        require(box[:dimension] > 0, "box_size", box, "positive")
    return box


def write_initial_conditions(
    path: PathLike,
    positions: Quantity,
    *,
    masses: Quantity,
    internal_energy: Quantity = None,
    temperature: Quantity = None,
    velocities: Quantity = 0.0,
    box_size: Quantity = None,
    units: Sequence[str] | None = None,
    types: ArrayLike = 0,
    ids: ArrayLike | None = None,
    extras: Mapping[str, ArrayLike] | None = None,
    accretion_radii: Quantity = None,
    spins: Quantity = None,
    magnetic_field: Quantity = None,
    permeability: float | None = None,
    sink_type: int = DEFAULT_SINK_TYPE,
    overwrite: bool = False,
) -> None:
    """Writes particles at `positions`, of shape (N, 3), (N, 2) or (N, 1).

    Every other quantity is one value for all particles or one for each. Plain numbers are in
    `units` (length, mass, time; by default cgs), and unyt arrays are converted. `box_size` makes
    the box periodic. Type 0 is gas; 1 to 5 are collisionless. Only an ideal gas needs
    `internal_energy` or `temperature`. `extras` are further datasets of the gas by name, without
    units: one value for all, or of shape (N,) or (N, k). `accretion_radii` and `spins` (angular
    momenta, with three components) go to the particles of `sink_type`, and may also be one for each
    of those. The `magnetic_field` of the gas has three components in any dimension. Its plain
    numbers are in gauss, unless a `permeability` mu makes B^2 / (2 mu) a pressure in `units`.
    """
    if permeability is not None and not 0 < permeability < np.inf:
        raise ValueError(f"permeability = {permeability} is not a positive number")
    system = Units() if units is None else parse_units(units)
    system = replace(system, stated_permeability=permeability)
    coordinates = positions_in(system, positions)
    count, dimension = coordinates.shape
    kinds = spread("types", types, (count,))
    require(np.isin(kinds, range(PARTICLE_TYPES)), "types", kinds, "one of 0 to 5")
    datasets = common_datasets(system, coordinates, velocities, masses, ids)
    thermal = thermal_state(system, kinds == 0, internal_energy, temperature)
    of_gas = thermal | magnetic_state(system, kinds == 0, magnetic_field)
    of_gas |= extra_datasets(extras or {}, count, [*datasets, *THERMAL_DATASETS, *of_gas])
    if sink_type not in range(1, PARTICLE_TYPES):
        raise ValueError(f"sink_type = {sink_type} is not one of 1 to 5")
    of_sinks = sink_state(system, kinds == sink_type, accretion_radii, spins)
    box = box_sides(system, box_size, dimension)
    if Path(path).exists() and not overwrite:
        raise FileExistsError(f"{path} exists; pass overwrite=True to replace it")

    by_type = {
        int(kind): {
            name: values[kinds == kind]
            for name, values in (datasets | of_gas if kind == 0 else datasets).items()
        }
        | (of_sinks if kind == sink_type else {})
        for kind in np.unique(kinds)
    }
    given = (positions, masses, internal_energy, temperature, velocities, box_size)
    has_system = units is not None or any(map(has_units, (*given, accretion_radii, spins)))
    if has_units(magnetic_field):
        has_system, permeability = True, system.permeability
    stated = system if has_system else None
    write_datasets(path, by_type, stated, box, dimension, extras or (), permeability)


def write_datasets(
    path: PathLike,
    by_type: Mapping[int, Mapping[str, NDArray[Any]]],
    units: Units | None,
    box: Floats,
    dimension: int = 3,
    without_unit: Collection[str] = (),
    permeability: float | None = None,
) -> None:
    """Checks nothing, and replaces any file. A `box` of zeros is open space."""
    counts = np.zeros(PARTICLE_TYPES, np.uint64)
    with h5py.File(path, "w") as file:
        for kind, datasets in by_type.items():
            counts[kind] = len(datasets["Masses"])
            for name, values in datasets.items():
                file[f"PartType{kind}/{name}"] = values
                if name in without_unit:
                    file[f"PartType{kind}/{name}"].attrs.update(NO_UNIT)
                if name == MAGNETIC_FIELD and permeability:
                    file[f"PartType{kind}/{name}"].attrs[PERMEABILITY] = [float(permeability)]
        write_header(file, counts, dimension, box)
        if units is not None:
            attributes = {name: [getattr(units, key)] for key, name in ATTRIBUTES.items()}
            file.create_group("Units").attrs.update(attributes)


def write_header(file: h5py.File, counts: NDArray[np.uint64], dimension: int, box: Floats) -> None:
    file.create_group("Header").attrs.update(
        {
            "NumPart_ThisFile": counts,
            "NumPart_Total": counts,
            "NumPart_Total_HighWord": np.zeros(PARTICLE_TYPES, np.uint32),
            "MassTable": np.zeros(PARTICLE_TYPES),
            "NumFilesPerSnapshot": 1,
            "Flag_Entropy_ICs": 0,
            "Time": 0.0,
            "Dimension": dimension,
            "BoxSize": box,
        }
    )
    if box.any():
        file.create_group("RuntimePars").attrs["PeriodicBoundariesOn"] = 1
