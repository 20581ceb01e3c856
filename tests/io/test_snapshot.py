"""The layout and the options of snapshots."""

import h5py
import numpy as np
import pytest
import yaml

from harness import asphodel, recorded_parameters, run
from particle_files import read_hdf5, sample, write_hdf5

COUNTS = (700, 0, 300, 0, 0, 1)


@pytest.fixture
def source(tmp_path):
    particles = sample(COUNTS)
    for fields in particles.values():
        fields["Coordinates"] /= 3
    return write_hdf5(tmp_path / "ic.hdf5", particles)


def short_run(source, output, **options):
    parameters = {"initial_conditions.file": source, "time.end": 1e-6, "output": output}
    return run(source.parent, parameters, **options)


def snapshot_of(source, ranks=1, **output):
    return short_run(source, output, ranks=ranks).snapshots[0]


def test_the_file_names_its_version_and_parameters(source):
    path = snapshot_of(source, compression=2)
    assert yaml.safe_load(recorded_parameters(path))["output"]["compression"] == 2
    asphodel("convert", path, source, "--overwrite")
    assert recorded_parameters(source) == recorded_parameters(path)
    with h5py.File(path) as file:
        assert file["Asphodel"].attrs["FormatVersion"] == 1
        assert file["Asphodel"].attrs["Version"].decode() in asphodel("--version").stdout
        assert tuple(file["Header"].attrs["NumPart_Total"]) == COUNTS
        assert file["PartType0/Masses"].compression_opts == 2


@pytest.mark.quick
@pytest.mark.parametrize("precision", ["mixed", "single"])
def test_cells_cover_every_particle_with_true_bounds(source, precision):
    with h5py.File(snapshot_of(source, ranks=3, precision=precision)) as file:
        names = "OffsetsInFile", "Counts", "MinPositions", "MaxPositions"
        for group in "PartType0", "PartType2", "PartType5":
            offsets, counts, low, high = (file[f"Cells/{name}/{group}"][:] for name in names)
            positions = file[f"{group}/Coordinates"][:]
            assert len(counts) == 3 + 2 + 1
            np.testing.assert_array_equal([*offsets, len(positions)], [0, *np.cumsum(counts)])
            for cell in np.flatnonzero(counts):
                inside = positions[offsets[cell] :][: counts[cell]]
                np.testing.assert_array_equal(
                    [low[cell], high[cell]], [inside.min(0), inside.max(0)]
                )


@pytest.mark.sanitize
def test_compression_works_with_more_ranks_than_particles(tmp_path):
    particles = sample((2, 1, 0, 0, 0, 0))
    path = snapshot_of(write_hdf5(tmp_path / "ic.hdf5", particles), ranks=5, compression=9)
    for kind, fields in read_hdf5(path).items():
        assert sorted(fields["Masses"]) == sorted(particles[kind]["Masses"])


@pytest.mark.parametrize(
    ("precision", "widths"), [("mixed", [8, 8, 4]), ("single", [4, 4, 4]), ("double", [8, 8, 8])]
)
def test_precision_sets_the_widths(source, precision, widths):
    gas = read_hdf5(snapshot_of(source, precision=precision))[0]
    assert [gas[name].itemsize for name in ("Coordinates", "Velocities", "Masses")] == widths


def test_single_precision_gives_way_to_values_beyond_its_range(tmp_path):
    particles = sample()
    for fields in particles.values():
        fields["Masses"][:] = 2e43
        fields["Coordinates"] *= 1e31
    path = snapshot_of(write_hdf5(tmp_path / "ic.hdf5", particles), ranks=2, precision="single")
    found = read_hdf5(path)
    np.testing.assert_allclose(found[5]["Masses"], 2e43, rtol=1e-6)
    assert np.all((found[0]["Density"] > 0) & (found[0]["Density"] < np.finfo("f4").tiny))
    assert found[0]["Coordinates"].itemsize == 4


def test_fields_select_datasets(source):
    gas = read_hdf5(snapshot_of(source, fields=["masses", "TimeStep"]))[0]
    assert set(gas) == {"Coordinates", "ParticleIDs", "Masses", "TimeStep"}


def test_an_unknown_field_is_refused_with_the_choices(source):
    message = short_run(source, {"fields": ["Mases"]}, status=2).stderr
    assert "'Mases'" in message
    assert "Masses" in message
