"""`asphodel kernel`, and the same checks at the start of a run."""

import re

import pytest

from harness import asphodel, lattice, run, write_ic, write_parameters

SETTINGS = """\
kernel: {family: gaussian, dim: 3, sigma_d: 0.17959, w_form: exp(-q^2), q_c: 3.0, eta: 1.2}
normalization: {mode: normalized_gradient}
neighbor_search: {type: linked_list, cell_size: 0.060, cells_per_query: 27,
                  verlet_skin: 0.072, rebuild_displacement: 0.006}
expected: {neighbors_3d: 195, tail_mass: 4.4e-4}
"""


def report(path, *assignments, **options):
    """The report's lines by label, and the warnings."""
    arguments = [word for assignment in assignments for word in ("--set", assignment)]
    result = asphodel("kernel", path, *arguments, **options)
    lines = dict(re.findall(r"^(.+?): +(.*)$", result.stdout, re.MULTILINE))
    warnings = result.stderr.splitlines()
    assert all("warning:" in line for line in warnings)
    assert lines["consistent"] == ("no" if warnings else "yes")
    return lines, warnings


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "kernel.yml").write_text(SETTINGS)
    return tmp_path / "kernel.yml"


def test_a_file_of_settings_alone(settings):
    lines, warnings = report(settings)
    expected = {
        "sigma_d": 0.17959,
        "support": 3,
        "neighbors": 195.4,
        "lost mass": 4.399e-4,
        "slope jump": 0.0863,
        "lattice sum": 1,
        "cost relative to Wendland C2": 1.5**3,
        "largest h": 0.02,
        "cell size": 0.072,
        "verlet skin": 0.072,
        "rebuild distance": 0.006,
    }
    found = {label: float(re.split("[ %]", lines[label])[0]) for label in expected}
    assert found == pytest.approx(expected, rel=1e-3)
    (warning,) = warnings
    assert "kernel.yml:3: " in warning
    assert "a list of radius 0.072 needs cells of 0.072" in warning
    assert not report(settings, "neighbor_search.cell_size=0.072")[1]


@pytest.mark.sanitize
def test_each_wrong_value_gets_its_own_warning(settings):
    wrong = {
        "kernel.sigma_d=0.3183": "needs 0.1796",
        "kernel.w_form=exp(-q^2/2)": "is 'exp(-q^2)'",
        "expected.neighbors_3d=200": "gives 195.4 neighbors",
        "expected.tail_mass=4.2e-4": "loses 0.0004398",
        "neighbor_search.cells_per_query=9": "visits 27 cells",
        "neighbor_search.verlet_skin=0.012": "set it to 0.072",
        "neighbor_search.cell_size=0.06": "needs cells of 0.072",
        "neighbor_search.rebuild_displacement=0.012": "set it to 0.006",
    }
    _, warnings = report(settings, *wrong)
    assert len(warnings) == len(wrong)
    for assignment, remedy in wrong.items():
        key = assignment.partition("=")[0]
        assert any(key in line and remedy in line for line in warnings), assignment


@pytest.mark.parametrize(
    ("kernel", "phrases"),
    [
        ({"eta": 1.2, "sigma_d": 0.0796, "w_form": "(2 - q)^3 - 4 (1 - q)^3"}, []),
        ({"family": "gaussian", "q_c": 2}, ["jumps there by 8.541%", "true volumes is 0.946"]),
        ({"family": "gaussian", "q_c": 2.6}, []),
        ({"family": "wendland_c2", "neighbors": 400, "q_c": 3}, ["q_c has no effect"]),
        ({"neighbors": 100}, ["lower kernel.neighbors to 48"]),
        ({"eta": 0.8, "dim": 2, "w_form": "cubic"}, ["cannot be read", "kernel.eta to 1.197"]),
    ],
)
def test_warnings_of_the_kernel_itself(tmp_path, kernel, phrases):
    _, warnings = report(write_parameters(tmp_path / "kernel.yml", {"kernel": kernel}))
    for line, phrase in zip(warnings, phrases, strict=True):
        assert phrase in line


def test_with_particles_a_run_gives_the_same_warnings(tmp_path):
    write_ic(tmp_path / "ic.hdf5", lattice(10), box=1.0)
    parameters = {
        "initial_conditions.file": "ic.hdf5",
        "kernel": {"h": 0.08, "sigma_d": 0.18},
        "neighbor_search": {"type": "linked_list", "cell_size": 0.1},
    }
    path = write_parameters(tmp_path / "params.yml", parameters)
    lines, warnings = report(path, ranks=2)
    assert lines["interior"].startswith("1000 particles, S 1 ")
    phrases = ["needs 0.3183", "h is too short", "needs cells of 0.192"]
    for line, phrase in zip(warnings, phrases, strict=True):
        assert phrase in line
    assert run(tmp_path, {**parameters, "time.end": 1e-3}).stderr.splitlines() == warnings

    advice = re.search(r"kernel.h to about (\S+)", warnings[1])[1]
    assert float(advice) == pytest.approx(0.1127, rel=0.05)


def test_too_few_neighbors_are_refused(settings):
    assert "too few" in asphodel("kernel", settings, "--set", "kernel.eta=0.5", status=2).stderr
