"""One small universe, in the numbers and the headers that each code would give it."""

import struct

import h5py
import numpy as np

from harness import lattice
from particle_files import gadget_bytes, read_hdf5, write_hdf5

A, H, MATTER, LAMBDA, BARYON = 0.25, 0.6, 0.35, 0.55, 0.05
KPC, SOLAR_MASS, G = 3.0856775814913673e21, 1.98841e33, 6.6743e-8
CRITICAL_DENSITY = 3 * (H * 1e7 / (1e3 * KPC)) ** 2 / (8 * np.pi * G)
BOX = 2e4 * KPC / H
SIDE = 8
# Length, mass and speed, in cgs.
GADGET, MEGAPARSEC = (KPC, 1e10 * SOLAR_MASS, 1e5), (1e3 * KPC, 1e10 * SOLAR_MASS, 1e5)
ODD = 3e23, 5e41, 7e6
UNIVERSE = {"cosmology": {"omega_matter": MATTER, "omega_lambda": LAMBDA, "hubble": H}}
GADGET_UNIVERSE = {"Omega0": MATTER, "OmegaLambda": LAMBDA, "HubbleParam": H}
SWIFT_UNIVERSE = {"Omega_cdm": MATTER - BARYON, "Omega_b": BARYON, "Omega_lambda": LAMBDA, "h": H}


def truth():
    """In cgs: comoving positions, peculiar velocities and physical energies."""
    rng, count = np.random.default_rng(3), SIDE**3
    particles = {
        kind: {
            "Coordinates": BOX * (lattice(SIDE) + rng.uniform(0, 0.01, (count, 3)) + 0.04 * kind),
            "Velocities": rng.normal(0, 1e7, (count, 3)),
            "ParticleIDs": np.arange(count, dtype=np.uint64) + 1 + kind * count,
            "Masses": np.full(count, omega * CRITICAL_DENSITY * BOX**3 / count),
        }
        for kind, omega in enumerate([BARYON, MATTER - BARYON])
    }
    particles[0]["InternalEnergy"] = rng.uniform(1e12, 2e12, count)
    return particles


def sizes(length, mass, speed):
    return {"Coordinates": length, "Velocities": speed, "Masses": mass, "InternalEnergy": speed**2}


def stored(units, h=1.0, velocity=1.0):
    """The particles and the box in `units` over `h`, with the velocities times `velocity`."""
    size = sizes(units[0] / h, units[1] / h, units[2])
    size["Velocities"] /= velocity
    particles = {
        kind: {name: data / size[name] if name in size else data for name, data in fields.items()}
        for kind, fields in truth().items()
    }
    return particles, BOX / size["Coordinates"]


def gadget_units(units, suffixes=("in_cm", "in_g", "in_cm_per_s")):
    names = zip(("Length", "Mass", "Velocity"), suffixes, units, strict=True)
    return {f"Unit{kind}_{suffix}": size for kind, suffix, size in names}


def swift_units(units):
    return {
        "Unit length in cgs (U_L)": [units[0]],
        "Unit mass in cgs (U_M)": [units[1]],
        "Unit time in cgs (U_t)": [units[0] / units[2]],
    }


def gadget_binary(path, units=GADGET, a=A, universe=(MATTER, LAMBDA, H), edit=None, **header):
    particles, box = stored(units, H, a**-0.5)
    if edit:
        edit(particles)
    header = {"time": a, "redshift": 1 / a - 1, "box": box} | header
    data = bytearray(gadget_bytes(particles, real="f8", **header))
    if not header.get("new"):
        struct.pack_into("<3d", data, 4 + 136, *universe)
    path.write_bytes(data)
    return path


def gadget_hdf5(path, units, groups, h=H, **header):
    particles, box = stored(units, h, A**-0.5)
    return write_hdf5(path, particles, groups, Time=A, Redshift=1 / A - 1, BoxSize=box, **header)


def gadget_4(path, h=H):
    """With h = 1, its units have no h, and its Hubble is H0 itself."""
    hubble = H / h * 1e7 / (1e3 * KPC) * ODD[0] / ODD[2]
    parameters = GADGET_UNIVERSE | {"ComovingIntegrationOn": 1, "HubbleParam": h, "Hubble": hubble}
    return gadget_hdf5(path, ODD, {"Parameters": parameters | gadget_units(ODD)}, h)


def gizmo(path):
    header = {"Omega_Matter": MATTER, "Omega_Lambda": LAMBDA, "HubbleParam": H}
    header |= gadget_units((ODD[0] / H, ODD[1] / H, ODD[2]), ["In_CGS"] * 3)
    return gadget_hdf5(path, ODD, {}, ComovingIntegrationOn=1, **header)


def swift_start(path, groups=None, **header):
    particles, box = stored(ODD)
    groups = {"Units": swift_units(ODD)} | (groups or {})
    return write_hdf5(path, particles, groups, BoxSize=box, **header)


def swift_snapshot(path, **universe):
    particles, box = stored(ODD)
    particles[0]["InternalEnergies"] = particles[0].pop("InternalEnergy") * A**2
    groups = {
        "Policy": {"cosmological integration": [1]},
        "Units": swift_units(ODD),
        "Cosmology": {key: [value] for key, value in (SWIFT_UNIVERSE | universe).items()},
    }
    return write_hdf5(
        path, particles, groups, Time=[7e-4], BoxSize=[box] * 3, **{"Scale-factor": [A]}
    )


def assert_holds_the_truth(path, a=A, rtol=1e-6):
    """Of a snapshot of ours, read without the program."""
    with h5py.File(path) as file:
        length, mass, time = (file["Units"].attrs[name][0] for name in swift_units(ODD))
        stated = file["Cosmology"].attrs
        found = [stated[name][0] for name in ("Scale-factor", "Omega_m", "Omega_lambda", "h")]
        np.testing.assert_allclose(found, [a, MATTER, LAMBDA, H], rtol=1e-12)
        np.testing.assert_allclose(file["Header"].attrs["BoxSize"] * length, BOX, rtol=rtol)
    particles = read_hdf5(path)
    for kind, fields in truth().items():
        order = np.argsort(particles[kind]["ParticleIDs"])
        for name, size in sizes(length, mass, length / time).items():
            if name in fields:
                values = particles[kind][name][order].astype(float) * size
                slack = rtol * np.abs(fields[name]).max()
                np.testing.assert_allclose(values, fields[name], rtol=0, atol=slack, err_msg=name)
