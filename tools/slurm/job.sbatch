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
shopt -s extglob

say() {
    echo "job.sbatch: $*"
}

was_preempted() {
    local job
    job=$(scontrol show job "$SLURM_JOB_ID")
    [[ $job == *JobState=RUNNING* && $job =~ PreemptTime=[0-9] ]]
}

# The warning goes through a file, because the signal would kill some launchers.
export ASPHODEL_WARNING_FILE=$PWD/.asphodel-${SLURM_JOB_ID:?submit it with sbatch}.warning
rm -f -- "$ASPHODEL_WARNING_FILE"
trap 'touch -- "$ASPHODEL_WARNING_FILE"; say "Slurm warns that the job ends"' USR1
terminated=false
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

say "part $((${SLURM_RESTART_COUNT:-0} + 1)) starts on $SLURM_JOB_NODELIST"
exec 3< <(exec "${launcher[@]}" "${ASPHODEL:-asphodel}" run "$@" --restart)
launcher_pid=$!
out_of_time=false stopped_by_user=false
while IFS= read -r line <&3; do
    printf '%s\n' "$line"
    case $line in
    *"Stopped by "@(SIGUSR1|"the wall-clock limit"|"the job script's warning")*) out_of_time=true ;;
    *"Stopped by the stop file"*) stopped_by_user=true ;;
    esac
done
trap '' USR1
wait "$launcher_pid"
status=$?
rm -f -- "$ASPHODEL_WARNING_FILE"

# Only a run that has got on and saved its state comes back, so nothing can loop; a requeue would
# also revive a job that was canceled. Up to version 23.11, Slurm takes a preempted job that ends
# within its grace time for complete.
if { ((status == 0)) && $out_of_time && ! $terminated; } ||
    { ! $stopped_by_user && was_preempted; }; then
    say "requeueing"
    scontrol requeue "$SLURM_JOB_ID" || {
        say "Slurm refuses to requeue; submit the job again to continue the run"
        status=1
    }
elif ((status != 0)); then
    say "the run ended with status $status and is not requeued"
fi
exit "$status"
