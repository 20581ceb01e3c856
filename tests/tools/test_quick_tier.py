"""tools/test.sh --quick leaves out no folder of tests."""

import pytest

from harness import REPOSITORY


@pytest.mark.quick
def test_every_folder_has_a_quick_test():
    files = list(REPOSITORY.glob("tests/**/test_*.py"))
    quick = [path for path in files if "\n@pytest.mark.quick\n" in path.read_text()]
    assert {path.parent for path in files} == {path.parent for path in quick}
