"""The options of `asphodel-plot`, which are the keywords of the Python functions."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from asphodel import density_distribution, phases, star_formation
from asphodel.disk import RINGS
from asphodel.plot.kinds import HISTORIES, PROFILES
from asphodel.plot.movies import CHARTS, FPS
from asphodel.plot.options import CHOICES, PIXELS
from asphodel.plot.profile import COORDINATES

# The keywords that each kind of image stands for.
IMAGES = {
    "projection": {"kind": "projection"},
    "slice": {"kind": "slice"},
    "face-on": {"kind": "projection", "axis": "face-on"},
}
SUMMARIES = {
    "projection": "column density, or a mass-weighted mean along the line of sight",
    "slice": "a field in one plane",
    "face-on": "the surface density of a disk, seen along its axis",
    "profile": "particles along a coordinate, against a built-in problem's exact solution",
    "disk": "surface density, aspect ratio and velocities in the rings of a disk",
    "phase": "the mass in bins of density and temperature, or of any two fields",
    "density_pdf": "the distribution of the logarithm of the density, against a log-normal",
    "spectrum": "the power spectrum of the velocity in a periodic box",
    "power_spectrum": "the power spectrum of the matter in a periodic box",
    "mass_function": "the number of friends-of-friends groups above each mass",
    "star_formation": "the star formation rate and the stellar mass formed over time",
    "sinks": "masses, accretion rates and orbits of the sinks over time",
    "conservation": "energy, momenta and the divergence of a magnetic field over time",
    "timings": "where the wall time went",
    "movie": "an image, a phase diagram, a distribution or a spectrum of every snapshot",
}
OF_A_SNAPSHOT = (*IMAGES, *PROFILES, *CHARTS)
BINS = {
    "phase": phases.BINS,
    "density_pdf": density_distribution.BINS,
    "star_formation": star_formation.BINS,
}
NAMED_CENTERS = ("densest", "mass", "sink")


def value(text: str) -> float | str:
    """A plain number, or a text for the plot to make sense of, such as "20 au"."""
    try:
        return float(text)
    except ValueError:
        return text


def types(text: str) -> str | list[int]:
    numbers = text.split(",")
    return list(map(int, numbers)) if all(map(str.isdecimal, numbers)) else text


def spelled(name: str) -> str:
    """As the command line has it."""
    return name.replace("_", "-")


def add_color_options(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--limits", type=value, nargs=2, metavar=("LOW", "HIGH"), help="of the colors")
    option("--colormap", help="one of matplotlib's")
    option("--no-colorbar", dest="colorbar", action="store_false", help="leave it out")


def add_measure_options(parser: argparse.ArgumentParser, kinds: Sequence[str]) -> None:
    """Those of the charts and of the star formation history that are among `kinds`."""
    option = parser.add_argument
    if defaults := [f"{count} for {spelled(k)}" for k, count in BINS.items() if k in kinds]:
        option("--bins", type=int, help=f"along an axis (default: {', '.join(defaults)})")
    if "phase" in kinds:
        for axis, field in ("x", "density"), ("y", "temperature"):
            ends = f"of the bins along {axis}, such as '1e-26 g/cm^3' or '10 K'"
            option(f"--{axis}", metavar="FIELD", help=f"of a phase diagram (default: {field})")
            option(f"--{axis}-range", type=value, nargs=2, metavar=("LOW", "HIGH"), help=ends)
    if "density_pdf" in kinds:
        weights = density_distribution.WEIGHTS
        option("--weight", choices=weights, help="of the density PDF (default: volume)")
    if "spectrum" in kinds:
        cells = "of a spectrum's grid along the longest side (default: two per spacing)"
        option("--cells", type=int, help=cells)


def add_image_options(parser: argparse.ArgumentParser, name: str) -> None:
    option = parser.add_argument
    option("--field", help="such as temperature, plasma_beta or Velocities_x (default: density)")
    if name != "face-on":
        option("--axis", choices=CHOICES["axis"], help="the line of sight (default: z)")
    option("--width", type=value, help="of the view, such as '20 au'; 'each' fits each time")
    option("--height", type=value, help="of the view, if it differs from --width")
    option("--depth", type=value, help="of the slab that a projection is limited to")
    option("--pixels", type=int, help=f"along the longer side (default: {PIXELS})")
    option("--particles", type=types, help="that get the colors: gas, stars, or types such as 1,2")
    option("--stars", type=types, help="the particle types to draw as dots, such as 2,3")
    option("--no-stars", dest="stars", action="store_false", help="leave out those dots")
    option("--field-lines", action="store_true", help="draws those of the magnetic field")
    option("--line-density", type=float, help="how closely they lie (default: 1)")
    option("--scale", choices=CHOICES["scale"], help="of the colors")
    option("--label", help="the quantity's name on the color bar")
    if name == "movie":
        kinds = [*IMAGES, *map(spelled, CHARTS)]
        option("--kind", choices=kinds, help="of the frames (default: slice, if there is gas)")
        option("--fps", type=int, help=f"frames per second (default: {FPS})")
    else:
        option("--count", type=int, help="draws a grid of so many of the directory's snapshots")
        option("--times", type=value, nargs="+", help="or of those nearest to these times")
        option("--columns", type=int, help="of the grid")


def add_options(parser: argparse.ArgumentParser, name: str) -> None:
    option = parser.add_argument
    source = "an output directory"
    if name in OF_A_SNAPSHOT:
        source = f"a snapshot, a checkpoint, or {source} for its newest snapshot"
    if name in IMAGES:
        option("source", type=Path, nargs="+", help=f"{source}; several make a grid")
    else:
        option("source", type=Path, nargs=1, help=source)
    default = f"{name}.gif" if name == "movie" else f"{spelled(name)}.png"
    option("-o", "--output", type=Path, default=default, help=f"default: {default}")
    if name != "timings":
        option("--units", nargs="+", help="such as g/cm^2 au kyr, or 'code' for the run's numbers")
    if name not in (*HISTORIES, *CHARTS):
        centers = f"a place, or one word: {', '.join(NAMED_CENTERS)} or sink:ID"
        option("--center", type=value, nargs=3, metavar=("X", "Y", "Z"), help=centers)
        option("--named-center", dest="center", help=argparse.SUPPRESS)
        option("--no-sinks", dest="sinks", action="store_false", help="leave out their markers")
    if name in (*IMAGES, "movie"):
        add_image_options(parser, name)
    elif name not in CHARTS:
        option("--panels", nargs="+", help="the names of those to draw")
    if name in (*IMAGES, "movie", "phase"):
        add_color_options(parser)
    add_measure_options(parser, list(CHARTS) if name == "movie" else [name])
    if name == "profile":
        option("--along", choices=COORDINATES, help="the coordinate")
    if name == "disk":
        option("--rings", type=int, help=f"how many (default: {RINGS})")
        option("--radius", type=value, help="of the last ring and of the gas that sets the plane")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="asphodel-plot", description="Plots an Asphodel run.")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, summary in SUMMARIES.items():
        command = subparsers.add_parser(
            spelled(name), help=summary, description=summary, argument_default=argparse.SUPPRESS
        )
        command.set_defaults(command=name)
        add_options(command, name)
    return parser


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """`--center` takes three values or one word, which argparse cannot tell from what follows."""
    words = [w for a in arguments for w in (a.split("=", 1) if a.startswith("--center=") else [a])]
    for index, following in enumerate(words[1:]):
        if words[index] == "--center" and following[:1].isalpha():
            words[index] = "--named-center"
    return make_parser().parse_args(words)
