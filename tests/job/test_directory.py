"""A job removes only what a run wrote, never its input, and only when it is told to."""

import shutil
import signal

import h5py
import pytest

from harness import Run, asphodel, finish, lattice, run, write_ic
from restarting import BLAST, ENDLESS, ONE_STEP, assert_same_run, contents, launch, wait_until

pytestmark = pytest.mark.sanitize
FLAGS = [(), ("--overwrite",), ("--restart",)]
SHORT = {**BLAST, "time.end": 0.001}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return run(tmp_path_factory.mktemp("whole"), BLAST)


@pytest.fixture
def out(whole, tmp_path):
    return shutil.copytree(whole.output, tmp_path / "out")


def assert_refused(directory, parameters, *arguments, message, **options):
    before = contents(directory / "out")
    assert message in run(directory, parameters, *arguments, status=2, **options).stderr
    assert contents(directory / "out") == before


def assert_kept(before, directory, pattern="snapshot"):
    wanted = {name: data for name, data in before.items() if name.startswith(pattern)}
    assert wanted
    assert wanted.items() <= contents(directory).items()


@pytest.mark.quick
def test_overwrite_replaces_a_moved_run_and_nothing_else(out, tmp_path):
    shutil.copy(out / "snapshot_0003.hdf5", out / "snapshot_0099.hdf5")
    asphodel("convert", out / "snapshot_0001.hdf5", out / "snapshot_0050.hdf5")
    write_ic(out / "snapshot_001.hdf5", lattice(2))
    (out / "notes.txt").write_text("mine")
    foreign = {"snapshot_0099.hdf5", "snapshot_0050.hdf5", "snapshot_0050.xmf"}
    foreign |= {"snapshot_001.hdf5", "notes.txt"}
    before = contents(out)
    run(tmp_path, SHORT, "--overwrite", ranks=2)
    after = contents(out)
    assert all(after[name] == before[name] for name in foreign)
    assert set(after) - foreign == set(contents(run(tmp_path / "fresh", SHORT).output))


@pytest.mark.parametrize("flags", FLAGS)
@pytest.mark.parametrize(
    "name",
    [
        "snapshot_0001.hdf5",
        "snapshot_0000.xmf",
        "statistics.csv",
        "timings.csv",
        "exact_solution.csv",
        "used_parameters.yml",
        "status",
    ],
)
def test_a_foreign_file_in_the_way_is_refused(tmp_path, name, flags):
    path = write_ic(tmp_path / "out" / name, lattice(2))
    if not name.endswith(".hdf5"):
        path.write_text("x,y\n1,2\n")
    assert_refused(tmp_path, BLAST, *flags, message=f"{name} was not written by a run")


@pytest.mark.parametrize("way", ["name", "stem", "link", "hard link", "external link"])
def test_an_input_is_never_removed(out, tmp_path, way):
    source, name = out / "snapshot_0002.hdf5", tmp_path / "ic.hdf5"
    if way == "link":
        name.symlink_to(source)
    elif way == "hard link":
        name.hardlink_to(source)
    elif way == "external link":
        with h5py.File(shutil.copy(source, name), "r+") as file:
            del file["PartType0"]
            file["PartType0"] = h5py.ExternalLink(source, "PartType0")
    else:
        name = source if way == "name" else source.with_suffix("")
    parameters = {"initial_conditions.file": name, "time.end": 0.041}
    assert_refused(tmp_path, parameters, "--overwrite", message="is an input of this run")


def test_an_edited_record_that_serves_as_the_parameter_file_is_kept(tmp_path):
    record = run(tmp_path, SHORT).output / "used_parameters.yml"
    text = "# my remarks\n" + record.read_text()
    record.write_text(text)
    asphodel("run", record, "--overwrite")
    assert (tmp_path / "out/earlier_1/used_parameters.yml").read_text() == text


def test_the_old_run_stays_if_the_new_one_cannot_take_a_step(out, tmp_path):
    hopeless = {**BLAST, "time.fixed_step": 0.02}
    assert_refused(tmp_path, hopeless, "--overwrite", message="time.fixed_step", ranks=2)


@pytest.mark.parametrize("status", ["failed", "running"])
def test_a_run_that_starts_again_puts_the_old_one_aside(whole, out, tmp_path, status):
    for number in (1, 2):
        (out / "checkpoint.hdf5").unlink()
        (out / "status").write_text(f"{status}\n")
        before = contents(out)
        result = run(tmp_path, BLAST, "--restart")
        assert f"kept in {out}/earlier_{number}" in result.stderr
        for pattern in ("snapshot", "statistics", "timings", "used_parameters"):
            assert_kept(before, out / f"earlier_{number}", pattern)
        assert_same_run(result, whole)


@pytest.fixture
def rewound(tmp_path):
    """A finished run whose user has gone back to an early checkpoint."""
    out = run(tmp_path, {**BLAST, **ONE_STEP}).output
    run(tmp_path, BLAST, "--restart")
    (out / "checkpoint_previous.hdf5").rename(out / "checkpoint.hdf5")
    (out / "status").write_text("stopped\n")
    return out


@pytest.mark.parametrize(
    "change", [{"hydro.alpha": 2}, {"output.snapshot_interval": 0.03}, {"time.end": 0.05}]
)
def test_a_restart_with_other_settings_keeps_the_later_snapshots(rewound, tmp_path, change):
    before = contents(rewound)
    run(tmp_path, {**BLAST, **change}, "--restart", "--force", ranks=2)
    for pattern in ("snapshot_0001", "snapshot_0003", "statistics", "used_parameters"):
        assert_kept(before, rewound / "earlier_1", pattern)
    assert_kept(before, rewound, "snapshot_0000")
    assert len(run(tmp_path, SHORT, "--overwrite").snapshots) == 2
    assert_kept(before, rewound / "earlier_1", "snapshot_0003")


def test_a_restart_that_repeats_the_run_puts_nothing_aside(whole, rewound, tmp_path):
    result = run(tmp_path, {**BLAST, "checkpoint.interval_seconds": 99}, "--restart")
    assert not result.stderr
    assert_same_run(result, whole)


def test_a_file_that_takes_a_snapshots_name_during_the_run_is_kept(tmp_path):
    process = launch(tmp_path, {**BLAST, "time.max_step": 2e-5})
    out = tmp_path / "out"
    wait_until((out / "snapshot_0000.hdf5").exists, "the first snapshot")
    (out / "snapshot_0003.hdf5").write_text("mine")
    assert "does not open" in finish(process).stderr
    assert (out / "earlier_1/snapshot_0003.hdf5").read_text() == "mine"
    assert Run(out).snapshot()["Time"] == BLAST["time.end"]


@pytest.mark.any_stack
def test_a_job_follows_its_directory_when_that_is_renamed(tmp_path):
    process = launch(tmp_path, ENDLESS, ranks=2)
    try:
        wait_until((tmp_path / "out/snapshot_0000.xmf").exists, "the first snapshot")
        moved = (tmp_path / "out").rename(tmp_path / "moved")
        before = contents(run(tmp_path, SHORT).output)
        (moved / "stop").touch()
        finish(process)
    finally:
        process.send_signal(signal.SIGTERM)
    assert contents(tmp_path / "out") == before
    assert Run(moved).status == "stopped"
    assert "all correct" in asphodel("info", moved / "checkpoint.hdf5").stdout


def quoted(text):
    return "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines())


def reordered(text):
    return "".join(",".join(line.split(",")[::-1]) + "\n" for line in text.splitlines())


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\r\n").rstrip(),
        lambda text: text.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        lambda text: text.replace(",", "\t"),
        quoted,
        reordered,
    ],
    ids=["windows", "decimal commas", "tabs", "quotes", "reordered"],
)
def test_tables_that_a_spreadsheet_has_saved_are_continued(whole, tmp_path, save):
    out = run(tmp_path, {**BLAST, "time.end": 0.02}).output
    for path in (out / "statistics.csv", out / "timings.csv"):
        path.write_bytes(save(path.read_text()).encode())
    result = run(tmp_path, BLAST, "--restart")
    assert not result.stderr
    assert_same_run(result, whole)


@pytest.mark.parametrize("addition", [",mine\n", "\n# mine\n"])
def test_what_the_user_added_to_a_table_is_kept_aside(whole, tmp_path, addition):
    path = run(tmp_path, {**BLAST, "time.end": 0.02}).output / "statistics.csv"
    text = path.read_text().replace("\n", addition)
    path.write_text(text)
    assert_same_run(run(tmp_path, BLAST, "--restart"), whole)
    assert (tmp_path / "out/earlier_1/statistics.csv").read_text() == text


def test_snapshots_that_state_no_name_and_run_are_replaced_but_not_their_copies(out, tmp_path):
    (out / "checkpoint.hdf5").unlink()
    for path in Run(out).snapshots:
        with h5py.File(path, "r+") as file:
            del file["Asphodel"].attrs["NameInRun"], file["Asphodel"].attrs["Run"]
    shutil.copy(out / "snapshot_0003.hdf5", out / "snapshot_0100.hdf5")
    result = run(tmp_path, SHORT, "--overwrite")
    assert [path.stem[-4:] for path in result.snapshots] == ["0000", "0001", "0100"]


@pytest.mark.parametrize("has_checkpoint", [True, False])
def test_a_snapshot_of_an_earlier_run_under_the_same_path_stays(tmp_path, has_checkpoint):
    parameters = {"initial_conditions.file": "ic.hdf5", "output.snapshot_interval": 0.01}
    write_ic(tmp_path / "ic.hdf5", lattice(5), box=1.0)
    old = run(tmp_path, {**parameters, "time.end": 0.03}).output.rename(tmp_path / "old")
    write_ic(tmp_path / "ic.hdf5", lattice(5), box=1.0, InternalEnergy=2.0)
    out = run(tmp_path, {**parameters, "time.end": 0.01}).output
    if not has_checkpoint:
        (out / "checkpoint.hdf5").unlink()
    stranger = (old / "snapshot_0003.hdf5").rename(out / "snapshot_0003.hdf5")
    run(tmp_path, {**parameters, "time.end": 0.01}, "--overwrite")
    assert stranger.exists()


def test_a_moved_and_forced_run_is_still_one_run(out, tmp_path):
    run(tmp_path, {**BLAST, "hydro.alpha": 2, "time.end": 0.07}, "--restart", "--force")
    assert len(run(tmp_path, SHORT, "--overwrite").snapshots) == 2


def test_a_damaged_snapshot_does_not_hold_up_a_restart(whole, rewound, tmp_path):
    (rewound / "snapshot_0002.hdf5").write_bytes(b"")
    result = run(tmp_path, BLAST, "--restart")
    assert "snapshot_0002.hdf5 does not open" in result.stderr
    assert_same_run(result, whole)


@pytest.mark.parametrize("has_checkpoint", [True, False])
def test_statistics_are_kept_where_the_snapshots_were_archived(rewound, tmp_path, has_checkpoint):
    for path in rewound.glob("snapshot*"):
        path.unlink()
    if not has_checkpoint:
        (rewound / "checkpoint.hdf5").unlink()
    (rewound / "status").write_text("failed\n")
    before = contents(rewound)
    run(tmp_path, {**BLAST, **ONE_STEP, "hydro.alpha": 2}, "--restart", "--force")
    assert_kept(before, rewound / "earlier_1", "statistics")
