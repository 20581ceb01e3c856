#!/usr/bin/python3
"""Draw docs/performance.png from the first table of docs/performance.md."""

from itertools import dropwhile, takewhile
from pathlib import Path

from matplotlib.figure import Figure

PAGE = Path(__file__).resolve().parents[2] / "docs" / "performance.md"


def first_table(text: str) -> list[dict[str, str]]:
    rest = dropwhile(lambda line: not line.startswith("|"), text.replace("`", "").splitlines())
    lines = takewhile(lambda line: line.startswith("|"), rest)
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


def main() -> None:
    rows = first_table(PAGE.read_text())[::-1]
    figure = Figure(figsize=(7, 0.8 + 0.35 * len(rows)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh([row["Problem"] for row in rows], [float(row["Speedup"]) for row in rows])
    axes.bar_label(bars, padding=3)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xlabel("Speed relative to SWIFT's SPHENIX")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PAGE.with_suffix(".png"), dpi=100)


if __name__ == "__main__":
    main()
