"""The command line of `asphodel-plot`."""

import argparse
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from asphodel.disk import RINGS
from asphodel.plot import images
from asphodel.plot.disk import draw_disk
from asphodel.plot.face_on import render_face_on
from asphodel.plot.history import draw_conservation, draw_timings
from asphodel.plot.profile import draw_profile
from asphodel.plot.sinks import draw_sinks
from asphodel.plot.view import PIXELS, FaceOnView, View
from asphodel.run import Run
from asphodel.snapshot import Snapshot

STATUS_BAD_INPUT = 2
DPI = 150
MOST_PIXELS = 8192
RENDERERS = {"projection": images.render_projection, "slice": images.render_slice}
IMAGES = {**RENDERERS, "face-on": render_face_on}
HISTORIES = {"sinks": draw_sinks, "conservation": draw_conservation, "timings": draw_timings}
SUMMARIES = {
    "projection": "column density, or a mass-weighted mean along the line of sight (needs yt)",
    "slice": "a field in one plane",
    "face-on": "the surface density of a disk, seen along its axis",
    "profile": "particles along a coordinate, against a built-in problem's exact solution",
    "disk": "surface density, aspect ratio and velocities in the rings of a disk",
    "sinks": "masses, accretion rates and orbits of the sinks over time",
    "conservation": "energy, momentum and angular momentum over time",
    "timings": "where the wall time went",
    "movie": "a slice, projection or face-on view of every snapshot",
}
OF_A_SNAPSHOT = (*IMAGES, "profile", "disk")


def finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise argparse.ArgumentTypeError(f"{text} is not finite")
    return value


def positive(text: str) -> float:
    if (value := finite(text)) <= 0:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return value


def count(text: str) -> int:
    if not 1 <= (value := int(text)) <= MOST_PIXELS:
        raise argparse.ArgumentTypeError(f"{text} is not between 1 and {MOST_PIXELS}")
    return value


def add_field_options(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--field", default="Density", help="a dataset, or a component such as Velocities_x")
    option("--axis", choices=list("xyz"), default="z", help="the line of sight (default: z)")


def add_image_options(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--width", type=positive, help="of a square view, in the run's units")
    option(
        "--pixels", type=count, default=PIXELS, help=f"along the longer side (default: {PIXELS})"
    )
    option("--scale", choices=["auto", "linear", "log"], default="auto", help="of the colors")
    option("--limits", type=finite, nargs=2, metavar=("LOW", "HIGH"), help="of the colors")
    option("--colormap", default=images.COLORMAP, help="one of matplotlib's (default: %(default)s)")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="asphodel-plot", description="Plots an Asphodel run.")
    subparsers = parser.add_subparsers(dest="command", required=True)
    commands = {}
    for name, summary in SUMMARIES.items():
        command = commands[name] = subparsers.add_parser(name, help=summary, description=summary)
        source = (
            "a snapshot, a checkpoint, or an output directory for its newest snapshot"
            if name in OF_A_SNAPSHOT
            else "an output directory"
        )
        command.add_argument("source", type=Path, help=source)
        default = f"{name}.gif" if name == "movie" else f"{name}.png"
        command.add_argument(
            "-o", "--output", type=Path, default=default, help=f"default: {default}"
        )
    for name in (*OF_A_SNAPSHOT, "movie"):
        commands[name].add_argument(
            "--center", type=finite, nargs=3, metavar=("X", "Y", "Z"), help="in the run's units"
        )
        commands[name].add_argument(
            "--no-sinks", dest="sinks", action="store_false", help="leave out the sinks' markers"
        )
    for name in (*RENDERERS, "movie"):
        add_field_options(commands[name])
    for name in (*IMAGES, "movie"):
        add_image_options(commands[name])
    commands["profile"].add_argument("--along", choices=[*"xyz", "radius"], help="the coordinate")
    option = commands["disk"].add_argument
    option("--rings", type=count, default=RINGS, help=f"how many (default: {RINGS})")
    option("--radius", type=positive, help="of the last ring and of the gas that sets the plane")
    option = commands["movie"].add_argument
    option("--kind", choices=IMAGES, default="slice", help="of the frames (default: slice)")
    option("--fps", type=count, default=10, help="frames per second (default: 10)")
    return parser


def draw_samples(
    snapshots: Sequence[Snapshot], kind: str, options: argparse.Namespace
) -> tuple[View, Figure]:
    """Draws the first snapshot, with a view and colors that suit them all."""
    if options.limits and options.limits[0] >= options.limits[1]:
        raise ValueError("--limits takes the lower one first")
    framing = options.pixels, options.center, options.width
    if kind in RENDERERS:
        view = View.around(snapshots, options.field, "xyz".index(options.axis), *framing)
    else:
        view = FaceOnView.onto(snapshots, *framing)
    style = options.scale, options.limits, options.colormap, options.sinks
    return view, images.draw_first(snapshots, view, IMAGES[kind], *style)


def draw(options: argparse.Namespace) -> Figure:
    if options.command in HISTORIES:
        return HISTORIES[options.command](Run(options.source))
    snapshot = Run(options.source)[-1] if options.source.is_dir() else Snapshot(options.source)
    if options.command == "profile":
        return draw_profile(snapshot, options.along, options.center, options.sinks)
    if options.command == "disk":
        return draw_disk(
            snapshot,
            options.rings,
            radius=options.radius,
            center=options.center,
            sinks=options.sinks,
        )
    return draw_samples([snapshot], options.command, options)[1]


def make_movie(options: argparse.Namespace) -> None:
    if options.kind not in RENDERERS and (options.field, options.axis) != ("Density", "z"):
        raise ValueError(f"--kind {options.kind} takes neither --field nor --axis")
    run = Run(options.source)
    # All gas may have left or been accreted before the run ended.
    with_gas = (index for index in reversed(range(len(run))) if 0 in run[index].counts)
    last = next(with_gas, len(run) - 1)
    samples = [run[index] for index in sorted({0, (last + 1) // 2, last})]
    view, figure = draw_samples(samples, options.kind, options)
    images.write_movie(options.output, run, view, IMAGES[options.kind], figure, options.fps)


def main(arguments: Sequence[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    try:
        if not options.output.parent.is_dir():
            raise FileNotFoundError(f"{options.output.parent}: no such directory")
        if options.command == "movie":
            make_movie(options)
        else:
            draw(options).savefig(options.output, dpi=DPI)
    except ModuleNotFoundError as error:
        problem = f"this plot needs {error.name}; install it with pip"
    except KeyError as error:
        problem = error.args[0]
    except (OSError, ValueError) as error:
        problem = str(error)
    else:
        print(f"Wrote {options.output}")
        return 0
    print(f"asphodel-plot: {problem}", file=sys.stderr)
    return STATUS_BAD_INPUT
