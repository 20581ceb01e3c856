"""What can be chosen about an image."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from asphodel.checks import check_count
from asphodel.units import Quantity

PIXELS, MOST_PIXELS = 512, 8192
LINE_DENSITIES = (0.2, 10)
DISK_AXES = ("face-on", "edge-on")
CHOICES = {
    "kind": ("slice", "projection"),
    "axis": ("x", "y", "z", *DISK_AXES),
    "scale": ("auto", "linear", "log"),
}


@dataclass(frozen=True)
class Options:
    """The keywords of an image, a grid or a movie. Plain lengths are in the run's units.

    kind: "slice", or "projection" for the mass-weighted mean along the line of sight.
    axis: the line of sight: "x", "y" or "z", or "face-on" or "edge-on" to the disk.
    center: "densest", "mass", "sink", "sink ID", or a place.
    width: one length, or two for across and up. Or "each" or "same", for the panels of a grid.
    depth: of the slab about the center that a projection is limited to.
    pixels: along the longer side.
    particles: whose mass or field has the colors: "gas", "stars", or particle types.
    stars: whether collisionless particles are drawn as dots, or the types that are.
    sinks: whether they are marked.
    field_lines: whether the lines of the magnetic field are drawn.
    line_density: how closely they lie, relative to the default.
    units: one or several, such as ["g/cm^2", "au"], each for what has its dimension; or "code".
    scale: of the colors: "linear", "log" or "auto".
    limits: of the colors. Plain numbers are in the color bar's units, and None keeps a default.
    colormap: one of matplotlib's.
    colorbar: whether there is one.
    label: the quantity's name on the color bar.
    """

    kind: str | None = None
    axis: str = "z"
    center: Quantity = None
    width: Quantity = None
    depth: Quantity = None
    pixels: int = PIXELS
    particles: str | int | Sequence[int] | None = None
    stars: bool | int | Sequence[int] = True
    sinks: bool = True
    field_lines: bool = False
    line_density: float = 1.0
    units: Any = None
    scale: str = "auto"
    limits: Quantity = None
    colormap: Any = None
    colorbar: bool = True
    label: str | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in (*choices, getattr(Options, name)):
                raise ValueError(f"{name} is {value!r}; expected one of {', '.join(choices)}")
        check_count("pixels", self.pixels, MOST_PIXELS)
        least, most = LINE_DENSITIES
        if not (isinstance(self.line_density, Real) and least <= float(self.line_density) <= most):
            raise ValueError(f"line_density is {self.line_density!r}; expected {least} to {most}")
        if self.line_density != Options.line_density and not self.field_lines:
            raise ValueError("line_density is that of the field lines; ask for field_lines too")

    @property
    def has_width(self) -> bool:
        return self.width is not None and str(self.width) not in ("each", "same")
