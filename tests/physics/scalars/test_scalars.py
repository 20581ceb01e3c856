"""Passive scalars: which are read, how they diffuse, and what they leave alone."""

import h5py
import numpy as np
import pytest

from harness import EVERYTHING, asphodel, lattice, load_snapshot, run, run_problem, write_ic
from restarting import ONE_STEP, complaints


def add_datasets(path, **datasets):
    with h5py.File(path, "a") as file:
        for name, values in datasets.items():
            file[f"PartType0/{name}"] = values
    return path


def grid(per_side, dimension):
    points = (np.indices([per_side] * dimension).reshape(dimension, -1).T + 0.5) / per_side
    return np.pad(points, ((0, 0), (0, 3 - dimension)))


@pytest.mark.quick
def test_metals_are_carried_unasked_and_change_nothing_else(tmp_path):
    random = np.random.default_rng(1)
    metals, age = random.uniform(0, 0.02, (216, 11)), random.uniform(size=216)
    start = write_ic(tmp_path / "ic.hdf5", lattice(6), box=1.0, InternalEnergy=1 + age, Age=age)
    add_datasets(start, Metallicity=metals)
    settings = EVERYTHING | {"initial_conditions.file": start, "time.end": 0.2}
    carried = run(tmp_path / "a", settings, ranks=2)
    end = carried.snapshot()
    assert np.array_equal(end["Metallicity"], metals)
    assert "Age" not in end
    assert "Metallicity" not in carried.stderr
    assert carried.table("statistics")["Metallicity_7_mass"] == pytest.approx(metals[:, 7].mean())

    plain = run(tmp_path / "b", settings | {"scalars.names": []}).snapshot()
    mixed = run(tmp_path / "c", settings | {"scalars.turbulent_diffusion": 0.1}).snapshot()
    assert "Metallicity" not in plain
    assert not np.array_equal(mixed["Metallicity"], metals)
    for name in ("Coordinates", "Velocities", "InternalEnergy"):
        assert np.array_equal(plain[name], end[name])
        assert np.array_equal(plain[name], mixed[name])


@pytest.mark.parametrize(("dimension", "per_side"), [(1, 64), (2, 32), (3, 20)])
@pytest.mark.parametrize("scheme", ["modern", "classic"])
def test_a_sine_decays_at_the_exact_rate(tmp_path, dimension, per_side, scheme):
    positions = grid(per_side, dimension)
    wave = np.sin(2 * np.pi * positions[:, 0])
    start = write_ic(tmp_path / "ic.hdf5", positions, box=1.0, InternalEnergy=1e-4, Dye=1 + wave)
    settings = {"initial_conditions.file": start, "kernel.dim": dimension, "time.end": 0.5}
    result = run(tmp_path, settings | {"hydro.scheme": scheme, "scalars.diffusivity": 0.05})
    amplitude = 2 * np.mean(result.snapshot()["Dye"] * wave)
    assert -np.log(amplitude) == pytest.approx(0.05 * (2 * np.pi) ** 2 * 0.5, rel=0.05)


def test_a_wall_lets_nothing_through(tmp_path):
    positions = grid(64, 1)
    wave = np.cos(np.pi * positions[:, 0])
    start = write_ic(tmp_path / "ic.hdf5", positions, box=1.0, Dye=1 + wave)
    settings = {"initial_conditions.file": start, "kernel.dim": 1, "box.boundaries": "free_slip"}
    dye = run(tmp_path, settings | {"time.end": 1, "scalars.diffusivity": 0.1}).snapshot()["Dye"]
    assert np.allclose(dye, 1 + wave * np.exp(-0.1 * np.pi**2), atol=0.015)


def test_the_strongest_mixing_on_uneven_steps_keeps_the_total_and_the_range(tmp_path):
    random = np.random.default_rng(4)
    positions = grid(32, 2)
    hot = np.linalg.norm(positions[:, :2] - 0.5, axis=1) < 0.06
    dye = random.integers(0, 2, 1024)
    gas = {"InternalEnergy": np.where(hot, 100, 1e-4), "Masses": random.uniform(0.5, 1, 1024)}
    start = write_ic(tmp_path / "ic.hdf5", positions, box=1.0, Dye=dye, **gas)
    settings = {"initial_conditions.file": start, "kernel.dim": 2, "time.end": 0.05}
    result = run(tmp_path, EVERYTHING | settings | {"scalars.turbulent_diffusion": 10})
    active, end = result.table("timings")["active"], result.snapshot()
    assert active.mean() < 0.5 * active.max()
    assert 0 <= end["Dye"].min() <= end["Dye"].max() <= 1
    assert end["Dye"][hot].std() < 0.1
    assert end["Masses"] @ end["Dye"] == pytest.approx(gas["Masses"] @ dye, rel=1e-7)


@pytest.mark.parametrize(
    ("gradient", "mixes"),
    [([[0, -1], [1, 0]], False), ([[1, 0], [0, 1]], False), ([[0, 1], [1, 0]], True)],
    ids=["rotation", "expansion", "shear"],
)
def test_only_shear_mixes(tmp_path, gradient, mixes):
    positions = grid(24, 2) - [0.5, 0.5, 0]
    velocities = positions @ np.pad(gradient, (0, 1))
    dye = np.random.default_rng(5).uniform(size=576)
    gas = {"Velocities": velocities, "InternalEnergy": 1e-8, "Dye": dye}
    settings = {"initial_conditions.file": write_ic(tmp_path / "ic.hdf5", positions, **gas)}
    settings |= {"kernel.dim": 2, "time.end": 0.02, "scalars.turbulent_diffusion": 1}
    change = np.abs(run(tmp_path, settings).snapshot()["Dye"] - dye).mean()
    assert change > 5e-3 if mixes else change < 5e-4


def test_a_column_of_a_table_goes_through_ic_and_a_restart(tmp_path):
    rows = "".join(f"{x};0;0;0.1;1;{x * x}\r\n" for x in np.arange(20) / 20)
    (tmp_path / "gas.csv").write_text("x;y;z;mass;u;TRACER\r\n" + rows, encoding="utf-8-sig")
    settings = {"initial_conditions.file": tmp_path / "gas.csv", "scalars.names": "Tracer"}
    settings |= EVERYTHING | {"kernel.dim": 1, "time.end": 0.1}
    run(tmp_path, settings | ONE_STEP)
    asphodel("ic", tmp_path / "params.yml", tmp_path / "ic.hdf5")
    (tmp_path / "gas.csv").unlink()
    end = run(tmp_path, settings, "--restart").snapshot()
    for gas in (end, load_snapshot(tmp_path / "ic.hdf5")):
        assert np.array_equal(gas["Tracer"], (np.arange(20) / 20) ** 2)


@pytest.mark.parametrize(
    ("scalars", "complaint"),
    [
        ({"names": "Iron"}, "no dataset Iron with a row of numbers for each gas particle"),
        ({"names": "Density"}, "no dataset Density"),
        ({"names": ["Age", "age"]}, "lists age twice"),
        ({"names": "a,b"}, "letters, digits and underscores"),
        ({"names": "Removed"}, "would clash"),
        ({"names": "Wide"}, "Wide has 40 values per particle; the limit is 32"),
        ({"names": "Broken"}, "particle 1 has Broken = nan"),
        ({"names": "Age", "components": [1, 1]}, "one value for each"),
        ({"names": "Huge", "diffusivity": 1}, "scale the dataset down"),
        ({"diffusivity": 1}, "nothing to diffuse"),
    ],
)
def test_bad_scalars_are_refused(tmp_path, scalars, complaint):
    start = write_ic(tmp_path / "ic.hdf5", lattice(6), box=1.0, Age=1, Broken=np.nan, Huge=1e40)
    add_datasets(start, Wide=np.ones((216, 40)))
    settings = {"initial_conditions.file": start, "time.end": 1, "scalars": scalars}
    result = run(tmp_path, settings, status=2, ranks=2)
    (message,) = (line for line in complaints(result.stderr) if "warning" not in line)
    assert complaint in message
    assert not result.snapshots


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"scalars.diffusivity": 1, "time.fixed_step": 0.005}, "would diffuse too far"),
        ({"scalars.diffusivity": 1e33}, "by the diffusion criterion, which underflows"),
    ],
)
def test_diffusion_that_no_step_can_follow_stops_the_run(tmp_path, settings, complaint):
    start = write_ic(tmp_path / "ic.hdf5", grid(64, 1), box=1.0, Dye=np.arange(64))
    source = {"initial_conditions.file": start, "kernel.dim": 1, "time.end": 0.05}
    assert complaint in run(tmp_path, source | settings, status=1, ranks=2).stderr


def test_a_boolean_dye_and_metals_survive_a_table(tmp_path):
    start = write_ic(tmp_path / "ic.hdf5", lattice(6), box=1.0)
    dye, metals = np.arange(216) % 3 == 0, np.arange(432).reshape(216, 2) / 512
    add_datasets(start, Dye=dye, Metallicity=metals)
    first = run(tmp_path / "a", {"initial_conditions.file": start, "time.end": 0.01})
    asphodel("convert", first.snapshots[-1], tmp_path / "gas.csv")
    settings = {"initial_conditions.file": tmp_path / "gas.csv", "time.end": 0.02}
    end = run(tmp_path / "b", settings).snapshot()
    assert np.array_equal(end["Dye"], dye)
    assert np.array_equal(end["Metallicity_1"], metals[:, 1])


def test_a_built_in_problem_says_how_to_get_a_dye(tmp_path):
    result = run_problem(tmp_path, "sod", 8, {"scalars.names": "Dye"}, status=2)
    assert "asphodel ic" in result.stderr
