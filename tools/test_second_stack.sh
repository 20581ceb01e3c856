#!/usr/bin/env bash
# Builds and tests with clang, MPICH and HDF5 2 from conda-forge, and compares the snapshots with
# those of the stock build, bit for bit. Needs micromamba, mamba or conda. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/packages.sh
stack=$PWD/build/second_stack/packages

conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "This needs micromamba, mamba or conda on the PATH." >&2
    exit 2
}

echo "== The stock build"
install_test_packages
install_test_requirements
cmake -S . -B build
cmake --build build --parallel "$(nproc)" --target asphodel

echo "== The second stack"
[[ -x $stack/bin/mpirun ]] ||
    "$conda" create --quiet --yes --prefix "$stack" --override-channels --channel conda-forge \
        'hdf5>=2=mpi_mpich*' mpich clang llvm-openmp fftw gsl yaml cmocka cmake make
export PATH=$stack/bin:$PATH CC=clang MPICH_CC=clang OMP_WAIT_POLICY=passive
cmake -S . -B build/second_stack -DCMAKE_PREFIX_PATH="$stack" \
    -DASPHODEL_TESTS=ON -DASPHODEL_WERROR=ON
cmake --build build/second_stack --parallel "$(nproc)"
ctest --test-dir build/second_stack --timeout 300 --output-on-failure --no-tests=error

export ASPHODEL=build/second_stack/asphodel ASPHODEL_STOCK=build/asphodel
build/venv/bin/pytest -m "(any_stack or sanitize) and not slow" "$@"
echo "All passed."
