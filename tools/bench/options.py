"""The command line."""

import argparse
import os
import re
import shlex
import shutil
from pathlib import Path

import gadget4
import problems
import swift
from process import Layout

DESCRIPTION = """\
Time Asphodel beside SWIFT and GADGET-4 on one problem, or alone at two sizes.

  bench.py sedov --ic sedov.hdf5 --asphodel build/asphodel --swift PATH --layout 2x1 1x2
  bench.py scaling --asphodel build/asphodel --resolutions 64 128

The figure for box is particle updates per second and core, without start-up and output.
For the other problems it is the wall time of the whole run.
"""


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive integer")
    return int(text)


def layout(text: str) -> Layout:
    match = re.fullmatch(r"([1-9]\d*)x([1-9]\d*)", text)
    if match is None:
        raise argparse.ArgumentTypeError(f"'{text}' is not RANKSxTHREADS, such as 2x1")
    return Layout(int(match[1]), int(match[2]))


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"'{text}' is not a file")
    return Path(text).absolute()


def program(text: str) -> Path:
    path = existing_file(text)
    if not os.access(path, os.X_OK):
        raise argparse.ArgumentTypeError(f"'{text}' is not executable")
    return path


def command(text: str) -> list[str]:
    words = shlex.split(text)
    if not words or shutil.which(words[0]) is None:
        raise argparse.ArgumentTypeError(f"cannot run '{text}'; for a script try 'python3 SCRIPT'")
    return words


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def add_common(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--asphodel", type=program, metavar="PATH", help="Asphodel's binary")
    parser.add_argument(
        "--layout",
        type=layout,
        nargs="+",
        action="extend",
        metavar="RANKSxTHREADS",
        help="Asphodel's layouts (default: a rank per core); peers get as many cores",
    )
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="passed to Asphodel"
    )
    parser.add_argument(
        "--repeats", type=positive_integer, default=3, help="runs of each (default: %(default)s)"
    )
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the runs, in a new directory under DIR"
    )


def add_comparison(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ic", type=existing_file, required=True, metavar="FILE", help="HDF5 initial conditions"
    )
    parser.add_argument(
        "--grader",
        type=command,
        default=[],
        metavar="COMMAND",
        help="run as 'COMMAND problem ic snapshot'; prints a JSON object of scores",
    )
    for peer, courant in (("swift", swift.DEFAULT_COURANT), ("gadget4", gadget4.DEFAULT_COURANT)):
        parser.add_argument(
            f"--{peer}",
            type=program,
            action="append",
            default=[],
            metavar="PATH",
            help="a binary built for this problem; may be repeated",
        )
        parser.add_argument(
            f"--{peer}-courant",
            type=float,
            default=courant,
            metavar="NUMBER",
            help="in that code's own convention (default: %(default)s)",
        )
    parser.add_argument(
        "--swift-set",
        action="append",
        default=[],
        metavar="SECTION:KEY:VALUE",
        help="passed to SWIFT",
    )
    parser.add_argument(
        "--gadget4-ic",
        type=existing_file,
        metavar="FILE",
        help="for sod and gresho: a copy of --ic whose BoxSize is the longest side alone",
    )


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=DESCRIPTION, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.set_defaults(resolution=problems.BOX_RESOLUTION)
    modes = parser.add_subparsers(dest="mode", required=True)
    for name in problems.NAMES:
        mode = modes.add_parser(name)
        add_common(mode)
        add_comparison(mode)
    modes.choices["box"].add_argument(
        "--resolution",
        type=positive_integer,
        default=problems.BOX_RESOLUTION,
        help="particles per side in --ic, which sets the step (default: %(default)s)",
    )
    scaling = modes.add_parser("scaling")
    add_common(scaling)
    scaling.add_argument(
        "--resolutions",
        type=positive_integer,
        nargs=2,
        default=[64, 128],
        metavar=("SMALL", "LARGE"),
        help="particles per side (default: 64 128)",
    )

    args = parser.parse_args()
    args.layout = list(dict.fromkeys(args.layout or [Layout(usable_cores(), 1)]))
    if complaint := find_conflict(args):
        parser.error(complaint)
    return args


def find_conflict(args: argparse.Namespace) -> str | None:
    if args.mode == "scaling":
        if not args.asphodel:
            return "scaling needs --asphodel"
        if args.resolutions[0] >= args.resolutions[1]:
            return "--resolutions takes a smaller number, then a larger one"
        return None
    if not (args.asphodel or args.swift or args.gadget4):
        return "give at least one of --asphodel, --swift and --gadget4"
    if (args.swift or args.gadget4) and len({each.cores for each in args.layout}) > 1:
        return "beside a peer, all layouts must use the same number of cores"
    if args.gadget4 and args.mode in ("sod", "gresho") and not args.gadget4_ic:
        return "GADGET-4 cannot read a BoxSize with three sides; give --gadget4-ic"
    return None
