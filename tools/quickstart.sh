#!/usr/bin/env bash
# Installs what Asphodel needs, builds it, runs a small Sedov blast on two ranks and draws it against
# the exact solution.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/packages.sh
output=out/quickstart

install_packages tools/packages-build.txt tools/packages-plot.txt
cmake -S . -B build
cmake --build build --parallel "$(nproc)" --target asphodel

OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    mpirun --oversubscribe --bind-to none -np 2 build/asphodel run parameterfiles/sedov.yml \
    --set initial_conditions.resolution=64 --set output.directory="$output" --overwrite

python=/usr/bin/python3
if ! "$python" -c 'import h5py, matplotlib, numpy, unyt' 2>/dev/null; then
    install_python_packages ./tools/python
    python=build/venv/bin/python
fi
PYTHONPATH=tools/python/src "$python" -m asphodel profile "$output" --output "$output/sedov.png"
