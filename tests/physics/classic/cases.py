"""The classic scheme with each of its viscosities, and with gravity."""

import all_pairs
from case import Case, problem
from harness import write_ic


def clumps(directory):
    write_ic(directory / "ic.hdf5", **all_pairs.clustered(600, seed=9, box=1.0))


def with_viscosity(name, **options):
    settings = {"hydro": {"scheme": "classic", "viscosity": name}, "time.end": 2e-3}
    return Case(settings, clumps, **options)


CASES = {
    "reconstructed": with_viscosity("reconstructed", quick=True),
    "signal_velocity": with_viscosity("signal_velocity", emulate=["emulated_ranks"]),
    "monaghan_gingold": with_viscosity("monaghan_gingold"),
    "collapse": Case(problem("evrard", 8, 0.4, hydro={"scheme": "classic"})),
}
