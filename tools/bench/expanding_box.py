"""One cosmological box, and the input from which each code runs it.

The peers' settings are the fastest that we found for boxes of 32^3 and 64^3 particles of each kind.
"""

import math
import re
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from codes import BenchError, execute, write_yaml
from problems import ETA_FOR_48_NEIGHBORS

KPC, MPC = 3.085678e21, 3.08567758e24  # in cm, as GADGET-4 and SWIFT round them
GADGET_MASS, SWIFT_MASS = 1.989e43, 1.98841e43  # 1e10 solar masses in g, likewise
KM_PER_S = 1e5
# For gas whose internal energy is zero. GADGET-4 takes it to be neutral, with 76% hydrogen.
TEMPERATURE = 1000
MOLECULAR_WEIGHT = 4 / (1 + 3 * 0.76)
SOFTENING_LINE = re.compile(r"comoving softening of each type is \[([^,]+), ([^,\]]+)")

Sections = dict[str, dict[str, object]]


@dataclass(frozen=True)
class Box:
    """Lengths are comoving, in kpc/h."""

    file: Path  # GADGET binary
    particles: Path  # the same as Asphodel reads them, with the gas's energy filled in
    settings: Sections  # Asphodel's
    side: float
    per_side: float  # the cube root of the number of dark particles
    softening: float
    omega_matter: float
    omega_lambda: float
    omega_baryon: float
    hubble: float
    start: float
    end: float


def read_box(program: Path, file: Path, given: Sections, end: float, directory: Path) -> Box:
    """Asphodel reads the file and chooses the softening, for all three codes."""
    directory.mkdir()
    (directory / "ic.dat").symlink_to(file)
    settings: Sections = {
        "initial_conditions": {"file": "ic.dat", "temperature": TEMPERATURE},
        "eos": {"mean_molecular_weight": MOLECULAR_WEIGHT},
        "time": {"end": end},
        **given,
    }
    write_yaml(directory / "params.yml", settings)
    softenings = SOFTENING_LINE.search(
        execute([str(program), "ic", "params.yml", "ic.hdf5"], directory)
    )
    with h5py.File(directory / "ic.hdf5") as read:
        header = read["Header"].attrs
        counts = header["NumPart_Total"]
        if not (softenings and counts[0] == counts[1] == counts.sum() / 2):
            raise BenchError(f"{file} must be cosmological, with equal counts of gas and dark")
        cosmology = {name: value.item() for name, value in read["Cosmology"].attrs.items()}
        unit = read["Units"].attrs["Unit length in cgs (U_L)"].item()
        if not math.isclose(unit * cosmology["h"], KPC, rel_tol=1e-4):
            raise BenchError(f"{file} must be in kpc/h")
        gas, dark = (read[f"PartType{kind}/Masses"][:].sum(dtype=float) for kind in (0, 1))
        return Box(
            file=file,
            particles=directory / "ic.hdf5",
            settings=settings,
            side=float(header["BoxSize"].max()),
            per_side=float(np.cbrt(counts[1])),
            softening=float(softenings[2]),
            omega_matter=cosmology["Omega_m"],
            omega_lambda=cosmology["Omega_lambda"],
            omega_baryon=round(float(cosmology["Omega_m"] * gas / (gas + dark)), 6),
            hubble=cosmology["h"],
            start=cosmology["Scale-factor"],
            end=end,
        )


def prepare_asphodel(program: Path, box: Box, cores: list[int], directory: Path) -> list[str]:
    (directory / "ic.dat").symlink_to(box.file)
    write_yaml(directory / "params.yml", box.settings)
    return [str(program), "run", "params.yml"]


def prepare_gadget4(program: Path, box: Box, cores: list[int], directory: Path) -> list[str]:
    (directory / "ic.dat").symlink_to(box.file)
    (directory / "outputs.txt").write_text(f"{box.end}\n")
    entries = gadget4_parameters(box).items()
    (directory / "params.txt").write_text("".join(f"{key} {value}\n" for key, value in entries))
    # Open MPI's own binding would ignore which cores the other codes were given.
    ranks = [[":", "-np", "1", "taskset", "-c", str(k), str(program), "params.txt"] for k in cores]
    words = [word for rank in ranks for word in rank]
    return ["mpirun", "--oversubscribe", "--bind-to", "none", *words[1:]]


def prepare_swift(program: Path, box: Box, cores: list[int], directory: Path) -> list[str]:
    write_swift_particles(box, directory / "ic.hdf5")
    write_yaml(directory / "params.yml", swift_parameters(box))
    physics = ["--cosmology", "--hydro", "--self-gravity", "--limiter"]
    return [str(program), *physics, f"--threads={len(cores)}", "params.yml"]


def gadget4_parameters(box: Box) -> dict[str, object]:
    """For a binary with two particle types, one softening class and the header of GADGET-2."""
    return {
        "InitCondFile": "ic.dat",
        "ICFormat": 1,
        "InitGasTemp": TEMPERATURE,
        "UnitLength_in_cm": KPC,
        "UnitMass_in_g": GADGET_MASS,
        "UnitVelocity_in_cm_per_s": KM_PER_S,
        "GravityConstantInternal": 0,
        # Cosmology
        "ComovingIntegrationOn": 1,
        "Omega0": box.omega_matter,
        "OmegaLambda": box.omega_lambda,
        "OmegaBaryon": box.omega_baryon,
        "HubbleParam": box.hubble,
        "Hubble": 0.1,
        "BoxSize": box.side,
        # Time integration
        "TimeBegin": box.start,
        "TimeMax": box.end,
        "ErrTolIntAccuracy": 0.025,
        "CourantFac": 0.15,
        "MaxSizeTimestep": 0.01,
        "MinSizeTimestep": 0,
        # Gravity
        "TypeOfOpeningCriterion": 1,
        "ErrTolTheta": 0.5,
        "ErrTolThetaMax": 1.0,
        "ErrTolForceAcc": 0.005,
        **dict.fromkeys(("SofteningComovingClass0", "SofteningMaxPhysClass0"), box.softening),
        **dict.fromkeys(("SofteningClassOfPartType0", "SofteningClassOfPartType1"), 0),
        # Hydrodynamics
        "DesNumNgb": 48,
        "MaxNumNgbDeviation": 1,
        "ArtBulkViscConst": 1.0,
        "MinEgySpec": 0,
        # One snapshot, at the end
        "OutputDir": "out",
        "SnapshotFileBase": "snapshot",
        "SnapFormat": 3,
        "OutputListFilename": "outputs.txt",
        **dict.fromkeys(("OutputListOn", "TimeOfFirstSnapshot"), 1),
        **dict.fromkeys(("NumFilesPerSnapshot", "MaxFilesWithConcurrentIO"), 1),
        "TimeBetSnapshot": 2,
        "TimeBetStatistics": 0.05,
        "FlushCpuTimeDiff": 10,
        # Resources
        **dict.fromkeys(("TimeLimitCPU", "CpuTimeBetRestartFile"), 180000),
        "MaxMemSize": 1500,
        "TopNodeFactor": 2.5,
        "ActivePartFracForNewDomainDecomp": 0.05,
    }


def swift_parameters(box: Box) -> Sections:
    per_side, softening = round(box.per_side), box.softening / 1000 / box.hubble
    kinds = [f"{how}_{kind}" for how in ("comoving", "max_physical") for kind in ("DM", "baryon")]
    return {
        "InternalUnitSystem": {
            "UnitMass_in_cgs": SWIFT_MASS,
            "UnitLength_in_cgs": MPC,
            "UnitVelocity_in_cgs": KM_PER_S,
            "UnitCurrent_in_cgs": 1,
            "UnitTemp_in_cgs": 1,
        },
        "Cosmology": {
            "Omega_cdm": round(box.omega_matter - box.omega_baryon, 6),
            "Omega_lambda": box.omega_lambda,
            "Omega_b": box.omega_baryon,
            "h": box.hubble,
            "a_begin": box.start,
            "a_end": box.end,
        },
        "TimeIntegration": {"dt_min": 1e-8, "dt_max": 1e-2},
        "Gravity": {
            "eta": 0.025,
            "MAC": "adaptive",
            "theta_cr": 0.7,
            "epsilon_fmm": 0.001,
            **{f"{kind}_softening": softening for kind in kinds},
            "mesh_side_length": 4 * per_side,
        },
        "SPH": {
            "resolution_eta": ETA_FOR_48_NEIGHBORS,
            "h_min_ratio": 0.1,
            "CFL_condition": 0.1,
            "minimal_temperature": 0,
        },
        # The first snapshot lies beyond the end, which leaves the one that SWIFT writes there.
        "Snapshots": {
            "subdir": "out",
            "basename": "snapshot",
            "scale_factor_first": 2,
            "delta_time": 1000,
            "compression": 0,
        },
        "Statistics": {"delta_time": 1.1, "scale_factor_first": 1.01 * box.start},
        "Restarts": {"enable": 0},
        "Scheduler": {"max_top_level_cells": per_side // 4, "cell_split_size": 50},
        "InitialConditions": {"file_name": "ic.hdf5", "periodic": 1},
    }


def write_swift_particles(box: Box, path: Path) -> None:
    """In SWIFT's own units, which hold no h. Velocities are peculiar in both files."""
    to_mpc = 1 / (1000 * box.hubble)
    with h5py.File(box.particles) as source, h5py.File(path, "w") as file:
        header = file.create_group("Header").attrs
        header.update({**source["Header"].attrs, "BoxSize": [box.side * to_mpc] * 3})
        # SWIFT refuses an ID of 0.
        shift = np.uint64(any(0 in source[f"PartType{k}/ParticleIDs"][:] for k in (0, 1)))
        for name in ("PartType0", "PartType1"):
            old, new = source[name], file.create_group(name)
            new["Coordinates"] = old["Coordinates"][:].astype(float) % box.side * to_mpc
            new["Velocities"] = old["Velocities"][:]
            new["Masses"] = old["Masses"][:] / box.hubble
            new["ParticleIDs"] = old["ParticleIDs"][:] + shift
        energies = source["PartType0/InternalEnergy"][:]
        guess = ETA_FOR_48_NEIGHBORS * box.side * to_mpc / box.per_side
        file["PartType0/InternalEnergy"] = energies
        file["PartType0/SmoothingLength"] = np.full(len(energies), guess)
