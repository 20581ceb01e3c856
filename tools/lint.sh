#!/usr/bin/env bash
# Runs every linter on the given files, or on the whole checkout, and reports all that fail.
# Needs the build directory and build/venv that tools/test.sh leaves.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/build/venv/bin:$PATH
scope=("$@")
failed=()

# Takes a regular expression for the file names, and the command that is given those files.
check() {
    git ls-files --cached --others --exclude-standard -- "${scope[@]}" | awk "/$1/" |
        xargs --no-run-if-empty "${@:2}" || failed+=("${*:2}")
}

# Lanes files are compiled once for each instruction set; the portable one stands for all.
mkdir -p build/tidy
python - <<'PYTHON'
import json
from pathlib import Path

commands = json.loads(Path("build/compile_commands.json").read_text())
kept = [
    entry
    for entry in commands
    if not entry["file"].endswith(".lanes.c") or "LANES_TARGET=portable" in entry["command"]
]
Path("build/tidy/compile_commands.json").write_text(json.dumps(kept))
PYTHON

check '\.[ch]$' clang-format --dry-run --Werror
check '\.c$' --max-procs="$(nproc)" --max-args=4 \
    clang-tidy --quiet -p build/tidy --extra-arg=-fno-caret-diagnostics
check '\.py$' ruff check --quiet
check '\.py$' ruff format --quiet --diff
check '^tools\/python\/src\/.*\.py$' mypy
check '^tools\/bench\/.*\.py$' mypy
MYPYPATH=tools/python/src check '^tools\/validate\/.*\.py$' mypy
MYPYPATH=tools/python/src check '^examples\/.*\.py$' mypy
check '^tools\/check_layers\.py$' mypy
tools/check_layers.py || failed+=(tools/check_layers.py)
check '(\.sh|\.sbatch|^\.ci\/run)$' shellcheck --external-sources

if ((${#failed[@]})); then
    printf 'failed: %s\n' "${failed[@]}" >&2
    exit 1
fi
