"""The radial profiles of a disk."""

import numpy as np
from matplotlib.figure import Figure

from asphodel.disk import RINGS, disk_profile
from asphodel.plot.labels import label, time_title
from asphodel.plot.markers import mark_sinks_along
from asphodel.snapshot import Snapshot
from asphodel.units import Quantity


def draw_disk(
    snapshot: Snapshot,
    rings: Quantity = RINGS,
    *,
    radius: Quantity = None,
    center: Quantity = None,
    sinks: bool = True,
) -> Figure:
    """Draws what `disk_profile` gives, and marks the radii of the sinks that lie in its rings."""
    profile = disk_profile(snapshot, rings, radius=radius, center=center)
    frame, radii = profile.frame, np.asarray(profile.radius)
    if not profile.counts.any():
        raise ValueError("there is no gas in the rings")
    panels = {
        "surface density": profile.surface_density,
        "aspect ratio H / R": profile.aspect_ratio,
        "azimuthal velocity": profile.azimuthal_velocity,
        "radial velocity": profile.radial_velocity,
    }
    title = f"{time_title(snapshot)}, rings about {frame.name}"
    if snapshot.dimension == 2:
        del panels["aspect ratio H / R"]
    else:
        title += f", axis ({', '.join(f'{x:.2f}' for x in frame.axes[2].round(2) + 0.0)})"
    sink_radii = np.hypot(*frame.positions(snapshot, snapshot.sinks["Coordinates"]).T[:2])
    sink_radii = sink_radii[sink_radii <= float(profile.edges[-1])]

    figure = Figure(figsize=(10, 7), constrained_layout=True)
    figure.suptitle(title)
    for index, (name, values) in enumerate(panels.items()):
        axes = figure.add_subplot(2, 2, index + 1)
        axes.plot(radii, np.where(profile.counts > 0, np.asarray(values), np.nan), "o-", ms=3)
        axes.set(xlabel=label("R", snapshot, profile.radius), ylabel=label(name, snapshot, values))
        if values is profile.surface_density:
            axes.set_yscale("log")
        if values is profile.aspect_ratio:
            axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
        if values is profile.azimuthal_velocity and frame.mass:
            sense = np.sign(np.nansum(np.asarray(values))) or 1.0
            kepler = sense * np.sqrt(snapshot.gravitational_constant * frame.mass / radii)
            axes.plot(radii, kepler, "--", c="C3", lw=1.2, label="Keplerian")
            axes.legend()
        if sinks and len(sink_radii):
            mark_sinks_along(axes, sink_radii)
    if sinks and len(sink_radii):
        figure.axes[0].legend(loc="upper right")
    return figure
