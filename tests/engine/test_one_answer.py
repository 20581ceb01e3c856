"""Snapshots and statistics are the same bits however the work is shared out or interrupted.

The runs are in the files cases.py (see support/case.py), and the layouts in support/layouts.py.
"""

import functools

import pytest

from case import TESTS, find_cases
from harness import REPOSITORY, run
from layouts import LAYOUTS, MANY_RANKS, ON_DEVICE, suits_gpu
from measures import reported
from restarting import ONE_STEP, assert_same_run

CASES = find_cases()
MODULES = {
    path.name
    for root in (REPOSITORY / "src", TESTS)
    for path in root.glob("physics/*")
    if any(path.glob("*.[ch]")) or any(path.glob("*.py"))
}


def matrix():
    for name, case in CASES.items():
        named = {*case.sanitize, *case.emulate}
        assert named <= {*LAYOUTS, *ON_DEVICE}, f"{name} names a layout that does not exist"
        for label, layout in (LAYOUTS | MANY_RANKS if case.many_ranks else LAYOUTS).items():
            marks = [pytest.mark.quick] if case.quick and label in LAYOUTS else []
            marks += [pytest.mark.sanitize] if label in case.sanitize else []
            yield pytest.param(name, layout, id=f"{name}-{label}", marks=marks)
        for label, layout in ON_DEVICE.items() if suits_gpu(case.settings) else ():
            marks = [] if label in case.emulate else [pytest.mark.slow]
            marks += [pytest.mark.sanitize] if label in case.sanitize else []
            yield pytest.param(name, layout, id=f"{name}-{label}", marks=marks)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """Gives the parameters of a case, and its run on one rank and one thread."""

    @functools.cache
    def run_case(name):
        case, directory = CASES[name], tmp_path_factory.mktemp("reference")
        parameters = case.prepare(directory)
        result = run(directory, parameters)
        if case.check:
            case.check(result)
        return parameters, result

    return run_case


@pytest.mark.quick
@pytest.mark.parametrize("module", sorted(MODULES))
def test_every_module_has_cases_and_one_is_quick(module):
    cases = [case for name, case in CASES.items() if name.startswith(f"physics/{module}/")]
    assert cases, f"tests/physics/{module}/cases.py must list the runs that exercise {module}"
    assert any(case.quick for case in cases), f"no case of {module} has quick=True"


@pytest.mark.parametrize(("name", "layout"), list(matrix()))
def test_the_layout_changes_no_bit(reference, tmp_path, name, layout):
    parameters, expected = reference(name)
    result = layout.run(tmp_path, parameters)
    assert_same_run(result, expected)
    assert reported(result) == pytest.approx(reported(expected), rel=0, abs=0, nan_ok=True)
    if CASES[name].check_on_ranks and layout.ranks > 1 and not layout.restarts:
        CASES[name].check_on_ranks(result)


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_a_stop_after_every_step_changes_no_bit(reference, tmp_path, name):
    parameters, expected = reference(name)
    for step in range(len(expected.table("timings"))):
        result = run(tmp_path, parameters | ONE_STEP, "--restart", ranks=3 if step % 7 == 3 else 1)
    assert_same_run(result, expected)
