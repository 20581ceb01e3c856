"""What the documentation says of the tests stays true when they move."""

import re

import pytest

from harness import REPOSITORY


@pytest.mark.quick
def test_every_test_file_that_a_page_names_exists():
    pages = [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]
    named = {
        name for page in pages for name in re.findall(r"\btests/[\w/*-]+\.\w+", page.read_text())
    }
    assert named
    assert [name for name in sorted(named) if not any(REPOSITORY.glob(name))] == []
