"""`convert` and `ic` never write over a file that they read, however it is named."""

import h5py
import pytest

from harness import asphodel, write_parameters
from particle_files import sample, split, write_hdf5


@pytest.fixture
def inputs(tmp_path):
    """A set of two files, whose second draws on three more."""
    first, second = split(sample(), 2)
    write_hdf5(tmp_path / "ic.0.hdf5", first, NumFilesPerSnapshot=2)
    write_hdf5(tmp_path / "ic.1.hdf5", second, NumFilesPerSnapshot=2)
    write_hdf5(tmp_path / "source.hdf5", second)
    with h5py.File(tmp_path / "linked.hdf5", "w") as file:
        layout = h5py.VirtualLayout((5,), "f8")
        layout[:] = h5py.VirtualSource("source.hdf5", "PartType0/Masses", (5,))
        file.create_virtual_dataset("masses", layout)
    with h5py.File(tmp_path / "between.hdf5", "w") as file:
        file["masses"] = h5py.ExternalLink("linked.hdf5", "masses")
    with h5py.File(tmp_path / "ic.1.hdf5", "a") as file:
        del file["PartType0/Masses"]
        file["PartType0/Masses"] = h5py.ExternalLink("between.hdf5", "masses")
    (tmp_path / "soft.hdf5").symlink_to("ic.0.hdf5")
    for name in "hard.hdf5", "side.xmf", "staged.hdf5.partial":
        (tmp_path / name).hardlink_to(tmp_path / "ic.1.hdf5")
    write_parameters(tmp_path / "run.yml", {"initial_conditions.file": "ic"})
    return tmp_path


def assert_refused(directory, *arguments, ranks=1):
    before = {path: path.read_bytes() for path in directory.iterdir()}
    result = asphodel(*arguments, "--overwrite", status=2, ranks=ranks)
    assert result.stderr.count("is never written over") == 1
    assert {path: path.read_bytes() for path in directory.iterdir()} == before


@pytest.mark.parametrize(("command", "source"), [("convert", "ic"), ("ic", "run.yml")])
@pytest.mark.parametrize(
    "output", ["ic.0", "ic.1", "between", "linked", "source", "soft", "hard", "side", "staged"]
)
def test_no_part_of_the_particles_is_written_over(inputs, command, source, output):
    assert_refused(inputs, command, inputs / source, inputs / f"{output}.hdf5")


def test_the_parameters_and_the_profile_are_not_written_over(tmp_path):
    (tmp_path / "star").write_text("0 1\n1 1\n")
    sphere = {"initial_conditions": {"problem": "sphere", "profile": "star", "resolution": 4}}
    path = write_parameters(tmp_path / "run.yml", sphere)
    assert_refused(tmp_path, "ic", path, path, ranks=2)
    assert_refused(tmp_path, "ic", path, tmp_path / "star")


def test_a_file_that_is_no_input_is_replaced(inputs):
    (inputs / "ic.2.hdf5").write_text("of an earlier, larger set")
    asphodel("convert", inputs / "ic", inputs / "ic.2.hdf5", "--overwrite")
    assert h5py.is_hdf5(inputs / "ic.2.hdf5")
