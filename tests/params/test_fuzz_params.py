"""A short, seeded run of libFuzzer on the parameter reader, under ASan and UBSan."""

import re

import pytest

from fuzzing import build_fuzzer, fuzz
from harness import asphodel

SEEDS = [
    "time: {end: 1e-3, stepping: global}\nunits: {mass: 1e10 Msun, velocity: km/s}\n",
    'initial_conditions:\n  file: "a\\tb"\nbox:\n  size: [&s 5/3, null, *s]\n',
    "gravity:\n  external:\n  - {type: nfw, mass: 1, center: [1, 2]}\n  self: yes\n",
    "output.snapshot_interval=[1, 2]",
    "time: {end: 1/3 kyr, end_density: 1e-10 g/cm^3}\nbox: {size: [1 au, 2 cgs]}\n",
]


@pytest.fixture(scope="module")
def fuzzer(tmp_path_factory):
    sources = ["params/*.c", "physics/sph/settings.c", "physics/gravity/settings.c"]
    sources += ["base/portable_math.c", "physics/cosmology/settings.c"]
    sources.append("physics/cosmology/background.c")
    return build_fuzzer(tmp_path_factory.mktemp("fuzzer"), "params", sources, "-lyaml", "-lgsl")


@pytest.mark.parametrize("runs", [3000, pytest.param(100000, marks=pytest.mark.slow)])
def test_any_text_is_refused_or_read_back_the_same(fuzzer, tmp_path, runs):
    words = re.findall(r"^ {0,2}(\w+):?$", asphodel("params").stdout, flags=re.MULTILINE)
    (tmp_path / "words").write_text("".join(f'"{word}: "\n' for word in words))
    fuzz(fuzzer, tmp_path, [seed.encode() for seed in SEEDS], runs, "-dict=words", "-max_len=512")
