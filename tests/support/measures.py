"""Figures that tests take from a run."""

import re

import numpy as np


def reported(result):
    """The report of a built-in problem, by the names of its lines."""
    lines = re.findall(r"^([\w %-]+): ([-+.e\d]+|-?nan)$", result.stdout, re.MULTILINE)
    return {name: float(value) for name, value in lines}


def length(vectors):
    return np.linalg.norm(vectors, axis=1)


def energy_error(result):
    """The relative change of the total energy from start to end."""
    energy = result.table("statistics")["total_energy"]
    return abs(energy[-1] / energy[0] - 1)


def energy_drift(result):
    """The largest relative change of the total energy at any time."""
    energy = result.table("statistics")["total_energy"]
    return np.abs(energy / energy[0] - 1).max()


def scores(result):
    """The report of a built-in problem, and the changes of energy and momentum in its snapshots."""
    first, last = result.snapshot(0), result.snapshot(-1)
    before, after = (
        gas["Masses"].astype(float) @ (gas["InternalEnergy"] + length(gas["Velocities"]) ** 2 / 2)
        + result.table("statistics")["potential_energy"][row]
        for gas, row in [(first, 0), (last, -1)]
    )
    mass = last["Masses"].astype(float)
    drift = np.linalg.norm(mass @ last["Velocities"] - mass @ first["Velocities"])
    return reported(result) | {
        "time": last["Time"],
        "energy error": abs(after / before - 1),
        "momentum error": drift / (mass @ length(last["Velocities"])),
    }
