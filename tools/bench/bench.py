#!/usr/bin/env python3
"""Benchmark Asphodel; see --help. Needs only Python's standard library and Open MPI's mpirun."""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import options
import problems
from asphodel import Asphodel
from codes import Code
from compare import compare
from gadget4 import Gadget4
from process import BenchError
from report import progress
from scaling import scaling
from swift import Swift


@contextmanager
def scratch_directory(keep_under: Path | None) -> Iterator[Path]:
    if keep_under is None:
        with tempfile.TemporaryDirectory(prefix="bench-") as name:
            yield Path(name)
    else:
        keep_under.mkdir(parents=True, exist_ok=True)
        path = Path(tempfile.mkdtemp(prefix="bench-", dir=keep_under)).absolute()
        progress(f"keeping the runs in {path}")
        yield path


def peers(args: argparse.Namespace) -> list[Code]:
    cores = args.layout[0].cores
    return [
        *(Swift(path, cores, args.swift_courant, tuple(args.swift_set)) for path in args.swift),
        *(Gadget4(path, cores, args.gadget4_courant, args.gadget4_ic) for path in args.gadget4),
    ]


def benchmark(args: argparse.Namespace, scratch: Path) -> None:
    layouts = args.layout if args.asphodel else []
    own = [Asphodel(args.asphodel, layout, tuple(args.set)) for layout in layouts]
    if args.mode == "scaling":
        small, large = args.resolutions
        scaling(own, small, large, args.repeats, scratch)
    else:
        problem = problems.from_file(args.mode, args.ic, args.resolution)
        compare(problem, own, peers(args), args.repeats, args.grader, scratch)


def main() -> int:
    args = options.parse()
    try:
        with scratch_directory(args.keep) as scratch:
            benchmark(args, scratch)
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
