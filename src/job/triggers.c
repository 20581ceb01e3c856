#include "job/triggers.h"

#include <math.h>
#include <unistd.h>

#include "base/log.h"
#include "job/checkpoint.h"
#include "job/signals.h"
#include "job/slurm.h"

/* A parallel file system does not like to be asked at every step. */
static const double seconds_between_looks = 0.25;

/* The default margin is this many writes, and some time to end the job. */
static const double writes_in_margin = 3, most_spare_seconds = 60, spare_share = 0.05;

/* Until a write has been timed, it is guessed from a slow disk, up to a share of the job. */
static const double guessed_bytes_per_second = 1e8, most_guessed_share = 0.1;

/* Beside a step of this many updates per rank, one more reduction costs nothing. */
enum { LONG_STEP = 2000 };

Triggers triggers_create(const Simulation *sim, const Directory *directory, double job_start)
{
    const Params *params = sim->params;
    Triggers triggers = {.params = params,
                         .directory = directory,
                         .warning_file = getenv("ASPHODEL_WARNING_FILE"),
                         .keeps_time = comm_rank(sim->comm) == 0};
    if (!triggers.keeps_time)
        return triggers;
    double in_slurm = slurm_seconds_left(), now = MPI_Wtime();
    triggers.job_start = job_start;
    triggers.deadline = fmin(job_start + params->checkpoint.wall_limit_seconds, now + in_slurm);
    triggers.last_checkpoint = triggers.last_poll = now;
    triggers.last_look = -INFINITY;
    triggers.write_seconds = fmin(checkpoint_bytes(sim) / guessed_bytes_per_second,
                                  most_guessed_share * (triggers.deadline - job_start));
    if (isfinite(triggers.deadline))
        log_info(sim->comm, "The wall-clock limit is in %.4g s", fmax(triggers.deadline - now, 0));
    return triggers;
}

static double margin(const Triggers *triggers)
{
    double given = triggers->params->checkpoint.margin_seconds;
    double spare =
        fmin(most_spare_seconds, spare_share * (triggers->deadline - triggers->job_start));
    return isnan(given) ? writes_in_margin * triggers->write_seconds + spare : given;
}

static Trigger poll_clock_and_file(Triggers *triggers)
{
    double now = MPI_Wtime();
    triggers->longest_pause = fmax(triggers->longest_pause, now - triggers->last_poll);
    triggers->last_poll = now;
    if (now - triggers->last_look >= seconds_between_looks) {
        triggers->last_look = now;
        triggers->saw_stop_file = directory_has(triggers->directory, "stop");
        triggers->saw_warning_file =
            triggers->warning_file && access(triggers->warning_file, F_OK) == 0;
    }
    if (triggers->saw_stop_file)
        return TRIGGER_STOP_FILE;
    if (triggers->saw_warning_file)
        return TRIGGER_WARNING_FILE;
    if (now + triggers->longest_pause + margin(triggers) >= triggers->deadline)
        return TRIGGER_WALL_LIMIT;
    bool is_due = now - triggers->last_checkpoint >= triggers->params->checkpoint.interval_seconds;
    return is_due ? TRIGGER_INTERVAL : TRIGGER_NONE;
}

Trigger triggers_poll(Triggers *triggers)
{
    int number = signals_received();
    Trigger by_signal = number ? (Trigger)(TRIGGER_SIGNAL + number) : TRIGGER_NONE;
    Trigger other = triggers->keeps_time ? poll_clock_and_file(triggers) : TRIGGER_NONE;
    return MAX(by_signal, other);
}

/* The step's own reduction tells only what was asked before it began. */
Trigger triggers_agree(Triggers *triggers, const Simulation *sim)
{
    bool was_long = sim->report.sum.active >= (double)LONG_STEP * sim->domain.exchange.size ||
                    simulation_is_at_output(sim);
    return (Trigger)(was_long ? comm_max(sim->comm, triggers_poll(triggers))
                              : sim->report.most.stop_request);
}

void triggers_note_checkpoint(Triggers *triggers, Trigger cause, double seconds)
{
    triggers->last_checkpoint = MPI_Wtime();
    triggers->last_poll += seconds;
    triggers->write_seconds = seconds;
    Error removing = {0};
    if (triggers->keeps_time && cause == TRIGGER_STOP_FILE &&
        !directory_remove(triggers->directory, "stop", &removing))
        log_warning(MPI_COMM_SELF, "%s", removing.message);
}

const char *trigger_name(Trigger trigger)
{
    /* tools/slurm/job.sbatch looks for some of these in the log. */
    switch (trigger) {
    case TRIGGER_WALL_LIMIT:
        return "the wall-clock limit";
    case TRIGGER_WARNING_FILE:
        return "the job script's warning";
    case TRIGGER_STOP_FILE:
        return "the stop file";
    default:
        return signal_name((int)trigger - TRIGGER_SIGNAL);
    }
}
