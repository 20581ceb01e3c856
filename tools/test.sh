#!/usr/bin/env bash
# Installs what the tests need and runs them all: unit tests, whole runs, sanitizers and linters.
# With --quick it runs the unit tests and the whole runs marked quick, on the ordinary build only.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/packages.sh
failed=()

case "$*" in
"") quick=false ;;
--quick) quick=true ;;
*)
    echo "Usage: tools/test.sh [--quick]" >&2
    exit 2
    ;;
esac

stage() {
    current_stage=$1
    printf '\n== %s (after %d s)\n' "$1" "$SECONDS"
}

# A failing check lets the later ones run, so that one pass shows all that is wrong.
check() {
    "$@" || failed+=("$current_stage: $*")
}

# Takes the build directory and further options for CMake.
build() {
    cmake -S . -B "$1" -DASPHODEL_TESTS=ON -DASPHODEL_WERROR=ON "${@:2}"
    cmake --build "$1" --parallel "$(nproc)"
}

run_unit_tests() {
    check env --chdir="$1" ctest --parallel 2 --timeout 300 --output-on-failure --no-tests=error
}

# Where packages cannot be installed, it may be missing, and the tests of its output are skipped.
has_gpu_compiler() {
    command -v clang-19 >/dev/null && echo ON || echo OFF
}

finish() {
    stage "Done"
    if ((${#failed[@]})); then
        printf 'failed: %s\n' "${failed[@]}" >&2
        exit 1
    fi
    echo "All passed."
    exit 0
}

stage "Packages"
install_test_packages
set -a
source tests/mpi.env
set +a
# The tests of the installation build the solver twice more, and thousands of imports need bytecode.
export PATH=/usr/lib/ccache:$PATH CCACHE_BASEDIR=$PWD CCACHE_DIR=$PWD/build/ccache
unset PYTHONDONTWRITEBYTECODE

stage "Build and unit tests"
install_test_requirements &
build build -DASPHODEL_GPU="$(has_gpu_compiler)"
run_unit_tests build
wait $!

if $quick; then
    stage "Quick runs"
    check build/venv/bin/pytest --numprocesses 2 --dist worksteal -m "quick and not slow"
    finish
fi

export LSAN_OPTIONS="suppressions='$PWD/tests/leaks.supp':print_suppressions=0"
export UBSAN_OPTIONS=print_stacktrace=1
# At the lowest priority, this build takes the time in which the ranks of the tests wait.
(
    renice -n 19 -p "$BASHPID"
    build build/sanitize -DASPHODEL_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O1
) >build/sanitize.log 2>&1 &
sanitized_build=$!

stage "Linters"
check tools/lint.sh

stage "Whole runs"
# The third worker fills the time in which the others wait for signals and for Slurm.
check build/venv/bin/pytest --numprocesses 3 --dist worksteal --durations 10

stage "AddressSanitizer and UndefinedBehaviorSanitizer"
wait "$sanitized_build" || {
    cat build/sanitize.log
    exit 1
}
run_unit_tests build/sanitize
export ASPHODEL=build/sanitize/asphodel
check build/venv/bin/pytest --numprocesses 2 --dist worksteal -m "sanitize and not slow"

finish
