"""What the documentation says of tests, pages and headings stays true when they move."""

import re

import pytest

from harness import REPOSITORY

PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")]


@pytest.mark.quick
def test_every_test_file_that_a_page_names_exists():
    named = {
        name for page in PAGES for name in re.findall(r"\btests/[\w/*-]+\.\w+", page.read_text())
    }
    assert named
    assert [name for name in sorted(named) if not any(REPOSITORY.glob(name))] == []


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    """Those that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link within the repository."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        name, _, anchor = target.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def test_every_link_leads_to_a_file_and_a_heading():
    dead = [
        f"{page.name}: {path.name}#{anchor}"
        for page in PAGES
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert dead == []


def test_the_readme_leads_to_every_page():
    linked = {path for path, _ in links(REPOSITORY / "README.md")}
    assert [page.name for page in PAGES if page not in linked] == ["README.md"]
