#!/usr/bin/env python3
"""Run the built-in problems with each scheme, and write docs/validation.md.

  validate.py                  every row
  validate.py sod square_2d    only these problems or rows; the others keep their results
  validate.py --page-only      no runs, as after a change to introduction.md

Needs the Python package of tools/python, installed or on PYTHONPATH.
Threads come from OMP_NUM_THREADS.
"""

import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from cases import CASES, Case
from pictures import save_picture

from asphodel import Run

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]

# By scheme, then by the heading of the column; as printed.
Results = dict[str, dict[str, str]]


def settings_of(case: Case) -> dict[str, str]:
    return {
        "initial_conditions.resolution": str(case.resolution),
        "kernel.dim": str(case.dimension),
        **case.settings,
    }


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_scheme(program: Path, case: Case, scheme: str, output: Path) -> dict[str, str]:
    settings = {**settings_of(case), "hydro.scheme": scheme, "output.directory": str(output)}
    command = [str(program), "run", str(REPOSITORY / "parameterfiles" / f"{case.problem}.yml")]
    for key, value in settings.items():
        command += ["--set", f"{key}={value}"]
    before = children_seconds()
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    seconds = children_seconds() - before

    report = dict(re.findall(r"^(.+): (\S+)$", printed, re.MULTILINE))
    run = Run(output)
    row = {"particles": f"{sum(run[-1].counts.values()):,}"}
    row |= {figure: report[figure] for figure in case.figures}
    if case.conserves_energy:
        energy = run.statistics()["total_energy"]
        row["energy error"] = f"{abs(float(energy[-1] / energy[0]) - 1):.1e}"
    return row | {"CPU seconds": f"{seconds:.1f}"}


def run_case(program: Path, case: Case, pictures: Path) -> Results:
    with tempfile.TemporaryDirectory() as scratch:
        outputs = {scheme: Path(scratch) / scheme for scheme in case.schemes}
        results = {s: run_scheme(program, case, s, output) for s, output in outputs.items()}
        runs = {scheme: Run(output) for scheme, output in outputs.items()}
        save_picture(case.picture, runs, pictures / f"{case.name}.png")
    return results


def section(case: Case, results: Results) -> str:
    headings = ["scheme", *next(iter(results.values()))]
    rows = [[f"`{scheme}`", *row.values()] for scheme, row in results.items()]
    table = [headings, ["---"] * len(headings), *rows]
    settings = ", ".join(f"`{key}={value}`" for key, value in case.settings.items())
    notes = [f"Resolution {case.resolution}{', ' if settings else ''}{settings}.", case.remark]
    return "\n\n".join(
        [
            f"## `{case.problem}`, {case.dimension}D",
            " ".join(notes).strip(),
            "\n".join(f"| {' | '.join(row)} |" for row in table),
            f"![{case.problem} in {case.dimension}D](validation/{case.name}.png)",
        ]
    )


def write_page(docs: Path, results: dict[str, Results]) -> None:
    sections = [section(case, results[case.name]) for case in CASES if case.name in results]
    introduction = (HERE / "introduction.md").read_text().strip()
    (docs / "validation.md").write_text("\n\n".join([introduction, *sections]) + "\n")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="a problem, or one such as sod_2d")
    parser.add_argument("--page-only", action="store_true", help="run nothing")
    parser.add_argument("--asphodel", type=Path, default=REPOSITORY / "build" / "asphodel")
    parser.add_argument("--docs", type=Path, default=REPOSITORY / "docs", help="where to write")
    arguments = parser.parse_args()
    for row in arguments.rows:
        if not any(row in (case.name, case.problem) for case in CASES):
            parser.error(f"no row '{row}'; choose from {', '.join(case.name for case in CASES)}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    pictures = arguments.docs / "validation"
    pictures.mkdir(parents=True, exist_ok=True)
    record = pictures / "results.json"
    results: dict[str, Results] = json.loads(record.read_text()) if record.exists() else {}
    write_page(arguments.docs, results)
    for case in () if arguments.page_only else CASES:
        if arguments.rows and not {case.name, case.problem} & set(arguments.rows):
            continue
        results[case.name] = run_case(arguments.asphodel.resolve(), case, pictures)
        print(case.name, results[case.name], flush=True)
        in_order = {case.name: results[case.name] for case in CASES if case.name in results}
        record.write_text(json.dumps(in_order, indent=1) + "\n")
        write_page(arguments.docs, results)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"validate.py: {error}")
