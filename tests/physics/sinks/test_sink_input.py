"""How sinks are asked for, read, written and refused."""

import numpy as np
import pytest

from harness import asphodel, load_snapshot, run, write_ic
from restarting import ONE_STEP, complaints, contents
from sinks import SELF_GRAVITY, SINK, UNIT_G, ball, binary, isothermal, run_with, sinks

STAR = sinks([0, 0, 0])
RADIUS = {"sinks": {"accretion_radius": 0.1}}
BRIEF = {"time.end": 0.01}
CREATES = {"accretion_radius": 0.1, "creation_density": 100}
LOCAL = {"type": "locally_isothermal", "aspect_ratio": 0.05, "reference_radius": 1}
NONE = {"sinks": {"enabled": False}}


@pytest.mark.parametrize(
    ("others", "settings", "cause"),
    [
        (STAR, {"sinks": {"accretion_radius": 0}}, "sinks.accretion_radius must be"),
        (sinks([0, 0, 0], AccretionRadius=0.0), RADIUS, "has AccretionRadius = 0"),
        (STAR, {}, "set sinks.accretion_radius"),
        (
            sinks([[0.5, 0, 0], [0, 0, 0], [0.5, 0, 0]]),
            RADIUS,
            "are at the same place, (0.5, 0, 0)",
        ),
        (
            {},
            {**SELF_GRAVITY, "sinks": CREATES | {"creation_density": 0.1}},
            "below the initial density",
        ),
        ({}, {"sinks": CREATES}, "needs gravity.self"),
        ({}, {**SELF_GRAVITY, "sinks": {"creation_density": 100}}, "needs sinks.accretion_radius"),
        ({}, RADIUS, "would never have a sink"),
        (STAR, {"sinks": {"enabled": False, "merger_radius": 1}}, "needs sinks.enabled"),
        (STAR, RADIUS | {"box": {"boundaries": "reflecting_high", "size": 5}}, "cannot have walls"),
        (
            STAR,
            RADIUS | {"gravity.external": {"type": "point_mass", "mass": 1}},
            "external point mass",
        ),
        ({}, NONE | {"eos": LOCAL}, "needs a mass for the gas to orbit"),
        ({}, NONE | {"hydro.disk_alpha": 0.01}, "needs a mass for the gas to orbit"),
        (STAR, RADIUS | {"eos.type": "locally_isothermal"}, "needs eos.aspect_ratio"),
        (STAR, RADIUS | {"cooling.type": "beta"}, "needs cooling.beta"),
        (STAR, RADIUS | {"cooling.beta": 1, "eos": LOCAL}, "needs eos.type: ideal"),
        ({}, NONE | {"time.end_density": 0.01}, "is not above the largest density"),
        ({}, NONE | {"initial_conditions.disk_mass": 1}, "needs 'problem: disk'"),
    ],
)
def test_impossible_settings_get_one_error_and_nothing_is_written(
    tmp_path, others, settings, cause
):
    ranks = 2 if "place" in cause or "below" in cause else 1
    result = run_with(tmp_path, others, BRIEF | settings, ball(7), ranks=ranks, status=2)
    (complaint,) = complaints(result.stderr)
    assert cause in complaint
    assert not contents(result.output)


@pytest.mark.parametrize(
    ("text", "words", "has_sinks"),
    [
        ("sinks:\n", [], True),
        ("sinks: {}\n", [], True),
        ("", ["--set", "sinks.type=5"], True),
        ("sinks:\n", ["--set", "sinks.enabled=false"], False),
        ("sinks: null\n", [], False),
        ("", [], False),
    ],
)
def test_to_name_the_section_turns_sinks_on(tmp_path, text, words, has_sinks):
    write_ic(tmp_path / "ic.hdf5", np.zeros((0, 3)), others=sinks(*binary(1)))
    path = tmp_path / "run.yml"
    path.write_text("initial_conditions: {file: ic.hdf5}\ntime: {end: 0.1}\n" + text)
    asphodel("run", path, *words)
    assert (tmp_path / "out/sinks.csv").exists() == has_sinks
    asphodel(
        "run", tmp_path / "out/used_parameters.yml", "--set", f"output.directory={tmp_path}/again"
    )
    assert (tmp_path / "again/sinks.csv").exists() == has_sinks


@pytest.mark.sanitize
def test_own_radii_and_spins_survive_snapshots_checkpoints_and_conversions(tmp_path):
    datasets = {"AccretionRadius": [0.2, 0.3], "Spin": [[0, 0, 1e-3], [2e-3, 0, 0]]}
    others = {3: sinks(*binary(1), **datasets)[SINK]}
    settings = {"sinks": {"type": 3, "accretion_radius": 0.01}, "time.end": 0.1}
    result = run_with(tmp_path, others, settings, ball(7))
    last = result.snapshot(-1, 3)
    assert list(last["AccretionRadius"]) == [0.2, 0.3]
    assert last["Masses"].sum() > 1.02
    for source in result.snapshots[-1], result.output / "checkpoint.hdf5":
        asphodel("convert", source, tmp_path / "copy.hdf5", "--overwrite")
        copy = load_snapshot(tmp_path / "copy.hdf5", 3)
        for name in "AccretionRadius", "Spin", "Masses", "FormationTime":
            assert np.array_equal(copy[name], last[name])
    # In other units, too.
    units = {"units": {"length": 2, "mass": 1, "time": 1}, "output.precision": "double"}
    again = {"initial_conditions.file": result.snapshots[-1], "sinks.type": 3, "time.end": 0.11}
    start = run(tmp_path / "again", again | units | UNIT_G).snapshot(0, 3)
    assert np.array_equal(start["AccretionRadius"], last["AccretionRadius"] / 2)
    assert np.array_equal(start["Spin"], last["Spin"] / 4)


@pytest.mark.parametrize(
    ("length", "column", "radius"),
    [
        ("", "accretion_radius", 0.25),
        (" [m]", "Accretion Radius", 0.25),
        (" [m]", "AccretionRadius [cm]", 25),
    ],
)
def test_a_table_gives_sinks_their_radii(tmp_path, length, column, radius):
    rows = [f"gas,{x},{y},{z},0,0,0,1e-3,1," for x, y, z in ball(6)]
    rows += [f"sink,0,0,0,0,0,0,1,,{radius}", "sink,3,0,0,0,0.5,0,1,,"]
    names = f"type,x{length},y{length},z{length},vx,vy,vz,mass,u,{column}"
    (tmp_path / "ic.csv").write_text("\n".join([names, *rows]))
    result = run(
        tmp_path, {"initial_conditions.file": tmp_path / "ic.csv", **RADIUS, **UNIT_G, **BRIEF}
    )
    assert result.snapshot(0, SINK)["AccretionRadius"] == pytest.approx([0.25, 0.1])


def test_a_restart_drops_the_rows_after_its_checkpoint_and_cannot_drop_the_sinks(tmp_path):
    path = write_ic(tmp_path / "ic.hdf5", ball(7), others=STAR)
    parameters = {
        "initial_conditions.file": path,
        **RADIUS,
        **UNIT_G,
        **isothermal(0.1),
        "time.end": 0.5,
    }
    whole = (run(tmp_path / "whole", parameters).output / "sinks.csv").read_text()
    table = run(tmp_path, parameters | ONE_STEP).output / "sinks.csv"
    table.write_text(whole[: len(whole) // 2].replace("\n", "\r\n"))
    refusal = run(tmp_path, parameters | NONE, "--restart", "--force", status=2)
    assert "sinks.enabled" in refusal.stderr
    run(tmp_path, parameters, "--restart")
    assert table.read_text() == whole


def test_overwrite_replaces_the_table_of_an_earlier_run_but_no_file_of_the_users(tmp_path):
    settings = {"initial_conditions.problem": "pythagorean", "time.end": 0.1}
    table = run(tmp_path, settings).output / "sinks.csv"
    first = table.read_text()
    run(tmp_path, settings, "--overwrite")
    assert table.read_text() == first
    table.write_text("name,mass\nSirius,2\n")
    assert "sinks.csv" in run(tmp_path, settings, "--overwrite", status=2).stderr
    assert table.read_text() == "name,mass\nSirius,2\n"
    without_sinks = {"initial_conditions": {"problem": "box", "resolution": 8}, "time.end": 1e-3}
    run(tmp_path, without_sinks, "--overwrite")
    assert table.read_text() == "name,mass\nSirius,2\n"
