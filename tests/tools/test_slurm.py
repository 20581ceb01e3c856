"""The scripts of tools/slurm under a real Slurm. Jobs share a test, to wait together."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from harness import BINARY, REPOSITORY, Run, assert_same_bits, load_csv, run, write_parameters
from slurm_cluster import start_cluster

SCRIPTS = REPOSITORY / "tools" / "slurm"
WARNING = "the job script's warning"
SRUN = "srun --mpi=pmix"
BLAST = {
    "initial_conditions": {"problem": "sedov", "resolution": 10},
    "time": {"end": 0.04, "max_step": 2e-4},
    "output": {"directory": "out", "snapshot_interval": 0.01},
}
CRUSHING = {"gravity.external": {"type": "uniform", "acceleration": [1e36, 0, 0]}}

# Stands in for the program. In a job's first part it runs the given shell commands first.
WRAPPER = """#!/bin/bash
if [[ -z $SLURM_RESTART_COUNT ]]; then
    {first}
fi
exec "{binary}" "$@"
"""
# A checkpoint after every step makes a tiny run last until a signal has gone round.
SLOWLY = 'set -- "$@" --set checkpoint.interval_seconds=0'
# The rank stands still for most of the time.
CRAWLING = (
    f"(while kill -STOP $$; do sleep 0.5; kill -CONT $$; sleep 0.05; done) &>/dev/null & {SLOWLY}"
)
WARN = "scancel --batch --signal=USR1 $SLURM_JOB_ID"
AWAIT = "until grep -q '{}' job.log; do sleep 0.1; done"
AWAIT_WARNING = f"{AWAIT.format('Slurm warns')}; {SLOWLY}"
WARN_AT_ONCE = f"((PMIX_RANK)) || {WARN}; {AWAIT_WARNING}"
WARN_MIDWAY = f"((PMIX_RANK)) || ({AWAIT.format('Wrote checkpoint')}; {WARN}) & {SLOWLY}"
NEARLY_OUT_OF_TIME = 'set -- "$@" --set checkpoint.margin_seconds=86400'


@dataclass
class Job:
    number: str
    directory: Path

    @property
    def log(self):
        path = self.directory / "job.log"
        return path.read_text() if path.exists() else ""

    @property
    def run(self):
        return Run(self.directory / "out")


def prepare(cluster, name, first, settings):
    """Returns the directory of a job, and its environment."""
    directory = cluster.directory / name
    write_parameters(directory / "my run.yml", {**BLAST, **(settings or {})})
    wrapper = directory / "asphodel"
    wrapper.write_text(WRAPPER.format(first=first, binary=BINARY))
    wrapper.chmod(0o755)
    return directory, {"ASPHODEL": str(wrapper)}


def submit(cluster, name, *options, launcher="mpirun", first=":", settings=None):
    directory, env = prepare(cluster, name, first, settings)
    number = cluster.command(
        *("sbatch", "--parsable", "--output=job.log", "--nodes=2", "--ntasks=2", *options),
        *(SCRIPTS / "job.sbatch", "my run.yml"),
        cwd=directory,
        env=env | {"ASPHODEL_LAUNCHER": launcher},
    )
    return Job(number.strip(), directory)


def submit_to_gpus(cluster):
    """The emulation stands in for the cards that the script asks for."""
    emulate = 'set -- "${@/#parallel.device=gpu/parallel.device=emulated}"'
    directory, env = prepare(cluster, "gpus", emulate, {"time.end": 0.002})
    script = SCRIPTS / "gpu.sh", 2, 2, "my run.yml", "--parsable", "--output=job.log"
    return Job(cluster.command(*script, cwd=directory, env=env).strip(), directory)


def assert_ended(cluster, job, state, restarts, status):
    found = cluster.job(job.number)
    assert (found["JobState"], found["Restarts"]) == (state, str(restarts)), job.log
    assert job.run.status == status, job.log


def assert_continued(cluster, job, cause, reference):
    assert_ended(cluster, job, "COMPLETED", 1, "finished")
    assert f"Stopped by {cause}" in job.log
    assert "part 2 starts on node[1-2]" in job.log
    assert_same_bits(reference, job.run)
    assert np.array_equal(reference.table("statistics"), job.run.table("statistics"))


def fragile_launcher(directory):
    """Like Intel MPI's mpirun, a script that SIGUSR1 would kill."""
    path = directory / "launcher"
    path.write_text('#!/bin/sh\nmpirun "$@"\nexit $?\n')
    path.chmod(0o755)
    return str(path)


def test_jobs_requeue_until_finished_and_never_after_a_failure_or_a_stop(tmp_path):
    with start_cluster(tmp_path) as cluster:
        with_mpirun = submit(
            cluster, "mpirun", "--ntasks=3", launcher=fragile_launcher(tmp_path), first=WARN_AT_ONCE
        )
        with_srun = submit(cluster, "srun", "--cpus-per-task=2", launcher=SRUN, first=WARN_MIDWAY)
        unwarned = submit(cluster, "unwarned", "--cpus-per-task=2", first=NEARLY_OUT_OF_TIME)
        failing = submit(cluster, "failing", launcher=SRUN, settings=CRUSHING)
        stopped = submit(cluster, "stopped", first="mkdir -p out; touch out/stop")
        on_gpus = submit_to_gpus(cluster)
        reference = run(tmp_path / "reference", BLAST)
        cluster.wait_for_all_jobs()

        assert_continued(cluster, with_mpirun, WARNING, reference)
        assert with_mpirun.log.count("on 3 ranks of 1 thread") == 2
        assert_continued(cluster, with_srun, WARNING, reference)
        assert with_srun.log.count("on 2 ranks of 2 threads") == 2
        assert_continued(cluster, unwarned, "the wall-clock limit", reference)
        assert_ended(cluster, failing, "FAILED", 0, "failed")
        assert_ended(cluster, stopped, "COMPLETED", 0, "stopped")
        assert_ended(cluster, on_gpus, "COMPLETED", 0, "finished")
        assert cluster.job(on_gpus.number)["TresPerNode"].endswith("gpu:2")
        assert "on 4 ranks of 4 threads" in on_gpus.log
        assert "on one emulated GPU for each rank" in on_gpus.log


@pytest.mark.slow
@pytest.mark.parametrize("launcher", ["mpirun", SRUN])
def test_slurm_itself_warns_before_the_time_limit(tmp_path, launcher):
    """Slurm looks at time limits every 30 s."""
    with start_cluster(tmp_path) as cluster:
        job = submit(cluster, "job", "--time=10", launcher=launcher, first=AWAIT_WARNING)
        cluster.wait_for_all_jobs()
        assert_continued(cluster, job, WARNING, run(tmp_path / "reference", BLAST))


@pytest.mark.parametrize("launcher", [SRUN, pytest.param("mpirun", marks=pytest.mark.slow)])
def test_a_preempted_job_comes_back(tmp_path, launcher):
    with start_cluster(tmp_path) as cluster:
        job = submit(cluster, "job", launcher=launcher, first=CRAWLING)
        cluster.wait_until(lambda: "Wrote checkpoint" in job.log)
        cluster.command("sbatch", "--partition=urgent", "--nodes=2", "--ntasks=64", "--wrap=true")
        reference = run(tmp_path / "reference", BLAST)
        cluster.wait_for_all_jobs()
        assert_ended(cluster, job, "COMPLETED", 1, "finished")
        assert_same_bits(reference, job.run)


@pytest.mark.slow
def test_a_cancelled_job_writes_a_checkpoint_and_stays_cancelled(tmp_path):
    with start_cluster(tmp_path) as cluster:
        job = submit(cluster, "job", launcher=SRUN, first=SLOWLY)
        cluster.wait_until(lambda: "Wrote checkpoint" in job.log)
        cluster.command("scancel", job.number)
        cluster.wait_for_all_jobs()
        assert_ended(cluster, job, "CANCELLED", 0, "stopped")


@pytest.mark.parametrize(
    ("kind", "sizes", "particles"),
    [
        ("weak", "2:8,1:6", [6**3, 8**3]),
        pytest.param("strong", "1,2", [7**3, 7**3], marks=pytest.mark.slow),
    ],
)
def test_a_scaling_study_gives_a_table(tmp_path, kind, sizes, particles):
    box = {"initial_conditions": {"problem": "box", "resolution": 7}}
    write_parameters(tmp_path / "box.yml", {**box, "time": {"end": 0.01, "fixed_step": 0.002}})
    script, study = SCRIPTS / "scaling.sh", tmp_path / "100% study"
    with start_cluster(tmp_path) as cluster:
        cluster.command(script, kind, study.name, "box.yml", sizes, "--time=20")
        cluster.wait_for_all_jobs()
    assert "on 2 ranks" in (study / "2.log").read_text()
    (tmp_path / "table.csv").write_bytes(subprocess.check_output([script, "report", study]))
    table = load_csv(tmp_path / "table.csv")
    assert table["ranks"].tolist() == [1, 2]
    assert table["updates"].tolist() == [5 * count for count in particles]
    seconds = [Run(study / ranks).table("timings")["seconds"].sum() for ranks in "12"]
    rates = table["updates"] / seconds / table["ranks"]
    np.testing.assert_allclose(table["efficiency"], rates / rates[0], rtol=1e-3)
