#!/bin/bash
#SBATCH --job-name=asphodel
#SBATCH --ntasks=4
#SBATCH --cpus-per-task=1
#SBATCH --time=24:00:00
#SBATCH --signal=B:USR1@600
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=asphodel-%j.log

# Runs Asphodel to its end, in as many jobs as that takes. Keep the B: of --signal, --requeue and
# --open-mode; the other lines above are yours to change.
#
#   sbatch job.sbatch PARAMS.yml [--set section.key=value]...
#
#   ASPHODEL            the program; by default the asphodel on the PATH
#   ASPHODEL_LAUNCHER   mpirun (the default) or srun, with any options: "srun --mpi=pmix"
set -u

say() {
    echo "job.sbatch: $*"
}

# Until the program has printed a line, the signal would kill the launcher or a rank.
warned=false started=false terminated=false
pass_on_warning() {
    if $warned && $started; then
        kill -USR1 "$launcher_pid" 2>/dev/null
    fi
}
trap 'warned=true; say "Slurm warns that the job ends"; pass_on_warning' USR1
# Slurm signals the ranks itself. This shell stays, so that they can write their checkpoint.
trap 'terminated=true' TERM

export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}
read -ra launcher <<<"${ASPHODEL_LAUNCHER:-mpirun}"
if [[ ${launcher[0]##*/} == srun ]]; then
    # Some versions of srun do not inherit the job's --cpus-per-task.
    launcher+=(--cpus-per-task="$OMP_NUM_THREADS" --kill-on-bad-exit=1)
elif ((${#launcher[@]} == 1 && OMP_NUM_THREADS > 1)); then
    # mpirun may bind all threads of a rank to one core.
    launcher+=(--bind-to none)
fi

say "part $((${SLURM_RESTART_COUNT:-0} + 1)) starts on ${SLURM_JOB_NODELIST:?submit it with sbatch}"
exec 3< <(exec "${launcher[@]}" "${ASPHODEL:-asphodel}" run "$@" --restart)
launcher_pid=$!
out_of_time=false
while IFS= read -r line <&3; do
    printf '%s\n' "$line"
    case $line in
    *"Asphodel "*" particles "*)
        started=true
        pass_on_warning
        ;;
    *"Stopped by SIGUSR1"* | *"Stopped by the wall-clock limit"*) out_of_time=true ;;
    esac
done
trap '' USR1
wait "$launcher_pid"
status=$?

# Only a run that has got on and saved its state comes back, so nothing can loop. A requeue would
# also revive a job that was canceled.
if ((status != 0)); then
    say "the run ended with status $status and is not requeued"
elif $out_of_time && ! $terminated; then
    say "requeueing"
    scontrol requeue "$SLURM_JOB_ID" || {
        say "Slurm refuses to requeue; submit the job again to continue the run"
        status=1
    }
fi
exit "$status"
