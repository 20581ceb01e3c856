"""A file with a box size and no word on boundaries is periodic only if its particles fill it."""

import numpy as np
import pytest

from asphodel import write_initial_conditions
from harness import asphodel, write_ic, write_parameters


def uniform(count, dimension):
    return np.random.default_rng(count).uniform(size=(count, dimension))


def grid(*counts):
    return (np.indices(counts).reshape(len(counts), -1).T + 0.5) / counts


def ball(dimension, across):
    """Of diameter 1, around the origin."""
    sites = grid(*[across] * dimension) - 0.5
    return sites[np.linalg.norm(sites, axis=1) < 0.5]


def plummer(count, scale, cut=np.inf):
    random = np.random.default_rng(count)
    directions = random.normal(size=(count, 3))
    radii = scale / np.sqrt(random.uniform(0, 0.999, count) ** (-2 / 3) - 1)
    return (directions * (radii / np.linalg.norm(directions, axis=1))[:, None])[radii < cut]


def clumps(count, each, width):
    scatter = np.random.default_rng(2).normal(0, width, (count * each, 3))
    return (np.repeat(uniform(count, 3), each, axis=0) + scatter) % 1


def layer(count, dimension):
    """Even along all axes but the last, along which it is a Gaussian."""
    heights = np.random.default_rng(3).normal(0.5, 0.08, count)
    return np.c_[uniform(count, dimension - 1), heights]


CLOUDS = {
    "ball_in_the_middle": 0.5 + 0.8 * ball(3, 14),
    "ball_at_a_corner": 0.2 + 0.4 * ball(3, 8),
    "ball_around_the_origin": 0.8 * ball(3, 10),
    "ball_that_touches_the_faces": 0.5 + ball(3, 12),
    "ball_wider_than_the_box": 1.3 * ball(3, 12),
    "spindle_that_touches_two_faces": 0.5 + ball(3, 16) * [1, 0.3, 0.3],
    "thick_disk_that_touches_four_faces": np.c_[0.5 + ball(2, 40), 0.2 * uniform(1264, 1)],
    "cube_with_a_margin": 0.1 + 0.8 * grid(14, 14, 14),
    "halo_with_outskirts": 0.5 + plummer(2000, 0.05),
    "halo_with_outskirts_far_outside": 0.5 + plummer(30000, 0.08),
    "halo_that_is_cut_at_the_faces": 0.5 + plummer(5000, 0.05, cut=0.5),
    "two_clouds": np.r_[0.25 + 0.3 * ball(3, 8), 0.75 + 0.3 * ball(3, 8)],
    "binary": np.array([[0.4, 0.5, 0.5], [0.6, 0.5, 0.5]]),
    "disk_in_2d": 0.5 + 0.95 * ball(2, 24),
    "segment_in_1d": 0.1 + 0.8 * grid(50),
}
FILLINGS = {
    "lattice": grid(8, 8, 8),
    "coarsest_lattice": grid(2, 2, 2),
    "lattice_around_the_origin": grid(5, 5, 5) - 0.5,
    "lattice_of_unwrapped_particles": grid(8, 8, 8) + np.floor(5 * uniform(512, 3)),
    "lattice_in_1d": grid(5),
    "random": uniform(100, 3),
    "random_in_2d": uniform(40, 2),
    "random_in_1d": uniform(20, 1),
    "clumps": clumps(30, 200, 0.02),
    "slab": grid(16, 16, 4) * [1, 1, 0.25],
    "stratified_layer": layer(3000, 3),
    "stratified_layer_in_2d": layer(500, 2),
    "tube": np.r_[
        grid(64, 8, 8) * [0.5, 0.1, 0.1], (grid(32, 4, 4) + np.eye(3)[0]) * [0.5, 0.1, 0.1]
    ],
    "shock_tube_in_1d": np.r_[grid(800) / 2, 0.5 + grid(8) / 2],
    "blob_in_thin_gas": np.r_[0.5 + 0.2 * ball(3, 30), grid(5, 5, 5)],
    "blob_in_thin_random_gas": np.r_[0.5 + 0.2 * ball(3, 30), uniform(200, 3)],
    "blob_in_thin_gas_in_2d": np.r_[0.5 + 0.2 * ball(2, 100), grid(8, 8)],
}


def write_cloud(directory, positions):
    dimension = positions.shape[1]
    padded = np.pad(positions, ((0, 0), (0, 3 - dimension)))
    return write_ic(directory / "ic.hdf5", padded, box=1.0, header={"Dimension": dimension})


def set_up(path, settings=None, **options):
    """`ic` sets the particles up as a run does, and takes no step."""
    parameters = {"initial_conditions.file": path, "time.end": 1, **(settings or {})}
    parameter_file = write_parameters(path.with_name("params.yml"), parameters)
    return asphodel("ic", parameter_file, path.with_name("out.hdf5"), "--overwrite", **options)


def assert_refused(path, **options):
    stderr = set_up(path, status=2, **options).stderr
    (message,) = [line for line in stderr.splitlines() if "box.boundaries" in line]
    assert "do not fill that box" in message


@pytest.mark.parametrize("name", CLOUDS)
def test_a_cloud_is_not_made_periodic(name, tmp_path):
    assert_refused(write_cloud(tmp_path, CLOUDS[name]))


@pytest.mark.parametrize("name", FILLINGS)
def test_particles_that_fill_their_box_are_periodic(name, tmp_path):
    assert "is taken as periodic" in set_up(write_cloud(tmp_path, FILLINGS[name])).stdout
    assert "periodic" in asphodel("info", tmp_path / "out.hdf5").stdout


def test_ranks_decide_together(tmp_path):
    assert_refused(write_cloud(tmp_path, CLOUDS["ball_that_touches_the_faces"]), ranks=3)
    # Alone, each of the first two ranks would see a cloud.
    set_up(write_cloud(tmp_path, FILLINGS["blob_in_thin_gas"]), ranks=3)


@pytest.mark.parametrize("target", ["asphodel", "gadget_hdf5", "gadget", "csv"])
def test_a_cloud_is_refused_in_every_format(target, tmp_path):
    source = write_cloud(tmp_path, CLOUDS["ball_at_a_corner"])
    asphodel("convert", source, tmp_path / "copy", "--format", target)
    assert_refused(tmp_path / "copy")


def test_a_cloud_is_periodic_if_the_user_or_its_file_says_so(tmp_path):
    positions = CLOUDS["ball_at_a_corner"]
    path = write_cloud(tmp_path, positions)
    set_up(path, {"box.size": 1})
    set_up(path, {"box.boundaries": "periodic"})
    set_up((tmp_path / "out.hdf5").rename(tmp_path / "ours.hdf5"))
    path = tmp_path / "python.hdf5"
    write_initial_conditions(path, positions, masses=1, internal_energy=1, box_size=1)
    set_up(path)
    assert "periodic" in asphodel("info", tmp_path / "out.hdf5").stdout
