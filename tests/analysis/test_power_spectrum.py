"""`asphodel power` against Fourier sums over the particles, which have no mesh."""

import numpy as np
import pytest

from analyses import analyze, clustered, joined, particles, shuffled, write_box
from harness import asphodel, lattice

# No mode lies on the edge of a bin.
SIDES = np.array([3.0, 2.03, 2.47])


def direct_spectrum(by_type, box, bins):
    """k, the power and the number of modes."""
    masses, places = joined(by_type, "Masses"), joined(by_type, "Coordinates")
    along = [2 * np.pi * np.arange(-bins, bins + 1) / side for side in box]
    x, y, z = (np.exp(-1j * np.outer(k, places[:, axis])) for axis, k in enumerate(along))
    modes = np.array([(each * masses * y) @ z.T for each in x]).ravel() / masses.sum()
    k = np.linalg.norm(np.meshgrid(*along, indexing="ij"), axis=0).ravel()
    shell = np.floor(k * box.max() / (2 * np.pi) + 0.5).astype(int)
    count, k, power = (np.bincount(shell, w)[1 : bins + 1] for w in (None, k, np.abs(modes) ** 2))
    return k / count, box.prod() * power / count, count


@pytest.fixture(scope="module")
def halos():
    rng = np.random.default_rng(1)
    places = {0: rng.uniform(size=(1000, 3)) * SIDES, 1: clustered(rng, 2300, SIDES)}
    return particles(rng, places, {0: rng.uniform(0.5, 3, 1000)})


@pytest.mark.quick
@pytest.mark.parametrize(("settings", "bins"), [((), 15), (["power_spectrum_mesh=45"], 21)])
def test_the_spectrum_is_that_of_a_direct_sum(tmp_path, halos, settings, bins):
    found = analyze("power", write_box(tmp_path, halos, SIDES), *settings)
    k, power, modes = direct_spectrum(halos, SIDES, bins)
    assert list(found["modes"]) == list(modes)
    assert found["k"] == pytest.approx(k, rel=1e-13)
    assert found["power"][: bins // 2] == pytest.approx(power[: bins // 2], rel=1e-4)
    assert found["power"] == pytest.approx(power, rel=2e-3)
    masses = joined(halos, "Masses")
    assert found["shot_noise"] == pytest.approx(
        SIDES.prod() * (masses**2).sum() / masses.sum() ** 2
    )


def test_random_points_have_only_shot_noise_up_to_the_nyquist_wavenumber(tmp_path):
    rng = np.random.default_rng(2)
    points = particles(rng, {1: rng.uniform(-7, 14, (32**3, 3))})
    found = analyze("power", write_box(tmp_path, points, 7.0))
    assert len(found) == 31
    assert found["shot_noise"] == pytest.approx(7**3 / 32**3)
    deviations = (found["power"] / found["shot_noise"] - 1) / np.sqrt(2 / found["modes"])
    assert np.abs(deviations).max() < 4


def test_a_wave_on_a_lattice_has_its_amplitude(tmp_path):
    points, amplitude = lattice(16), 0.01
    points[:, 1] += amplitude / (4 * np.pi) * np.sin(4 * np.pi * points[:, 1])
    found = analyze(
        "power", write_box(tmp_path, particles(np.random.default_rng(3), {1: points}), 1.0)
    )
    variance = found["power"] * found["modes"]
    assert variance[1] == pytest.approx(amplitude**2 / 2, rel=1e-3)
    assert np.delete(variance[:8], 1).max() < 2e-4 * variance[1]


def test_ranks_threads_and_the_order_of_the_particles_change_no_bit(tmp_path, halos):
    rng, texts = np.random.default_rng(4), set()
    for layout in ({}, {"threads": 3}, {"ranks": 4}, {"ranks": 7}):
        analyze("power", write_box(tmp_path, shuffled(rng, halos), SIDES), **layout)
        texts.add((tmp_path / "found.csv").read_text())
    assert len(texts) == 1


@pytest.mark.parametrize(
    ("box", "arguments", "cause"),
    [
        (0.0, [], "box.hdf5: a power spectrum needs a box that is periodic"),
        (3.0, ["--set=output.power_spectrum_mesh=2048"], "needs at least 8 ranks"),
        (3.0, ["--set=output.group_min_members=2"], "takes only output.power_spectrum_*"),
        (0.0, ["--set=box.size=3 Mpc"], "box.hdf5 states no units"),
        (3.0, ["box.hdf5", "--overwrite"], "is never written over"),
        (3.0, [], "power_spectrum_box.csv exists; give --overwrite"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_no_file(tmp_path, halos, box, arguments, cause):
    write_box(tmp_path, halos, box)
    (tmp_path / "power_spectrum_box.csv").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cause in asphodel("power", "box.hdf5", *arguments, cwd=tmp_path, status=2).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
