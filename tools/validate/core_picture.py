#!/usr/bin/env python3
"""Draw docs/magnetized_core.png from the output of parameterfiles/magnetized_core.yml.

Needs the Python package of tools/python, installed or on PYTHONPATH.
"""

import argparse
from pathlib import Path

from matplotlib.figure import Figure
from pictures import save_figure
from validate import REPOSITORY

from asphodel import Run

PANELS = (("density", "g/cm^3"), ("velocity_z", "km/s"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    snapshot = Run(parser.parse_args().output)[-1]
    figure = Figure(figsize=(11, 5.4), constrained_layout=True)
    for axes, (field, unit) in zip(figure.subplots(1, 2, squeeze=False)[0], PANELS, strict=True):
        snapshot.plot(
            field,
            axis="y",
            center="sink",
            width=("2400 au", "3000 au"),
            units=[unit, "au", "kyr"],
            field_lines=field == "density",
            ax=axes,
        )
    save_figure(figure, REPOSITORY / "docs" / "magnetized_core.png", colors=256)


if __name__ == "__main__":
    main()
