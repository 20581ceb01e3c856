"""What the emulated GPU shows beyond its bits, which tests/engine/test_one_answer.py compares."""

import re
import subprocess
import sys

import numpy as np
import pytest

from harness import BINARY, EVERYTHING, REPOSITORY, lattice, run, run_problem, write_ic
from layouts import EMULATED
from restarting import BLAST, ONE_STEP, assert_same_run, complaints


def device_use(result):
    """The bytes that it held, and those that it exchanged with the host."""
    found = re.search(
        r"held up to (\S+) MB, ran \d+ kernels, and exchanged (\S+) MB", result.stdout
    )
    return 1e6 * float(found[1]), 1e6 * float(found[2])


@pytest.mark.parametrize(
    ("problem", "resolution", "settings", "step"),
    [
        ("sound_wave", 4096, {"kernel.dim": 1}, 2e-5),
        ("evrard", 8, {}, 2e-3),
        # The statistics of a run with sinks are summed on the host.
        ("disk", 14, {"output.statistics_interval": 100}, 2e-2),
    ],
)
def test_the_particles_stay_on_the_device(tmp_path, problem, resolution, settings, step):
    """A run of twice the steps has the same start and snapshots, and more rows of statistics. Any
    step that fetched the particles would move over 100 bytes for each."""
    moved, updates = [], []
    for steps in (20, 40):
        times = {"time": {"fixed_step": step, "end": steps * step}}
        result = run_problem(
            tmp_path / str(steps), problem, resolution, settings | times | EMULATED
        )
        moved.append(device_use(result)[1])
        updates.append(result.table("timings")["active"].sum())
    assert 0 < np.diff(moved)[0] / np.diff(updates)[0] < 30


def test_they_stay_there_in_individual_steps_too(tmp_path):
    """The limiter is at work. What does travel follows the active particles, which are few."""
    moved, steps = [], []
    for end in (0.002, 0.006):
        settings = {"kernel.dim": 2, "time.end": end, "output.statistics_interval": 1} | EMULATED
        result = run_problem(tmp_path / str(end), "sedov", 96, settings)
        moved.append(device_use(result)[1])
        steps.append(len(result.table("timings")))
    assert 0 < np.diff(moved)[0] / np.diff(steps)[0] / 96**2 < 5


def test_a_snapshot_takes_the_particles_to_the_host_and_back_once(tmp_path):
    """They have 217 bytes each, so a third copy would make 651."""
    moved = []
    for snapshots in (1, 2):
        times = {"time": {"fixed_step": 1e-5, "end": 4e-5}, "kernel.dim": 1}
        outputs = {"output": {"snapshot_interval": 4e-5 / snapshots, "statistics_interval": 1}}
        settings = times | outputs | EMULATED
        moved.append(
            device_use(run_problem(tmp_path / str(snapshots), "sound_wave", 4096, settings))[1]
        )
    assert 434 <= np.diff(moved)[0] / 4096 < 500


def test_the_memory_allows_150_million_particles_in_80_gb(tmp_path):
    """Small tiles leave out the lists whose memory does not grow with a run."""
    tiles = {"parallel.tile_particles": 64}
    result = run_problem(tmp_path, "box", 24, EMULATED | ONE_STEP | tiles)
    assert device_use(result)[0] / 24**3 * 150e6 < 0.9 * 80e9


@pytest.mark.quick
@pytest.mark.sanitize
def test_a_run_moves_between_the_cpu_and_the_device(tmp_path):
    blast = BLAST | EVERYTHING | {"time.end": 0.02, "output.snapshot_interval": 0.01}
    expected = run(tmp_path / "whole", blast)
    run(tmp_path, blast | ONE_STEP)
    run(tmp_path, blast | EMULATED | {"time.end": 0.01}, "--restart", ranks=2)
    run(tmp_path, blast | EMULATED | ONE_STEP, "--restart", threads=2)
    assert_same_run(run(tmp_path, blast, "--restart"), expected)


@pytest.mark.sanitize
def test_no_list_is_too_long(tmp_path):
    """A lone particle has a whole clump for neighbors, and gravity opens every node. The smallest
    tiles take the long lists one by one."""
    random = np.random.default_rng(1)
    positions = np.vstack([random.normal(size=(700, 3)), [[30, 0, 0]]])
    settings = EVERYTHING | {
        "initial_conditions.file": write_ic(tmp_path / "ic.hdf5", positions),
        "time": {"end": 2e-3, "fixed_step": 1e-3},
        "kernel": {"family": "wendland_c6", "neighbors": 250},
        "gravity": {"self": True, "softening": 0.01, "tolerance": 1e-6},
    }
    expected = run(tmp_path / "cpu", settings)
    tiles = {"parallel": {"device": "emulated", "tile_particles": 1}}
    assert_same_run(run(tmp_path / "device", settings | tiles), expected)


def light_particle():
    return {"Masses": np.append(1e-30, np.ones(215))}


def hot_particle():
    return {"InternalEnergy": np.append(1e35, np.ones(215))}


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("positions", "datasets", "settings"),
    [
        (lattice(6), light_particle(), {}),
        (np.vstack([lattice(6), np.full((60, 3), 0.3)]), {}, {}),
        (lattice(6), hot_particle(), {}),
        (lattice(6), {"Velocities": 1e3 * np.sin(40 * lattice(6))}, {"time.fixed_step": 0.1}),
    ],
    ids=["light", "coincident", "hot", "fast"],
)
def test_a_fault_is_explained_as_on_the_cpu(tmp_path, positions, datasets, settings):
    path = write_ic(tmp_path / "ic.hdf5", positions, box=1.0, **datasets)
    settings = settings | {"initial_conditions.file": path, "time.end": 1}
    said = [
        complaints(run(tmp_path, settings | device, "--overwrite", status=None).stderr)
        for device in ({}, EMULATED)
    ]
    assert len(said[0]) == 1
    assert said[1] == said[0]


def test_verlet_lists_are_refused(tmp_path):
    lists = {"neighbor_search.type": "linked_list"}
    (complaint,) = complaints(run(tmp_path, BLAST | EMULATED | lists, status=2).stderr)
    assert "a GPU has no neighbor_search.type: linked_list; use tree" in complaint


def check_script(directory, program):
    script = [sys.executable, REPOSITORY / "tools/bench/gpu.py", "--trial", "--asphodel", program]
    return subprocess.run(script, cwd=directory, capture_output=True, text=True, timeout=300)


def test_the_script_for_a_card_reports_bits_and_speed(tmp_path):
    result = check_script(tmp_path, BINARY)
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.count("the same bits") == 10
    assert len(re.findall(r"\(wanted: .*\)", result.stdout)) == 6


def test_the_script_for_a_card_notices_other_bits(tmp_path):
    wrapper = tmp_path / "asphodel"
    nudge = '[[ $* == *emulated* ]] && set -- "$@" --set time.courant=0.04'
    wrapper.write_text(f'#!/bin/bash\n{nudge}\nexec "{BINARY}" "$@"\n')
    wrapper.chmod(0o755)
    result = check_script(tmp_path, wrapper)
    assert result.returncode == 1
    assert "sod: DIFFERENT" in result.stdout
