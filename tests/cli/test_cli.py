"""The command line, and what the program says about itself."""

import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

from harness import BINARY, MPI_ENVIRONMENT, REPOSITORY, asphodel


def commands():
    listing = asphodel("--help").stdout.split("Commands:")[1].split("Options:")[0]
    return re.findall(r"^  (\w+)", listing, flags=re.MULTILINE)


def test_version_is_the_projects():
    version = re.search(r"Asphodel VERSION (\S+)", (REPOSITORY / "CMakeLists.txt").read_text())
    assert asphodel("--version").stdout == f"asphodel {version[1]}\n"


@pytest.mark.quick
def test_every_command_has_help():
    assert "params" in commands()
    for command in commands():
        assert asphodel(command, "--help").stdout.startswith(f"Usage: asphodel {command} ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "no command"),
        (["parms"], "did you mean 'params'?"),
        (["--verison"], "did you mean '--version'?"),
        (["params", "--fromat", "text"], "did you mean '--format'?"),
        (["params", "--format"], "--format needs FORMAT"),
        (["params", "--format=pdf"], "text or markdown"),
        (["params", "time", "box"], "unexpected argument 'box'"),
        (["ic", "run.yml"], "'ic' needs OUT"),
        (["ic", "run.yml", "out", "time.end=1"], "needs a --set of its own"),
        (["ic", "run.yml", "out", "--overwrite=no"], "takes no value"),
        (["ic", "run.yml", "out", "--o"], "unknown option '--o'"),
        (["ic", "run.yml", "out", "--over"], "did you mean '--overwrite'?"),
        (["params", "kernal"], "did you mean 'kernel'?"),
    ],
)
def test_a_wrong_command_line_is_refused(arguments, cause):
    result = asphodel(*arguments, status=2)
    assert cause in result.stderr
    assert not result.stdout


@pytest.mark.quick
def test_an_error_is_printed_once_on_several_ranks():
    assert asphodel("parms", ranks=3, status=2).stderr.count("asphodel: unknown command") == 1


def test_output_that_cannot_be_written_is_a_failure():
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(
            [BINARY, "params"], stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert result.returncode == 1
    assert b"No space left" in result.stderr


@pytest.mark.sanitize
def test_params_lists_one_section_with_defaults_and_ranges():
    listing = asphodel("params", "EOS").stdout
    assert re.search(r"gamma\n.*adiabatic index.*\n.*\(1, 10\].*\n.*Default: 5/3", listing)
    assert "courant" not in listing
    assert listing in asphodel("params").stdout


@pytest.mark.quick
def test_the_parameter_reference_is_current():
    reference = (REPOSITORY / "docs/parameters.md").read_text()
    advice = "run: asphodel params --format markdown > docs/parameters.md"
    assert asphodel("params", "--format", "markdown").stdout == reference, advice


def test_man_renders_the_manual_without_warnings(tmp_path):
    page = tmp_path / "asphodel.1"
    page.write_text(asphodel("--man").stdout)
    result = subprocess.run(
        ["man", "--warnings", "--local-file", page], capture_output=True, text=True, check=True
    )
    assert not result.stderr
    for word in [*commands(), "--format FORMAT", "gravity.softening"]:
        assert word in result.stdout


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("par", ["params"]),
        ("--ver", ["--version"]),
        ("params gra", ["gravity"]),
        ("params --f", ["--format"]),
        ("params --format m", ["markdown"]),
        ("ic run.yml --set time.en", ["time.end=", "time.end_density=", "time.end_redshift="]),
        ("ic run", []),
    ],
)
def test_bash_completes(line, offered):
    script = f"""{asphodel("--completion").stdout}
        COMP_WORDS=(asphodel {line})
        COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _asphodel asphodel "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[@]}}"
    """
    result = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout.split() == offered


def test_an_error_on_a_terminal_first_clears_the_progress_line():
    reader, terminal = pty.openpty()
    command = [BINARY, "run", "absent.yml"]
    environment = {**os.environ, **MPI_ENVIRONMENT}
    subprocess.run(
        command, stdout=terminal, stderr=terminal, env=environment, timeout=60, check=False
    )
    shown = os.read(reader, 4096)
    os.close(terminal)
    os.close(reader)
    assert shown.startswith(b"\r\033[Kasphodel: absent.yml")
