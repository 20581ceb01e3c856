#!/usr/bin/env python3
"""Holds src/ to the rules of docs/architecture.md. Usage: check_layers.py [SRC]"""

import graphlib
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

# A folder includes only itself and those before it.
ORDER = [
    *("base", "params", "particles", "tree", "domain", "mesh", "engine", "backend", "physics"),
    *("io", "analysis", "problems", "setup", "job", "api", "cli"),
]
# Beside the names of the modules.
WORDS_OF_PHYSICS = {
    *("hydro", "eos", "density", "pressure", "viscosity", "thermal", "temperature", "entropy"),
    *("heating", "cooling", "sound", "courant", "softening", "potential", "sink", "magnetic"),
}
# None of these allocates, prints or talks to another rank.
HEADERS_OF_KERNELS = {"float.h", "math.h", "stdbool.h", "stddef.h", "stdint.h", "string.h"}

Graph = Mapping[str, set[str]]


def read_includes(sources: Mapping[str, str]) -> Graph:
    pattern = re.compile(r'^\s*#\s*include\s+["<](.+?)[">]', re.MULTILINE)
    return {name: set(pattern.findall(text)) for name, text in sources.items()}


def folder_of(name: str) -> str:
    return name.partition("/")[0]


def check_order(includes: Graph) -> Iterator[str]:
    for name, headers in includes.items():
        if folder_of(name) not in ORDER:
            yield f"{name}: its folder has no place in the order"
            continue
        later = ORDER[ORDER.index(folder_of(name)) + 1 :]
        for header in sorted(headers):
            if folder_of(header) in later or ".." in header:
                yield f"{name}: includes {header}, which comes later in the order"


def check_circles(includes: Graph) -> Iterator[str]:
    """Among the files, and among the directories."""
    directories: dict[str, set[str]] = {}
    for name, headers in includes.items():
        own = str(Path(name).parent)
        others = {str(Path(header).parent) for header in headers if header in includes}
        directories.setdefault(own, set()).update(others - {own})
    for graph in (includes, directories):
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            yield f"a circle of includes: {' <- '.join(error.args[1])}"


def check_engine(sources: Mapping[str, str]) -> Iterator[str]:
    modules = {name.split("/")[1] for name in sources if re.match(r"physics/.+/", name)}
    forbidden = {word.removesuffix("s") for word in modules | WORDS_OF_PHYSICS}
    for name, text in sources.items():
        if folder_of(name) != "engine":
            continue
        for number, line in enumerate(text.splitlines(), start=1):
            for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", line):
                if word.lower().removesuffix("s") in forbidden:
                    yield f"{name}:{number}: the engine names physics ({word})"


def check_kernels(includes: Graph) -> Iterator[str]:
    for kernel in includes:
        if not re.fullmatch(r"(engine|physics)/.*\.lanes\.c", kernel):
            continue
        reached = [kernel]
        for name in reached:
            for header in sorted(includes[name] - set(reached)):
                if header in includes and folder_of(header) != "params":
                    reached.append(header)
                elif header not in HEADERS_OF_KERNELS:
                    yield f"{kernel}: a kernel must not see {header}, which {name} includes"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "src"
    files = sorted(root.rglob("*.[ch]"))
    sources = {str(path.relative_to(root)): path.read_text() for path in files}
    includes = read_includes(sources)
    faults = [
        *check_order(includes),
        *check_circles(includes),
        *check_engine(sources),
        *check_kernels(includes),
    ]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
