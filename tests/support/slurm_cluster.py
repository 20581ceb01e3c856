"""Starts the Slurm of slurm_cluster.sh, and talks to it."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import BINARY, MPI_ENVIRONMENT, REPOSITORY, TIMEOUT_SECONDS

PRIVATE = ["unshare", "--net", "--uts", "--pid", "--mount-proc", "--kill-child"]
ENVIRONMENT = {
    **MPI_ENVIRONMENT,
    "PATH": f"{BINARY.parent}:{os.environ['PATH']}:/usr/sbin:/sbin",
    "SLURM_CONF": "/run/slurm.conf",
    "OMPI_MCA_orte_tmpdir_base": "/run/scratch",
    "OMPI_MCA_btl": "self,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


@dataclass
class Cluster:
    holder: int  # the process whose namespaces it lives in
    directory: Path

    def command(self, *arguments, cwd=None, env=None):
        """Runs a command inside, and returns what it prints."""
        inside = [f"--{kind}=/proc/{self.holder}/ns/{kind}" for kind in ("net", "uts")]
        inside += [f"--mount=/proc/{self.holder}/ns/mnt"]
        inside += [f"--pid=/proc/{self.holder}/ns/pid_for_children"]
        result = subprocess.run(
            ["nsenter", *inside, "env", f"--chdir={cwd or self.directory}", *map(str, arguments)],
            env={**ENVIRONMENT, **(env or {})},
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        assert result.returncode == 0, f"{arguments}: {result.stderr}"
        return result.stdout

    def wait_until(self, condition):
        """Fails if it does not hold once all jobs have ended, or for long."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition():
            if time.monotonic() > deadline or (self.is_idle() and not condition()):
                logs = sorted(self.directory.rglob("*.log"))
                pytest.fail("\n".join(f"{log}:\n{log.read_text()[-2000:]}" for log in logs))
            time.sleep(1)

    def is_idle(self):
        return not self.command("squeue", "--noheader")

    def wait_for_all_jobs(self):
        self.wait_until(self.is_idle)

    def job(self, number):
        """What scontrol says of it, such as JobState, ExitCode and Restarts."""
        words = self.command("scontrol", "show", "job", number).split()
        return dict(word.split("=", 1) for word in words if "=" in word)


@contextmanager
def start_cluster(directory):
    if not shutil.which("slurmctld", path=ENVIRONMENT["PATH"]):
        pytest.skip("Slurm is not installed; see tests/packages-slurm.txt")
    if os.geteuid() != 0 or subprocess.run([*PRIVATE, "true"], check=False).returncode != 0:
        pytest.skip("a private Slurm needs root and namespaces")
    with subprocess.Popen(
        [*PRIVATE, REPOSITORY / "tests" / "support" / "slurm_cluster.sh", directory],
        env=ENVIRONMENT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as holder:
        assert holder.stdout.readline() == "started\n"
        yield Cluster(holder.pid, directory)
