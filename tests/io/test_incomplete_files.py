"""Missing parts of a file are never zeros, and what is left unread is named."""

import struct

import h5py
import numpy as np
import pytest

from harness import asphodel
from particle_files import (
    assert_same_particles,
    converted,
    gadget_bytes,
    info,
    read_hdf5,
    refusal,
    sample,
    set_up,
    split,
    without,
    write_hdf5,
)

GAS = 11
ENERGY = "PartType0/InternalEnergy"


def replaced(tmp_path, name, make):
    """The sample, in which `make(file, name)` has made one object anew."""
    path = write_hdf5(tmp_path / "ic.hdf5", sample())
    with h5py.File(path, "a") as file:
        file.pop(name, None)
        make(file, name)
    return path


def linked(link):
    return lambda file, name: file.update({name: link})


def virtual(*pieces):
    """Each piece is (file, dataset, first row, end row), and is taken from the source's start."""

    def make(file, name):
        layout = h5py.VirtualLayout((GAS,), "f8")
        for source, dataset, first, end in pieces:
            layout[first:end] = h5py.VirtualSource(source, dataset, (GAS,))[: end - first]
        file.create_virtual_dataset(name, layout)

    return make


def half_written(file, name):
    file.create_dataset(name, (GAS,), "f8", chunks=(4,))[:8] = 1


@pytest.fixture
def _sources(tmp_path):
    with h5py.File(tmp_path / "other.hdf5", "w") as file:
        file["whole"], file["short"] = sample()[0]["InternalEnergy"], np.ones(5)
        file.create_dataset("unwritten", (GAS,), "f8")
    (tmp_path / "raw").write_bytes(np.ones(5).tobytes())


@pytest.mark.usefixtures("_sources")
@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        (ENERGY, linked(h5py.ExternalLink("gone.hdf5", "u")), "link to u in gone.hdf5"),
        (ENERGY, linked(h5py.SoftLink("/nowhere")), "link to /nowhere"),
        ("PartType1", linked(h5py.ExternalLink("gone.hdf5", "x")), "PartType1 is a link"),
        ("Units", linked(h5py.ExternalLink("other.hdf5", "Units")), "Units is a link"),
        (ENERGY, virtual(("gone.hdf5", "whole", 0, GAS)), "gone.hdf5 is missing"),
        (ENERGY, virtual(("other.hdf5", "absent", 0, GAS)), "cannot read absent"),
        (ENERGY, virtual(("other.hdf5", "short", 0, GAS)), "short is too short"),
        (ENERGY, virtual(("other.hdf5", "unwritten", 0, GAS)), "unwritten was never written"),
        (ENERGY, virtual(("other.hdf5", "whole", 0, 8)), "3 of its values have no source"),
        (ENERGY, virtual((".", ENERGY, 0, GAS)), "in a circle"),
        (ENERGY, lambda f, n: f.create_dataset(n, (GAS,), "f8"), "Energy was never written"),
        (ENERGY, half_written, f"part of {ENERGY} was never written"),
        (ENERGY, lambda f, n: f.create_dataset(n, data=np.ones(GAS), compression="lzf"), "'lzf'"),
        ("PartType2/Velocities", lambda f, n: f.create_dataset(n, (7, 3), "f4"), "never written"),
        ("PartType2/Velocities", linked(np.ones((7, 2))), "2 of the 3 components"),
        ("PartType2/ParticleIDs", lambda f, n: f.create_dataset(n, (7,), "u4"), "never written"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.sanitize
def test_values_that_are_not_there_are_refused(tmp_path, name, make, cause):
    assert cause in refusal(replaced(tmp_path, name, make))


@pytest.mark.usefixtures("_sources")
def test_external_storage_that_is_too_short_is_refused(tmp_path):
    def make(file, name):
        file.create_dataset(name, (GAS,), "f8", external=[(tmp_path / "raw", 0, 8 * GAS)])

    path = replaced(tmp_path, ENERGY, make)
    assert "raw, which is missing or too short" in refusal(path, ranks=3)
    (tmp_path / "raw").write_bytes(sample()[0]["InternalEnergy"].tobytes())
    assert_same_particles(converted(path), sample())


@pytest.mark.usefixtures("_sources")
@pytest.mark.parametrize(
    "make",
    [
        linked(h5py.ExternalLink("other.hdf5", "whole")),
        virtual(("other.hdf5", "whole", 0, GAS)),
        virtual(("/where/it/was/made/other.hdf5", "whole", 0, GAS)),
    ],
)
def test_links_and_virtual_datasets_that_lead_somewhere_are_read(tmp_path, make):
    assert_same_particles(converted(replaced(tmp_path, ENERGY, make), ranks=2), sample())


def test_a_placeholder_for_what_a_run_computes_is_named_and_not_copied(tmp_path):
    path = replaced(tmp_path, "PartType0/Density", half_written)
    assert "PartType0/Density (unreadable)" in set_up(path).stderr
    assert_same_particles(converted(path), without(sample(), "Density"))


def test_a_group_that_only_the_totals_count_is_missed(tmp_path):
    path = write_hdf5(tmp_path / "ic.hdf5", sample(), NumPart_Total=[11, 4, 7, 0, 0, 2])
    with h5py.File(path, "a") as file:
        del file["Header"].attrs["NumPart_ThisFile"]
    assert "PartType1/Coordinates is missing" in refusal(path)


@pytest.mark.parametrize("name", ["Velocities", "InternalEnergy"])
def test_one_member_of_a_set_may_not_lack_what_the_others_have(tmp_path, name):
    first, second = split(sample(), 2)
    write_hdf5(tmp_path / "ic.0.hdf5", first, NumFilesPerSnapshot=2)
    write_hdf5(tmp_path / "ic.1.hdf5", without(second, name), NumFilesPerSnapshot=2)
    assert f"ic.1.hdf5: type 0 has no {name}" in refusal(tmp_path / "ic.0.hdf5", ranks=2)


@pytest.mark.parametrize("ranks", [1, 3])
def test_only_the_types_without_ids_are_numbered(tmp_path, ranks):
    expected = sample((11, 3, 7, 0, 0, 2))
    expected[2]["ParticleIDs"] += 2**40
    largest = int(expected[2]["ParticleIDs"].max())
    stored = expected | without({1: expected[1], 5: expected[5]}, "ParticleIDs")
    expected[1]["ParticleIDs"] = largest + np.array([1, 2, 3])
    expected[5]["ParticleIDs"] = largest + np.array([4, 5])
    path = write_hdf5(tmp_path / "ic.hdf5", stored)
    assert_same_particles(converted(path, ranks=ranks), expected)
    assert "IDs are missing for type 1, type 5" in set_up(path, ranks=ranks).stderr


def test_all_that_is_left_unread_is_named_once(tmp_path):
    particles = sample()
    particles[0] |= {"CurlOfField": np.ones((GAS, 3)), "MaterialIDs": np.ones(GAS)}
    particles[5] |= {"Potential": np.ones(2)}
    path = write_hdf5(tmp_path / "ic.hdf5", particles, {"Tracers": {}})
    with h5py.File(path, "a") as file:
        file["PartType3/Positions"], file["Header/BoxSize"] = np.ones((2, 3)), 1.0
        file["GasParticles"] = h5py.SoftLink("/PartType0")
        file.attrs["gamma"] = 1.4
    names = "Header/BoxSize, PartType0/CurlOfField, PartType0/MaterialIDs, PartType3/Positions, "
    names += "PartType5/Potential, Tracers, the attribute /gamma\n"
    result = set_up(path, ranks=2)
    assert result.stderr.count(f"left unread: {names}") == 1
    assert "a run finds its own: SmoothingLength\n" in result.stdout
    assert names in asphodel("convert", path, tmp_path / "copy.csv").stderr
    assert not asphodel("convert", tmp_path / "set_up.hdf5", tmp_path / "own.csv").stderr


@pytest.mark.parametrize(("labels", "names"), [(True, "BFLD, Z"), (False, "the last 192 bytes")])
def test_gadget_blocks_that_are_left_unread_are_named(tmp_path, labels, names):
    extra = {"HSML": [("BFLD", bytes(12 * GAS)), ("Z", bytes(4 * GAS))]}
    (tmp_path / "ic").write_bytes(gadget_bytes(sample(), labels=labels, extra=extra))
    assert f"left unread: {names}\n" in set_up(tmp_path / "ic").stderr


def test_names_in_another_spelling_and_numbers_as_text_are_read(tmp_path):
    path = tmp_path / "ic.hdf5"
    with h5py.File(path, "w") as file:
        file.create_group("header").attrs.update(box_size="[1, 2, 3.5]", TIME=b"0.25")
        for kind, fields in sample().items():
            for name, values in fields.items():
                file[f"parttype{kind}/{name.lower()}"] = values
    assert (info(path)["box size"], info(path)["time"]) == ("1, 2, 3.5", "0.25")
    assert_same_particles(converted(path), sample())
    assert "unread" not in set_up(path).stderr


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ({"BoxSize": "10 kpc"}, "Header/BoxSize is not a number"),
        ({"BoxSize": np.ones(6)}, "BoxSize has 6 values"),
        ({"Dimension": 2.5}, "not a whole number"),
        ({"UnitMass_in_g": 2.0}, "units are incomplete"),
    ],
)
def test_an_attribute_that_makes_no_sense_does_not_pass_for_absent(tmp_path, header, cause):
    assert cause in refusal(write_hdf5(tmp_path / "ic.hdf5", sample(), **header))


def test_swifts_black_holes_have_their_dynamical_masses(tmp_path):
    stored = sample()
    stored[5] |= {"DynamicalMasses": stored[5].pop("Masses"), "SubgridMasses": np.ones(2)}
    set_up(write_hdf5(tmp_path / "ic.hdf5", stored))
    masses = read_hdf5(tmp_path / "set_up.hdf5")[5]["Masses"]
    np.testing.assert_array_equal(masses, sample()[5]["Masses"])


def test_a_structure_of_a_later_hdf5_is_called_that(tmp_path):
    path = write_hdf5(tmp_path / "ic.hdf5", sample())
    content = path.read_bytes()
    with h5py.File(path) as file:
        # The message starts with its version, its class (contiguous) and the data's address.
        layout = struct.pack("<BBQ", 3, 1, file[ENERGY].id.get_offset())
    path.write_bytes(content.replace(layout, b"\x63" + layout[1:]))
    assert f"{ENERGY}: it was written by a newer HDF5" in refusal(path)
    path.write_bytes(content[:8] + b"\x63" + content[9:])
    assert "newer HDF5" in refusal(path)


def test_another_layout_is_told_from_an_empty_file(tmp_path):
    with h5py.File(tmp_path / "dump.h5", "w") as file:
        file["header/nparttot"], file["particles/xyz"] = 2, np.ones((2, 3))
    message = refusal(tmp_path / "dump.h5")
    assert "PartType0 to PartType5" in message
    assert "holds header, particles. It is a Phantom dump" in message
