"""What a run conserved, and where its time went."""

import numpy as np
from matplotlib.figure import Figure

from asphodel.plot.labels import label
from asphodel.run import ACCOUNTS, Run
from asphodel.units import Floats

ENERGIES = ("kinetic", "thermal", "potential")


def losses(columns: dict[str, Floats], total: str) -> dict[str, Floats]:
    """By account, what has left a total in ways that are no error.

    An account that a restart has opened is empty in the rows before.
    """
    names = {way: f"{way}_{total}" for way in ACCOUNTS}
    return {way: np.nan_to_num(columns[name]) for way, name in names.items() if name in columns}


def draw_conservation(run: Run) -> Figure:
    statistics, first = run.statistics(), run[0]
    plain = {name: np.asarray(values) for name, values in statistics.items()}
    kept = {name: values + sum(losses(plain, name).values()) for name, values in plain.items()}
    lost = losses(plain, "energy")
    time, total = plain["time"], plain["total_energy"] + sum(lost.values())
    figure = Figure(figsize=(10, 7), constrained_layout=True)
    energy, drift, *momenta = figure.subplots(2, 2).ravel()

    for kind in (*ENERGIES, "total"):
        energy.plot(time, plain[f"{kind}_energy"], label=kind)
    for way, values in lost.items():
        energy.plot(time, values, ":", label=way)
    if lost:
        energy.plot(time, total, "k--", lw=1, label="total with losses")
    energy.set_ylabel(label("energy", first, statistics["total_energy"]))
    energy.legend()
    # The total itself may be near zero under gravity.
    scale = np.abs([plain[f"{kind}_energy"] for kind in ENERGIES]).sum(axis=0).max()
    drift.plot(time, (total - total[0]) / (scale or 1.0))
    drift.set_ylabel(r"$\Delta E\ /\ \max\,(E_\mathrm{kin} + E_\mathrm{th} + |E_\mathrm{pot}|)$")
    if first.equation_of_state != "ideal":
        drift.set_title(
            f"With eos.type {first.equation_of_state}, the gas has no energy equation.\n"
            "The change includes the heat given off or taken in.",
            fontsize="medium",
        )

    for axes, name in zip(momenta, ("momentum", "angular_momentum"), strict=True):
        for axis in "xyz":
            axes.plot(time, kept[f"{name}_{axis}"] - kept[f"{name}_{axis}"][0], label=axis)
        axes.set_ylabel(
            label(f"change of {name.replace('_', ' ')}", first, statistics[f"{name}_x"])
        )
        axes.legend()
    for axes in figure.axes:
        axes.set_xlabel(label("t", first, first.time))
    return figure


def draw_timings(run: Run) -> Figure:
    timings = run.timings()
    step, seconds = timings["step"], timings["seconds"]
    figure = Figure(figsize=(10, 7), constrained_layout=True)
    spent, cost, active, imbalance = figure.subplots(2, 2).ravel()
    rate = timings["active"].sum() / seconds.sum()
    figure.suptitle(f"{step[-1]:.0f} steps in {seconds.sum():.4g} s, {rate:.3g} updates per second")

    phases = {
        name.removesuffix("_seconds"): np.cumsum(values)
        for name, values in timings.items()
        if name.endswith("_seconds") and values.any()
    }
    spent.stackplot(step, *phases.values(), labels=list(phases))
    spent.plot(step, np.cumsum(seconds), c="k", lw=1, label="whole steps")
    spent.set(xlabel="step", ylabel="seconds so far")
    spent.legend(loc="upper left", fontsize="small")
    # Late rows add up several steps each.
    steps_in_row = np.diff(step, prepend=step[0] - 1)
    mean_active = timings["active"] / steps_in_row
    cost.loglog(mean_active, seconds / steps_in_row, ".", ms=3)
    cost.set(xlabel="active particles", ylabel="seconds per step")
    active.semilogy(step, mean_active, ".", ms=3)
    active.set(xlabel="step", ylabel="active particles")
    imbalance.plot(step, timings["imbalance"], ".", ms=3)
    imbalance.set(xlabel="step", ylabel="imbalance")
    return figure
