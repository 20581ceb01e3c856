"""The command line of `asphodel-plot`."""

import argparse
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from asphodel.plot import images
from asphodel.plot.history import draw_conservation, draw_timings
from asphodel.plot.profile import draw_profile
from asphodel.run import Run
from asphodel.snapshot import Snapshot

STATUS_BAD_INPUT = 2
DPI = 150
MOST_PIXELS = 8192
RENDERERS = {"projection": images.render_projection, "slice": images.render_slice}
SUMMARIES = {
    "projection": "column density, or a mass-weighted mean along the line of sight (needs yt)",
    "slice": "a field in one plane",
    "profile": "particles along a coordinate, against a built-in problem's exact solution",
    "conservation": "energy, momentum and angular momentum over time",
    "timings": "where the wall time went",
    "movie": "a slice or projection of every snapshot",
}
OF_A_SNAPSHOT = ("projection", "slice", "profile")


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


def add_image_options(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--field", default="Density", help="a dataset, or a component such as Velocities_x")
    option("--axis", choices=list("xyz"), default="z", help="the line of sight (default: z)")
    option("--width", type=positive, help="of a square view, in the run's units")
    option("--pixels", type=count, default=400, help="along the longer side (default: 400)")
    option("--scale", choices=["auto", "linear", "log"], default="auto", help="of the colors")
    option("--limits", type=finite, nargs=2, metavar=("LOW", "HIGH"), help="of the colors")
    option("--colormap", default="inferno", help="one of matplotlib's (default: inferno)")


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
    for name in (*RENDERERS, "movie"):
        add_image_options(commands[name])
    commands["profile"].add_argument("--along", choices=[*"xyz", "radius"], help="the coordinate")
    option = commands["movie"].add_argument
    option("--kind", choices=RENDERERS, default="slice", help="of the frames (default: slice)")
    option("--fps", type=count, default=10, help="frames per second (default: 10)")
    return parser


def draw_samples(
    snapshots: Sequence[Snapshot], render: images.Renderer, options: argparse.Namespace
) -> tuple[images.View, Figure]:
    """Draws the first snapshot, with a view and colors that suit them all."""
    if options.limits and options.limits[0] >= options.limits[1]:
        raise ValueError("--limits takes the lower one first")
    axis = "xyz".index(options.axis)
    view = images.View.around(
        snapshots, options.field, axis, options.pixels, options.center, options.width
    )
    rendered = [render(snapshot, view) for snapshot in snapshots]
    norm = images.color_scale(rendered, options.scale, options.limits)
    return view, images.draw_image(snapshots[0], view, rendered[0], norm, options.colormap)


def draw(options: argparse.Namespace) -> Figure:
    if options.command == "conservation":
        return draw_conservation(Run(options.source))
    if options.command == "timings":
        return draw_timings(Run(options.source))
    snapshot = Run(options.source)[-1] if options.source.is_dir() else Snapshot(options.source)
    if options.command == "profile":
        return draw_profile(snapshot, options.along, options.center)
    return draw_samples([snapshot], RENDERERS[options.command], options)[1]


def make_movie(options: argparse.Namespace) -> None:
    run, render = Run(options.source), RENDERERS[options.kind]
    # All gas may have left through an outflow face before the run ended.
    last = next((index for index in reversed(range(len(run))) if 0 in run[index].counts), 0)
    samples = [run[index] for index in sorted({0, (last + 1) // 2, last})]
    view, figure = draw_samples(samples, render, options)
    images.write_movie(options.output, run, view, render, figure, options.fps)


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
