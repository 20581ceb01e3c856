"""For a process of its own, which cannot import a test file."""

import numpy as np

import asphodel


def measure_with_sarracen(path):
    from sarracen.interpolate import interpolate_3d_proj

    frame = asphodel.to_sarracen(asphodel.Snapshot(path))
    column = interpolate_3d_proj(
        frame, "rho", x_pixels=80, xlim=(-2, 3), ylim=(-2, 3), dens_weight=False, normalize=False
    )
    neighbors = 4 / 3 * np.pi * (2 * frame["h"]) ** 3 * frame["rho"] / frame["m"]
    return frame["m"].sum() * frame.params["umass"], column.mean() * 5**2, np.median(neighbors)
