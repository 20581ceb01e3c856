"""Builds the targets in tests/fuzz with libFuzzer, ASan and UBSan, and runs them with a seed."""

import subprocess

from harness import REPOSITORY


def build_fuzzer(directory, target, patterns, *options):
    """`patterns` name the files in src that the target needs beside the base layer."""
    binary = directory / f"fuzz_{target}"
    base = ["anchor", "comm", "error", "log", "memory"]
    patterns = [*patterns, *(f"base/{name}.c" for name in base)]
    sources = [path for pattern in patterns for path in sorted(REPOSITORY.glob(f"src/{pattern}"))]
    sources.append(REPOSITORY / f"tests/fuzz/fuzz_{target}.c")
    mpi = subprocess.check_output(["mpicc", "--showme"], text=True).split()[1:]
    flags = ["-g", "-O1", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
    flags += ["-fno-sanitize-coverage=trace-cmp", "-D_GNU_SOURCE", f"-I{REPOSITORY / 'src'}"]
    subprocess.run(["clang", *flags, *sources, *mpi, *options, "-lm", "-o", binary], check=True)
    return binary


def fuzz(binary, directory, seeds, runs, *options):
    corpus = directory / "corpus"
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    command = [binary, corpus, "-seed=1", f"-runs={runs}", *options]
    result = subprocess.run(
        command, cwd=directory, capture_output=True, text=True, errors="replace", check=False
    )
    assert result.returncode == 0, result.stderr[-4000:]
    assert f"Done {runs} runs" in result.stderr
