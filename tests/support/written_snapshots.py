"""Snapshots that no run made, with just what the Python package reads, in odd units."""

from itertools import zip_longest

import h5py
import numpy as np

import asphodel
from asphodel.units import ATTRIBUTES

LENGTH, MASS, TIME = 3e13, 2e33, 5e6
G = 2.0
WITH_SINKS = "sinks:\n  enabled: true\n  type: 4\n"
# Of length, mass, time and temperature.
EXPONENTS = {
    "Coordinates": (1, 0, 0),
    "Velocities": (1, 0, -1),
    "Masses": (0, 1, 0),
    "Density": (-3, 1, 0),
    "Pressure": (-1, 1, -2),
    "SmoothingLength": (1, 0, 0),
    "AccretionRadius": (1, 0, 0),
    "Spin": (2, 1, -1),
    "FormationTime": (0, 0, 1),
    "StellarFormationTime": (0, 0, 1),
    "Temperature": (0, 0, 0, 1),
}


def write_snapshot(
    directory,
    groups,
    parameters=WITH_SINKS,
    dimension=3,
    box=0.0,
    number=0,
    units=(LENGTH, MASS, TIME),
    permeability=None,
):
    """`groups` has the datasets of each particle type. The time is `number`."""
    path = directory / f"snapshot_{number:04}.hdf5"
    with h5py.File(path, "w") as file:
        counts = [len(groups[kind]["Masses"]) if kind in groups else 0 for kind in range(6)]
        sides = np.full(3, box)
        file.create_group("Header").attrs.update(
            Time=[float(number)], Dimension=[dimension], BoxSize=sides, NumPart_ThisFile=counts
        )
        file.create_group("Units").attrs.update(zip(ATTRIBUTES.values(), units, strict=True))
        file.create_group("Asphodel").attrs.update(
            BoxSize=sides, Parameters=f"gravity:\n  constant: {G}\n{parameters}"
        )
        for kind, fields in groups.items():
            for name, values in fields.items():
                dataset = file.create_dataset(f"PartType{kind}/{name}", data=values)
                for unit, power in zip_longest("LMtT", EXPONENTS.get(name, ()), fillvalue=0):
                    dataset.attrs[f"U_{unit} exponent"] = [float(power)]
                if name == "MagneticField" and permeability:
                    dataset.attrs["Permeability"] = [permeability]
    return asphodel.Snapshot(path)


def write_statistics(directory, columns):
    table = np.transpose(list(columns.values()))
    header = ",".join(columns)
    np.savetxt(directory / "statistics.csv", table, "%.17g", ",", header=header, comments="")
