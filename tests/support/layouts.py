"""The one matrix of ways to share out a run. None of them may change a bit of its result."""

import os
from dataclasses import dataclass, field, replace

from harness import BINARY, PROCESSOR_FLAGS, run
from restarting import ONE_STEP

FLAG_OF_INSTRUCTION_SET = {"avx2": "avx2", "avx512": "avx512bw"}

EMULATED = {"parallel.device": "emulated"}


def suits_gpu(parameters):
    return not any(name.startswith("neighbor_search") for name in parameters)


@dataclass(frozen=True)
class Layout:
    ranks: int = 1
    threads: int = 1
    instruction_set: str = "auto"
    parallel: dict = field(default_factory=dict)
    # Begins on one rank, and stops after a step, at the first snapshot and after another step. The
    # first of these jobs is on the emulated GPU.
    restarts: bool = False

    @property
    def launch(self):
        return {"ranks": self.ranks, "threads": self.threads}

    @property
    def settings(self):
        """The best instruction set of this processor stands in for one that it lacks."""
        has_set = FLAG_OF_INSTRUCTION_SET.get(self.instruction_set, "") in PROCESSOR_FLAGS
        name = self.instruction_set if has_set else "auto"
        return {"parallel": {"instruction_set": name, **self.parallel}}

    def run(self, directory, parameters, binary=BINARY):
        parameters = parameters | self.settings
        if not self.restarts:
            return run(directory, parameters, binary=binary, **self.launch)

        def assert_job_ends(status, settings, threads=self.threads):
            job = run(directory, parameters | settings, "--restart", threads=threads, binary=binary)
            assert job.status == status

        to_snapshot = {
            "time.end": parameters.get("time.start", 0) + parameters["output.snapshot_interval"]
        }
        assert_job_ends(
            "stopped", to_snapshot | ONE_STEP | (EMULATED if suits_gpu(parameters) else {})
        )
        assert_job_ends("finished", to_snapshot)
        assert_job_ends("stopped", ONE_STEP | Layout(instruction_set="avx512").settings, threads=1)
        return run(directory, parameters, "--restart", binary=binary, **self.launch)


THREE_RANKS = Layout(
    3, 1, "avx2", {"message_bytes": 1000, "memory_imbalance": 1.1, "tile_particles": 48}
)
PORTABLE = Layout(threads=2, instruction_set="portable", parallel={"tile_particles": 80})

# Starting the ranks costs more than most cases do, so each layout varies several things at once.
LAYOUTS = {"three_ranks": THREE_RANKS, "restarts": replace(PORTABLE, ranks=2, restarts=True)}
# On a machine with cards, ASPHODEL_DEVICE=gpu puts those in the place of the emulation.
DEVICE = {"device": os.environ.get("ASPHODEL_DEVICE", "emulated")}
ON_DEVICE = {
    "emulated": Layout(parallel=DEVICE),
    "emulated_ranks": replace(THREE_RANKS, parallel=THREE_RANKS.parallel | DEVICE),
}
MANY_RANKS = {"five_ranks": Layout(ranks=5), "eight_ranks": Layout(ranks=8)}
