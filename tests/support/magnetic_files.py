"""Gas with a known magnetic field, and what a file holds of it in physical terms."""

import h5py
import numpy as np

from harness import lattice, load_snapshot
from particle_files import set_up, write_hdf5

COUNT = 64
FIELD = np.random.default_rng(3).integers(-512, 512, (COUNT, 3)) / 256
LENGTH, MASS, TIME = 3e18, 2e33, 3e13
RUN_UNITS = {"units": {"length": LENGTH, "mass": MASS, "time": TIME}}
OTHER_UNITS = {"units": {"length": "au", "mass": "Mjup", "time": "yr"}}
SWIFT_UNITS = {
    "Unit length in cgs (U_L)": LENGTH,
    "Unit mass in cgs (U_M)": MASS,
    "Unit time in cgs (U_t)": TIME,
    "Unit current in cgs (U_I)": 1e10,
}
ROOT_OF_PRESSURE = np.sqrt(MASS / LENGTH) / TIME
# The field for which B^2 / 2 is one unit of pressure, in gauss.
CODE_UNIT = np.sqrt(4 * np.pi) * ROOT_OF_PRESSURE
ON = {"mhd.enabled": True}


def gas(**datasets):
    usual = {"Coordinates": lattice(4), "Velocities": np.zeros((COUNT, 3))}
    usual |= {"ParticleIDs": np.arange(COUNT) + 1, "Masses": np.full(COUNT, 1 / COUNT)}
    return {0: usual | {"InternalEnergy": np.ones(COUNT), "Density": np.ones(COUNT)} | datasets}


def write_field(directory, name="MagneticField", groups=None, attributes=None, **header):
    """With SWIFT_UNITS, unless `groups` are given."""
    groups = {"Units": SWIFT_UNITS} if groups is None else groups
    path = write_hdf5(directory / "ic.hdf5", gas(**{name: FIELD}), groups, BoxSize=1.0, **header)
    with h5py.File(path, "a") as file:
        file["PartType0"][name].attrs.update(attributes or {})
    return path


def permeability(path):
    with h5py.File(path) as file:
        return file["PartType0/MagneticField"].attrs["Permeability"]


def in_gauss(path):
    """From the magnetic pressure in cgs, which is B^2 / (8 pi)."""
    with h5py.File(path) as file:
        length, mass, time = (file["Units"].attrs[name].item() for name in [*SWIFT_UNITS][:3])
    pressure = mass / length / time**2
    return load_snapshot(path)["MagneticField"] * np.sqrt(4 * np.pi * pressure / permeability(path))


def started(path, settings=None, **options):
    """The initial conditions that a run makes of a file."""
    set_up(path, settings, **options)
    return path.with_name("set_up.hdf5")


def complaint(path, settings, **options):
    lines = set_up(path, settings, status=2, **options).stderr.splitlines()
    errors = [line for line in lines if line.startswith("asphodel: ") and "warning" not in line]
    assert len(errors) == 1, lines
    return errors[0]
