"""Snapshots in other people's programs, loaded as docs/snapshots.md says.

The units are odd, so that a reader's defaults show as errors. The libraries are imported by the
tests that use them, because importing all takes seconds. sarracen is in
test_python_snapshots.py.
"""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import asphodel, lattice, load_snapshot, run, write_ic

LENGTH, MASS, TIME = 3e16, 2e33, 5e11
GAS_MASS = 1.5
SINK_MASS = 0.25
PIXELS = 64


@dataclass
class Case:
    path: Path
    periodic: bool
    low: float  # of a cube that holds the gas, and in an open box its kernels too
    high: float

    @property
    def gas(self):
        return load_snapshot(self.path)

    def assert_image_holds_the_mass(self, grams_per_square_cm):
        area = ((self.high - self.low) * LENGTH) ** 2
        mean = np.asarray(grams_per_square_cm, dtype=float).mean()
        assert mean * area == pytest.approx(GAS_MASS * MASS, rel=0.02)

    def assert_sinks(self, grams, centimeters):
        np.testing.assert_allclose(np.asarray(grams, dtype=float), SINK_MASS * MASS, rtol=5e-5)
        expected = load_snapshot(self.path, 5)["Coordinates"] * LENGTH
        np.testing.assert_allclose(np.asarray(centimeters), expected, rtol=5e-5)

    def assert_particles(self, ids, grams, centimeters, support_centimeters):
        order, gas = np.argsort(np.asarray(ids)), self.gas
        assert np.asarray(grams, dtype=float).sum() == pytest.approx(GAS_MASS * MASS, rel=1e-5)
        for found, name in (centimeters, "Coordinates"), (support_centimeters, "SmoothingLength"):
            np.testing.assert_allclose(np.asarray(found)[order], gas[name] * LENGTH, rtol=1e-5)


@pytest.fixture(scope="module", params=["periodic", "open"])
def case(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp(request.param)
    periodic = request.param == "periodic"
    points = 2 * (lattice(16) + np.random.default_rng(1).uniform(-0.01, 0.01, (16**3, 3)))
    if not periodic:
        points = points[np.linalg.norm(points - 1, axis=1) < 1] - 1
    stars = {4: {"Coordinates": points[::5] + 0.01}}
    stars[5] = {"Coordinates": points[::500] + 0.02, "Masses": SINK_MASS}
    ic = directory / "ic.hdf5"
    write_ic(ic, points, box=2 * periodic, Masses=GAS_MASS / len(points), others=stars)
    parameters = {
        "initial_conditions.file": ic,
        "units": {"length": LENGTH, "mass": MASS, "time": TIME},
        "sinks.accretion_radius": 1e-3,
        "time.end": 1e-3,
    }
    path = run(directory, parameters, ranks=2).snapshots[-1]
    return Case(path, periodic, *((0, 2) if periodic else (-1.5, 1.5)))


def test_swiftsimio(case):
    import swiftsimio
    from swiftsimio.visualisation.projection import project_gas

    data = swiftsimio.load(case.path)
    gas, gamma = data.gas, data.metadata.hydro_scheme["Kernel gamma"]
    # swiftsimio rounds each unit to five digits, but keeps the exact ones too.
    grams = gas.masses.value * data.units.units["Unit mass in cgs (U_M)"]
    np.testing.assert_allclose(gas.masses.to("g").value, grams.value, rtol=5e-5)
    lengths = gas.coordinates.to("cm"), gas.smoothing_lengths.to("cm").value * gamma
    case.assert_particles(gas.particle_ids, grams, *lengths)
    case.assert_sinks(data.black_holes.masses.to("g"), data.black_holes.coordinates.to("cm"))
    region = data.metadata.boxsize[0] * np.tile([case.low, case.high], 3)
    region /= data.metadata.boxsize[0].value
    image = project_gas(data, PIXELS, region=region, periodic=case.periodic)
    case.assert_image_holds_the_mass(image.to("g/cm**2"))


def test_swiftsimio_reads_a_region_alone(case):
    import swiftsimio

    mask = swiftsimio.mask(case.path)
    low, high = np.array([0.1, 0.2, 0.3]), np.array([0.5, 0.6, 0.7])
    unit = mask.metadata.boxsize[0] / mask.metadata.boxsize[0].value
    mask.constrain_spatial(unit * np.column_stack([low, high]))
    data = swiftsimio.load(case.path, mask=mask)
    for kind, found in (0, data.gas), (4, data.stars):
        every = load_snapshot(case.path, kind)
        inside = np.all((every["Coordinates"] > low) & (every["Coordinates"] < high), axis=1)
        assert inside.any()
        assert set(every["ParticleIDs"][inside]) <= set(found.particle_ids.value)
    assert len(data.gas.particle_ids) < len(case.gas["ParticleIDs"]) / 2


def test_pynbody(case):
    import pynbody

    snapshot = pynbody.load(str(case.path))
    gas = snapshot.gas
    gas["smooth"] = gas["SmoothingLength"] / 2
    cgs = (gas["mass"].in_units("g"), gas["pos"].in_units("cm"), 2 * gas["smooth"].in_units("cm"))
    case.assert_particles(gas["iord"], *cgs)
    case.assert_sinks(snapshot.bh["mass"].in_units("g"), snapshot.bh["pos"].in_units("cm"))
    if case.periodic:
        snapshot.properties["boxsize"] = 2 * gas["pos"].units
        gas["pos"] -= 1
    width = case.high - case.low
    image = pynbody.plot.sph.image(
        gas, width=width, resolution=PIXELS, units="g cm^-2", noplot=True
    )
    case.assert_image_holds_the_mass(image)


def test_yt(case):
    import yt

    units = {"length": (LENGTH, "cm"), "mass": (MASS, "g"), "velocity": (LENGTH / TIME, "cm/s")}
    units["specific_energy"] = ((LENGTH / TIME) ** 2, "erg/g")
    bounds = None if case.periodic else [[case.low, case.high]] * 3
    dataset = yt.load(case.path, unit_base=units, bounding_box=bounds)
    data = dataset.all_data()
    case.assert_particles(
        data["PartType0", "ParticleIDs"],
        data["gas", "mass"].to("g"),
        data["PartType0", "particle_position"].to("cm"),
        data["gas", "smoothing_length"].to("cm"),
    )
    sinks = data["PartType5", "particle_mass"], data["PartType5", "particle_position"]
    case.assert_sinks(sinks[0].to("g"), sinks[1].to("cm"))
    plot = yt.ProjectionPlot(dataset, "z", ("gas", "density"), buff_size=(PIXELS, PIXELS))
    case.assert_image_holds_the_mass(plot.frb["gas", "density"].to("g/cm**2"))


def test_vtk_reads_the_side_file(case, tmp_path):
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOXdmf2 import vtkXdmfReader

    asphodel("convert", case.path, tmp_path / "a & b.hdf5")
    for path in case.path, tmp_path / "a & b.hdf5":
        reader = vtkXdmfReader()
        reader.SetFileName(str(path.with_suffix(".xmf")))
        reader.Update()
        with h5py.File(path) as file:
            for block, group in enumerate(file[f"PartType{kind}"] for kind in (0, 4, 5)):
                grid = reader.GetOutputDataObject(0).GetBlock(block)
                assert grid.GetNumberOfCells() == len(group["Masses"])
                points = vtk_to_numpy(grid.GetPoints().GetData())
                np.testing.assert_allclose(points, group["Coordinates"], rtol=1e-6)
                for name in "Masses", "Velocities", "ParticleIDs":
                    values = vtk_to_numpy(grid.GetPointData().GetArray(name))
                    np.testing.assert_array_equal(values, group[name])


def test_splash_reads_a_converted_snapshot(case, tmp_path):
    asphodel("convert", case.path, tmp_path / "snap", "--format", "gadget")
    command = ["splash", "to", "ascii", "-f", "gadget", "snap"]
    subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, check=True)
    with h5py.File(case.path) as file:
        gas = file["PartType0"]
        names = "Coordinates", "Velocities", "Masses", "InternalEnergy", "Density"
        expected = np.column_stack([*(gas[name] for name in names), gas["SmoothingLength"][:] / 2])
    found = np.loadtxt(tmp_path / "snap.ascii")[: len(expected), : expected.shape[1]]
    np.testing.assert_allclose(found, expected, rtol=1e-5)
