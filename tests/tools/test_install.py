"""Asphodel as users get it: outside the checkout, from a .deb, a clone, a wheel or a git URL."""

import shutil
import sys

import pytest
import tomllib
import yaml
from PIL import Image

from harness import BINARY, REPOSITORY, Run, asphodel, call

EXACT_COLOR, MEAN_COLOR = (214, 39, 40), (31, 119, 180)


def run_sedov(prefix, directory):
    parameters = prefix / "share/asphodel/parameterfiles/sedov.yml"
    settings = ["--set", "initial_conditions.resolution=12", "--set", "output.directory=out"]
    asphodel("run", parameters, *settings, ranks=2, cwd=directory, binary=prefix / "bin/asphodel")
    sedov = Run(directory / "out")
    assert sedov.status == "finished"
    assert sedov.snapshot()["Density"].max() > 1.1 * sedov.snapshot(0)["Density"].max()
    return sedov


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("dpkg-dev is not installed")
    directory = tmp_path_factory.mktemp("deb")
    call("cpack", "--config", BINARY.parent / "CPackConfig.cmake", cwd=directory)
    (package,) = directory.glob("asphodel_*.deb")
    call("dpkg-deb", "--extract", package, directory / "root")
    return package


def test_the_deb_names_its_libraries_and_runs_sedov(deb, tmp_path):
    depends = call("dpkg-deb", "--field", deb, "Depends").stdout
    for package in ("openmpi-bin", "libhdf5-openmpi", "libfftw3", "libgsl", "libyaml"):
        assert package in depends
    run_sedov(deb.parent / "root/usr", tmp_path)


def test_a_clone_installs_and_runs_sedov(git_url, tmp_path):
    clone, build = tmp_path / "a clone", tmp_path / "link/build"
    call("git", "clone", "--depth=1", git_url, clone)
    # The layout and flags of tools/test.sh, so that ccache has the objects. HDF5's compiler wrapper
    # fails on a space in the path of the build, which therefore goes through a link.
    build.parent.symlink_to(clone)
    call("cmake", "-S", clone, "-B", build, "-DASPHODEL_WERROR=ON")
    call("cmake", "--build", build, "--parallel", 2, CCACHE_BASEDIR=str(tmp_path))
    call("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    shutil.rmtree(clone)
    run_sedov(tmp_path / "prefix", tmp_path)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_python_package_installs_and_plots_sedov(source, git_url, prefix, tmp_path):
    pip, offline = (
        [sys.executable, "-m", "pip"],
        ["--no-deps", "--no-build-isolation", "--no-index"],
    )
    requirement = f"git+{git_url}#subdirectory=tools/python"
    if source == "wheel":
        call(*pip, "wheel", *offline, REPOSITORY / "tools/python", cwd=tmp_path)
        (requirement,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    call(*pip, "install", *offline, "--target", site, requirement)
    sedov = run_sedov(prefix, tmp_path)
    call(site / "bin/asphodel-plot", "profile", sedov.output, cwd=tmp_path, PYTHONPATH=str(site))
    with Image.open(tmp_path / "profile.png") as picture:
        assert {EXACT_COLOR, MEAN_COLOR} <= {
            rgb for _, rgb in picture.convert("RGB").getcolors(1 << 24)
        }


def test_man_finds_the_page_and_bash_completes_a_command(prefix):
    page = call("man", "--warnings", "asphodel", MANPATH=str(prefix / "share/man"), LC_ALL="C")
    assert "--overwrite" in page.stdout
    assert not page.stderr
    script = """
        source "$0"
        COMP_WORDS=(asphodel con) COMP_CWORD=1
        "$(complete -p asphodel | sed -E 's/.*-F ([^ ]+).*/\\1/')" asphodel con asphodel
        echo "${COMPREPLY[@]}"
    """
    completion = prefix / "share/bash-completion/completions/asphodel.bash"
    assert call("bash", "-c", script, completion).stdout.split() == ["convert"]


@pytest.mark.quick
def test_program_package_and_citation_have_one_version():
    version = yaml.safe_load((REPOSITORY / "CITATION.cff").read_text())["version"]
    assert version in asphodel("--version").stdout.split()
    whole, tools = (
        tomllib.loads((REPOSITORY / folder / "pyproject.toml").read_text())["project"]
        for folder in (".", "tools/python")
    )
    assert (tools.pop("version"), whole.pop("version")) == (version, f"{version}+solver")
    needs = [need for need in whole["dependencies"] if not need.startswith("mpi4py")]
    assert whole | {"description": tools["description"], "dependencies": needs} == tools
