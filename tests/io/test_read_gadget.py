"""GADGET binary files as initial conditions."""

import struct

import numpy as np
import pytest

from particle_files import (
    assert_same_particles,
    converted,
    gadget_bytes,
    gadget_header,
    info,
    refusal,
    sample,
    split,
    without,
)

JUNK = bytes(range(44))


def saved(path, content):
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"order": ">", "real": "f8", "ids": "u8"},
        {"real": "f2"},
        {"labels": True, "order": ">", "extra": {"VEL": [("INFO", b"abc")], "U": [("NE", JUNK)]}},
        {"cooling": 1, "extra": {"RHO": [("NE", JUNK), ("NH", JUNK)], "HSML": [("SFR", JUNK)]}},
        {"new": True, "labels": True},
        {"new": True, "order": ">"},
    ],
    ids=["plain", "wide", "half", "labeled", "cooling", "gadget4-labeled", "gadget4"],
)
def test_every_form_gives_the_same_particles(tmp_path, form):
    path = saved(tmp_path / "ic", gadget_bytes(sample(), **form))
    assert_same_particles(converted(path), sample())


@pytest.mark.sanitize
def test_a_set_reads_like_one_file_with_masses_from_table_and_block(tmp_path):
    expected = sample()
    expected[2]["Masses"][:] = 0.75
    stored = expected | {2: without(expected, "Masses")[2]}
    for number, part in enumerate([*split(stored, 3), {}]):
        content = gadget_bytes(part, masses=(0, 9, 0.75, 0, 0, 0), files=4)
        saved(tmp_path / f"ic.{number}", content)
    assert_same_particles(converted(tmp_path / "ic", ranks=3), expected)
    assert_same_particles(converted(tmp_path / "ic.1"), expected)
    (tmp_path / "ic.2").unlink()
    assert "ic.2: cannot read: No such file" in refusal(tmp_path / "ic.0", ranks=3)


def test_the_header_is_understood(tmp_path):
    header = {"time": 0.25, "redshift": 3, "box": 50, "entropy": 1}
    report = info(saved(tmp_path / "ic", gadget_bytes(sample(), **header)))
    assert report["time"] == "0.25 (a scale factor: the file is cosmological)"
    assert report["box size"] == "50, 50, 50"
    assert "entropy" in report["fields"]
    assert info(saved(tmp_path / "ic", gadget_bytes(sample(), time=1, box=1)))["time"] == "1"


WHOLE = gadget_bytes(without(sample(), "Density", "SmoothingLength"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (WHOLE[:100], "header is truncated"),
        (WHOLE[:600], "truncated or damaged in its VEL block"),
        (WHOLE[:-1], "truncated or damaged in its U block"),
        (WHOLE[:-52], "no U block"),
        (WHOLE[:4] + b"\xff\xff\xff\x7f" + WHOLE[8:], "POS block has 240 bytes"),
        (gadget_bytes(without(sample(), "Masses"), labels=True), "no MASS block"),
        (gadget_bytes(sample(), files=2), "one of 2 files"),
        (gadget_bytes({}), "no particles"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(tmp_path, content, cause):
    assert cause in refusal(saved(tmp_path / "ic", content))


def test_blocks_may_be_longer_than_their_markers_can_count(tmp_path):
    count = 2**31 + 5
    header = gadget_header((0, count, 0, 0, 0, 0), masses=(0, 1, 0, 0, 0, 0))
    with (tmp_path / "sparse").open("wb") as file:
        file.write(struct.pack("<I256sI", 256, header, 256))
        for length in np.array([12, 12, 4]) * count:
            file.write(struct.pack("<I", length % 2**32))
            file.seek(length, 1)
            file.write(struct.pack("<I", length % 2**32))
    report = info(tmp_path / "sparse")
    (tmp_path / "sparse").unlink()
    assert report["type 1"] == f"{count} collisionless particles"
