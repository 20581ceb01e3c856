"""The matter power spectrum, and the mass function of groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import unyt

from asphodel.analyses import read_groups, read_power_spectrum
from asphodel.plot.canvas import make_room
from asphodel.plot.charts import Frames, chart_axes, number_logarithmic_x, time_stamps, titled
from asphodel.plot.labels import Labels, Scale, unit_text
from asphodel.plot.legends import legend_on_top
from asphodel.plot.spectrum import FAINTEST
from asphodel.snapshot import Snapshot


def length_scale(labels: Labels, snapshot: Snapshot, power: int) -> Scale:
    """A power of the unit that suits the box."""
    length = labels.scale(snapshot.box_size)
    unit = length.unit**power
    return Scale(unit, length.text if labels.is_plain else unit_text(unit))


def power_spectrum_frames(
    snapshots: Sequence[Snapshot], *, ax: Any = None, units: Any = None
) -> Frames:
    spectra = [read_power_spectrum(snapshot) for snapshot in snapshots]
    labels = Labels(snapshots[0], units)
    x, y = (length_scale(labels, snapshots[0], power) for power in (-1, 3))
    stamps = time_stamps(snapshots, labels)
    labels.check()
    k = np.concatenate([x(each.wavenumber) for each in spectra])
    values = np.concatenate([np.append(y(each.power), y(each.shot_noise)) for each in spectra])
    least = values[values > FAINTEST * values.max()].min()

    axes = chart_axes(ax)
    (curve,) = axes.plot([], [], lw=1.5, label="matter")
    (noise,) = axes.plot([], [], ":", c=curve.get_color(), lw=1, label="shot noise")
    axes.set(xscale="log", yscale="log", xlabel=x.label("$k$"), ylabel=y.label("$P(k)$"))
    make_room(axes, [(k.min(), least), (k.max(), values.max())])
    number_logarithmic_x(axes)
    legend_on_top(axes, 2)
    for spectrum, stamp in zip(spectra, stamps, strict=True):
        curve.set_data(x(spectrum.wavenumber), y(spectrum.power))
        noise.set_data(x(spectrum.wavenumber)[[0, -1]], [y(spectrum.shot_noise)] * 2)
        yield titled(axes, stamp)


def mass_function_frames(
    snapshots: Sequence[Snapshot], *, ax: Any = None, units: Any = None
) -> Frames:
    """Cumulative, so that it needs no bins. An open box has no volume, and gets plain counts."""
    masses = [read_groups(snapshot)["GroupMass"] for snapshot in snapshots]
    if not any(map(len, masses)):
        raise ValueError(f"{snapshots[-1].path} has no groups")
    first = snapshots[0]
    labels = Labels(first, units)
    everything = unyt.unyt_array(np.concatenate([each.d for each in masses]), masses[0].units)
    x, one, name = labels.scale(everything), 1.0, "$N(>M)$"
    if first.periodic.all():
        y = length_scale(labels, first, -3)
        one, name = float(y(1 / first.box_size.prod())), y.label("$n(>M)$")
    stamps = time_stamps(snapshots, labels)
    labels.check()

    axes = chart_axes(ax)
    (steps,) = axes.plot([], [], lw=1.5, drawstyle="steps-post", marker=".", markevery=slice(1))
    axes.set(xscale="log", yscale="log", xlabel=x.label("$M$"), ylabel=name)
    most = one * max(map(len, masses))
    make_room(axes, [(x(everything).min(), one), (x(everything).max(), most)])
    number_logarithmic_x(axes)
    for each, stamp in zip(masses, stamps, strict=True):
        steps.set_data(x(each), one * np.arange(1, len(each) + 1))
        yield titled(axes, stamp)
