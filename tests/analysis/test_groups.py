"""`asphodel groups` against SciPy's k-d tree and connected components."""

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from analyses import (
    analyze,
    assert_same_catalog,
    clustered,
    joined,
    particles,
    read_catalog,
    shuffled,
    write_box,
)
from harness import asphodel, lattice

SIDES = np.array([3.0, 2.0, 2.5])


def expected_groups(by_type, box, length, least=32, linked=1):
    """Indices into the joined types, for each group in the order of the catalog."""
    tree = cKDTree(by_type[linked]["Coordinates"], boxsize=box)
    pairs = tree.query_pairs(length, output_type="ndarray")
    graph = coo_array((np.ones(len(pairs)), pairs.T), shape=(tree.n, tree.n))
    labels = np.append(connected_components(graph, directed=False)[1], -1)
    labels = labels[tree.query(joined(by_type, "Coordinates"), distance_upper_bound=4 * length)[1]]
    large = np.flatnonzero(np.bincount(labels[labels >= 0]) >= least)
    groups = [np.flatnonzero(labels == label) for label in large]
    masses, ids = joined(by_type, "Masses"), joined(by_type, "ParticleIDs")
    return sorted(groups, key=lambda group: (-masses[group].sum(), ids[group].min()))


def assert_groups(catalog, by_type, box, groups):
    types = np.concatenate([np.full(len(each["Masses"]), kind) for kind, each in by_type.items()])
    assert catalog["Ngroups_Total"] == len(catalog["GroupLen"]) == len(groups)
    assert catalog["Nids_Total"] == len(catalog["ID"]) == sum(map(len, groups))
    names = ("ParticleIDs", "Masses", "Coordinates", "Velocities")
    columns = [types, *(joined(by_type, name) for name in names)]
    for k, group in enumerate(groups):
        kinds, ids, masses, places, velocities = (column[group] for column in columns)
        members = catalog["ID"][catalog["GroupOffset"][k] :][: catalog["GroupLen"][k]]
        assert list(members) == list(ids[np.lexsort((ids, kinds))])
        assert list(catalog["GroupLenType"][k]) == list(np.bincount(kinds, minlength=6))
        assert catalog["GroupMass"][k] == pytest.approx(masses.sum(), rel=1e-13)
        assert catalog["GroupMassType"][k] == pytest.approx(np.bincount(kinds, masses, 6), 1e-13)
        if box is not None:
            places = places - box * np.round((places - places[0]) / box)
        center = np.average(places, 0, masses)
        assert catalog["GroupPos"][k] == pytest.approx(center if box is None else center % box)
        assert catalog["GroupVel"][k] == pytest.approx(np.average(velocities, 0, masses))


@pytest.fixture(scope="module")
def halos():
    rng = np.random.default_rng(1)
    dark = clustered(rng, 12000, SIDES)
    gas, stars = ((dark[::step] + rng.normal(0, 0.03, dark[::step].shape)) for step in (2, 30))
    masses = {0: rng.uniform(0.1, 0.2, len(gas)), 4: 0.125}
    return particles(rng, {0: gas % SIDES, 1: dark, 4: stars % SIDES}, masses)


@pytest.mark.quick
def test_groups_with_gas_and_stars_are_those_of_scipy(tmp_path, halos):
    catalog = analyze("groups", write_box(tmp_path, halos, SIDES))
    length = 0.2 * np.cbrt(SIDES.prod() / 12000)
    assert catalog["LinkingLength"] == pytest.approx(length, rel=1e-14)
    groups = expected_groups(halos, SIDES, length)
    assert len(groups) >= 10
    assert_groups(catalog, halos, SIDES, groups)


@pytest.mark.sanitize
def test_ranks_threads_and_the_order_of_the_particles_change_no_bit(tmp_path, halos):
    rng = np.random.default_rng(2)
    settings = "group_min_members=3", "group_linking_factor=0.6"
    first = analyze("groups", write_box(tmp_path, halos, SIDES), *settings)
    assert_groups(first, halos, SIDES, expected_groups(halos, SIDES, first["LinkingLength"], 3))
    for layout in ({"threads": 3}, {"ranks": 4}, {"ranks": 7}):
        path = write_box(tmp_path, shuffled(rng, halos), SIDES)
        assert_same_catalog(analyze("groups", path, *settings, **layout), first)


def test_a_chain_that_winds_through_all_ranks_and_across_the_boundary_is_whole(tmp_path):
    rng = np.random.default_rng(3)
    turns = np.linspace(0, 1, 20000) ** 1.2
    angle = 2 * np.pi * 40 * turns
    coil = np.column_stack([0.6 + 0.85 * turns, 0.9 + 0.4 * np.cos(angle), 0.4 * np.sin(angle)])
    path = write_box(tmp_path, particles(rng, {1: coil % 1}), 1.0)
    catalog = analyze("groups", path, "group_linking_length=0.007", ranks=5)
    assert list(catalog["GroupLen"]) == [len(coil)]
    assert catalog["GroupPos"][0] == pytest.approx(coil.mean(0) % 1)


def test_an_open_box_needs_a_linking_length_and_may_leave_ranks_empty(tmp_path):
    rng = np.random.default_rng(4)
    few = particles(rng, {0: [[-5, 0.2, 0.1]], 1: [[-5, 0, 0], [-5.09, 0, 0.01], [1e9, 0, 3]]})
    path = write_box(tmp_path, few, 0.0)
    refusal = asphodel("groups", path, cwd=tmp_path, status=2).stderr
    assert "set output.group_linking_length" in refusal
    catalog = analyze("groups", path, "group_linking_length=0.1", "group_min_members=1", ranks=6)
    assert_groups(catalog, few, None, expected_groups(few, None, 0.1, 1))
    assert list(catalog["GroupLen"]) == [3, 1]


def test_a_lattice_has_no_groups(tmp_path):
    path = write_box(tmp_path, particles(np.random.default_rng(5), {1: lattice(8)}), 1.0)
    catalog = analyze("groups", path, ranks=2)
    assert catalog["Ngroups_Total"] == catalog["ID"].size == 0
    assert catalog["GroupPos"].shape == (0, 3)


def test_without_dark_matter_the_gas_is_linked(tmp_path, halos):
    baryons = {kind: halos[kind] for kind in (0, 4)}
    catalog = analyze("groups", write_box(tmp_path, baryons, SIDES))
    length = 0.2 * np.cbrt(SIDES.prod() / 6000)
    assert_groups(catalog, baryons, SIDES, expected_groups(baryons, SIDES, length, linked=0))
    assert catalog["Ngroups_Total"] > 0


def test_dense_cores_and_coincident_particles_do_not_cost_all_pairs(tmp_path):
    """There are 10^11 pairs within the linking length, and as many just beyond it."""
    rng, count = np.random.default_rng(6), 150_000
    spots = np.repeat([[0.5, 0.5, 0.5], [0.5, 0.5, 0.5101]], count, axis=0)
    dark = np.vstack([spots, rng.normal(0, 1e-3, (count + 1, 3)) % 1])
    path = write_box(tmp_path, particles(rng, {0: spots[:count] - 1e-3, 1: dark}), 1.0)
    catalog = analyze("groups", path, "group_linking_length=0.01", ranks=2, timeout=60)
    assert catalog["GroupLenType"][:, :2].tolist() == [[count, count], [0, count + 1], [0, count]]


@pytest.mark.parametrize("has_gas", [False, True])
def test_a_zoom_is_linked_by_the_spacing_of_its_fine_particles(tmp_path, has_gas):
    """One octant has 16 particles along the box, and the rest 8. The file states no box."""
    fine, coarse = lattice(16), lattice(8)
    fine, coarse = fine[(fine < 0.5).all(1)], coarse[(coarse > 0.5).any(1)]
    places = {0: fine + 0.01, 1: fine, 2: coarse} if has_gas else {1: fine, 2: coarse}
    zoom = particles(np.random.default_rng(7), places, {0: 0.15, 1: 1 - 0.15 * has_gas, 2: 8.0})
    universe = {"Omega0": 0.3, "OmegaLambda": 0.7, "OmegaBaryon": 0.045, "HubbleParam": 0.7}
    path = write_box(tmp_path, zoom, 0.0, Time=0.25, Redshift=3.0, **universe)
    assert "box.size" in asphodel("groups", path, cwd=tmp_path, status=2).stderr
    settings = "--set=box.size=1", "--set=output.group_min_members=1"
    asphodel("groups", path, *settings, cwd=tmp_path)
    catalog = read_catalog(tmp_path / "groups_box.hdf5")
    assert catalog["LinkingLength"] == pytest.approx(0.2 / 16)
    if not has_gas:
        first = np.flatnonzero(zoom[1]["ParticleIDs"] == catalog["ID"][catalog["GroupOffset"][-1]])
        assert catalog["GroupVel"][-1] == pytest.approx(0.25**0.5 * zoom[1]["Velocities"][first[0]])
