"""The spectra and the catalogs that a run writes with its snapshots, and their directory."""

import os
import re
import shlex
import shutil

import numpy as np
import pytest

from analyses import analyze, assert_same_catalog, read_catalog
from asphodel import Run, read_groups, read_power_spectrum
from asphodel.plot import command
from harness import BINARY, MPI_ENVIRONMENT, REPOSITORY, asphodel, load_csv, run
from restarting import BLAST, ONE_STEP, contents

BOX = {
    "initial_conditions": {"problem": "lcdm", "resolution": 8, "gas": True},
    "box.size": 4,
    "time.start_redshift": 9,
    "time.end_redshift": 3,
    "output.snapshot_redshifts": [5],
}
BOTH = {
    **BOX,
    "output.power_spectrum": True,
    "output.power_spectrum_mesh": 12,
    "output.groups": True,
    "output.group_linking_length": "0.25 Mpc/h",
    "output.group_min_members": 4,
}
NAMES = ["groups_0001.hdf5", "power_spectrum_0001.csv"]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return run(tmp_path_factory.mktemp("whole"), BOTH).output


@pytest.fixture(scope="module")
def killed(tmp_path_factory, whole):
    """As if between the last snapshot and its catalog, with a checkpoint of the first step."""
    out = run(tmp_path_factory.mktemp("killed"), BOTH | ONE_STEP).output
    for name in [*NAMES, "snapshot_0001.hdf5", "snapshot_0002.hdf5", "power_spectrum_0002.csv"]:
        shutil.copy(whole / name, out)
    (out / "groups_0002.hdf5.partial").write_text("half")
    (out / "status").write_text("running\n")
    return out


def analyses_in(directory):
    return sorted(path.name for stem in ("groups", "power") for path in directory.glob(f"{stem}*"))


def test_a_snapshot_gives_what_its_run_wrote_beside_it(whole, tmp_path):
    snapshot = tmp_path / "snapshot_0002.hdf5"
    shutil.copy(whole / snapshot.name, snapshot)
    asphodel("groups", snapshot, cwd=tmp_path)
    catalog = read_catalog(tmp_path / "groups_0002.hdf5")
    assert catalog["Ngroups_Total"] > 2
    assert catalog["Redshift"] == pytest.approx(3)
    assert_same_catalog(catalog, read_catalog(whole / "groups_0002.hdf5"))
    spectrum = load_csv(whole / "power_spectrum_0002.csv")
    assert analyze("power", snapshot).tobytes() == spectrum.tobytes()

    asphodel("convert", snapshot, tmp_path / "gadget.hdf5", "--format", "gadget_hdf5")
    settings = "group_linking_length=250 kpc/h", "group_min_members=4"
    foreign = analyze("groups", tmp_path / "gadget.hdf5", *settings)
    assert list(foreign["ID"]) == list(catalog["ID"])
    assert foreign["GroupVel"] == pytest.approx(catalog["GroupVel"], rel=1e-5)


@pytest.mark.sanitize
def test_a_restart_after_a_kill_writes_the_same_on_other_ranks(whole, killed, tmp_path):
    out = shutil.copytree(killed, tmp_path / "out")
    run(tmp_path, BOTH, "--restart", ranks=2)
    assert analyses_in(out) == analyses_in(whole)
    assert len(analyses_in(out)) == 6
    assert not list(out.glob("earlier*"))
    for path in out.glob("groups*"):
        assert_same_catalog(read_catalog(path), read_catalog(whole / path.name))
    for path in out.glob("power*"):
        assert path.read_text() == (whole / path.name).read_text()


@pytest.mark.parametrize("snapshots_are_deleted", [False, True])
def test_a_restart_puts_aside_what_it_may_not_write_again(killed, tmp_path, snapshots_are_deleted):
    out = shutil.copytree(killed, tmp_path / "out")
    for path in out.glob("snapshot_000[12].hdf5") if snapshots_are_deleted else []:
        path.unlink()
    run(tmp_path, (BOTH if snapshots_are_deleted else BOX) | ONE_STEP, "--restart")
    assert analyses_in(out) == ["groups_0000.hdf5", "power_spectrum_0000.csv"]
    assert analyses_in(out / "earlier_1") == [*NAMES, "power_spectrum_0002.csv"]


def test_overwrite_clears_the_runs_own_and_no_others(whole, tmp_path):
    out = shutil.copytree(whole, tmp_path / "out")
    shutil.copy(out / "power_spectrum_0000.csv", out / "power_spectrum_0001.csv")
    asphodel("groups", "snapshot_0001.hdf5", "--overwrite", cwd=out)
    before = contents(out)
    refusal = run(tmp_path, BOTH, "--overwrite", status=2).stderr
    assert "groups_0001.hdf5 was not written by a run in that directory" in refusal
    assert contents(out) == before
    run(tmp_path, BOX | ONE_STEP, "--overwrite")
    assert analyses_in(out) == NAMES
    assert all((out / name).read_bytes() == before[name] for name in NAMES)


@pytest.mark.parametrize(
    ("key", "flags", "cause"),
    [("groups", [], "three dimensions"), ("power_spectrum", ["--dry-run"], "on three axes")],
)
def test_what_cannot_be_made_is_refused_before_the_run(tmp_path, key, flags, cause):
    result = run(tmp_path, BLAST | {f"output.{key}": True}, *flags, status=2)
    assert len(result.stderr.splitlines()) == 1
    assert "params.yml:" in result.stderr
    assert cause in result.stderr
    assert not list(result.output.glob("[!.]*"))


def test_python_reads_and_draws_them_in_physical_units(whole, tmp_path, monkeypatch):
    snapshot, side = Run(whole)[-1], 4 / 0.6766
    groups, spectrum = read_groups(snapshot), read_power_spectrum(snapshot)
    dark = np.isin(snapshot["ParticleIDs", 1], groups.members(1, 1))
    assert dark.sum() == len(groups.members(1)) - len(groups.members(1, 0)) > 0
    mass = snapshot["Masses", 1][dark].sum().to_value("Msun")
    assert groups["GroupMassType"][1, 1].to_value("Msun") == pytest.approx(mass)

    k, power = snapshot.plot("power_spectrum", units="Mpc").axes[0].lines[0].get_data()
    assert k[0] == pytest.approx(2 * np.pi / side * (6 + 12 * 2**0.5) / 18)
    assert power == pytest.approx(spectrum.power.d * (side / 4) ** 3)
    assert snapshot.plot("mass_function").axes[0].get_title() == "a = 0.25"
    masses, density = snapshot.plot("mass_function", units="Mpc").axes[0].lines[0].get_data()
    assert masses == pytest.approx(groups["GroupMass"].to_value("Msun"))
    assert density[-1] == pytest.approx(len(groups) / side**3)

    # The manual's examples, on a run that has written neither.
    shutil.copytree(whole, tmp_path / "out", ignore=shutil.ignore_patterns("groups*", "power*"))
    monkeypatch.chdir(tmp_path)
    for name, value in (
        MPI_ENVIRONMENT | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
    ).items():
        monkeypatch.setenv(name, value)
    page, names = (REPOSITORY / "docs/analysis.md").read_text(), {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert list(names["groups"].ids) == list(groups.ids)
    assert list(names["spectrum"].power.d) == list(spectrum.power.d)
    lines = re.findall(r"^asphodel-plot (.*)", page, re.MULTILINE)
    assert [command.main(shlex.split(line)) for line in lines] == [0, 0]
