import pytest

from harness import REPOSITORY


@pytest.fixture(scope="session")
def shared():
    """Files written by other codes, and an independent grader, kept beside the checkout."""
    directory = REPOSITORY.parent / "shared"
    if not directory.is_dir():
        pytest.skip(f"{directory} is absent")
    return directory
