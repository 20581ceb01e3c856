from pathlib import Path

from spack.package import depends_on, license, version
from spack_repo.builtin.build_systems.cmake import CMakePackage

CHECKOUT = (Path(__file__).parent / "../../../../../..").resolve()


class Asphodel(CMakePackage):
    """Smoothed particle hydrodynamics with one answer on any number of ranks."""

    git = CHECKOUT.as_uri()

    license("GPL-3.0-or-later")

    version("main", branch="main")

    depends_on("c", type="build")
    depends_on("cmake@3.18:", type="build")
    depends_on("fftw@3.3: precision=float")
    depends_on("gsl")
    depends_on("hdf5@1.10.8: +mpi")
    depends_on("libyaml")
    depends_on("mpi")
