"""How sinks are marked."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from asphodel.units import Floats

# The outline shows on bright colors, and the face on dark ones. A GIF's palette has white.
STYLE: dict[str, Any] = {"ls": "", "marker": "o", "mfc": "w", "mec": "k", "label": "sinks"}
LARGEST_POINTS, SMALLEST_POINTS = 6.0, 2.5
# From this many on, markers shrink so that they cover no more of the picture.
CROWD = 50
# Of a panel's height.
RUG_HEIGHT = 0.03


def move_markers(markers: Line2D, across: Floats, up: Floats) -> None:
    size = max(LARGEST_POINTS * np.sqrt(CROWD / max(len(across), CROWD)), SMALLEST_POINTS)
    markers.set(data=(across, up), markersize=size, markeredgewidth=size / 8)


def mark_sinks(axes: Axes, across: Floats, up: Floats, **options: Any) -> None:
    (markers,) = axes.plot(across, up, **STYLE, **options)
    move_markers(markers, across, up)


def mark_sinks_along(axes: Axes, places: Floats) -> None:
    """At the foot of a panel whose quantity sinks do not have."""
    heights = np.full(len(places), RUG_HEIGHT)
    mark_sinks(axes, places, heights, transform=axes.get_xaxis_transform())
