import subprocess

import pytest

from harness import BINARY, REPOSITORY


@pytest.fixture(scope="session")
def shared():
    """Files written by other codes, and an independent grader, kept beside the checkout."""
    directory = REPOSITORY.parent / "shared"
    if not directory.is_dir():
        pytest.skip(f"{directory} is absent")
    return directory


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation, moved afterwards, so that nothing can depend on where it was made."""
    directory = tmp_path_factory.mktemp("install")
    command = ["cmake", "--install", BINARY.parent, "--prefix", directory / "first"]
    subprocess.run(command, check=True)
    return (directory / "first").rename(directory / "moved")
