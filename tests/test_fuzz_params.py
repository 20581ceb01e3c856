"""A short, seeded run of libFuzzer on the parameter reader, under ASan and UBSan."""

import re
import subprocess

import pytest

from harness import REPOSITORY, asphodel

SEEDS = [
    "time: {end: 1e-3, stepping: global}\nunits: {mass: 1e10 Msun, velocity: km/s}\n",
    'initial_conditions:\n  file: "a\\tb"\nbox:\n  size: [&s 5/3, null, *s]\n',
    "gravity:\n  external:\n  - {type: nfw, mass: 1, center: [1, 2]}\n  self: yes\n",
    "output.snapshot_interval=[1, 2]",
]


@pytest.fixture(scope="module")
def fuzzer(tmp_path_factory):
    binary = tmp_path_factory.mktemp("fuzzer") / "fuzz_params"
    sources = [
        REPOSITORY / "tests/fuzz/fuzz_params.c",
        *sorted(REPOSITORY.glob("src/params/*.c")),
        *(REPOSITORY / f"src/base/{name}.c" for name in ("comm", "error", "memory")),
    ]
    mpi = subprocess.check_output(["mpicc", "--showme"], text=True).split()[1:]
    flags = ["-g", "-O1", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
    flags += ["-fno-sanitize-coverage=trace-cmp", "-D_GNU_SOURCE", f"-I{REPOSITORY / 'src'}"]
    subprocess.run(["clang", *flags, *sources, *mpi, "-lyaml", "-lm", "-o", binary], check=True)
    return binary


@pytest.mark.parametrize("runs", [3000, pytest.param(100000, marks=pytest.mark.slow)])
def test_any_text_is_refused_or_read_back_the_same(fuzzer, tmp_path, runs):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    for number, seed in enumerate(SEEDS):
        (corpus / str(number)).write_text(seed)
    words = re.findall(r"^ {0,2}(\w+):?$", asphodel("params").stdout, flags=re.MULTILINE)
    (tmp_path / "words").write_text("".join(f'"{word}: "\n' for word in words))
    command = [fuzzer, corpus, "-dict=words", "-seed=1", f"-runs={runs}", "-max_len=512"]
    result = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False
    )
    assert result.returncode == 0, result.stderr[-4000:]
    assert f"Done {runs} runs" in result.stderr
