#include "job/job.h"

#include <inttypes.h>
#include <limits.h>
#include <omp.h>

#include "base/log.h"
#include "engine/view.h"
#include "job/analyses.h"
#include "job/claim.h"
#include "job/clearance.h"
#include "job/estimates.h"
#include "job/health.h"
#include "job/progress.h"
#include "job/restart.h"
#include "job/restart_params.h"
#include "job/triggers.h"
#include "setup/kernel_checks.h"
#include "setup/simulation.h"

typedef struct {
    MPI_Comm comm;
    Params *params;
    const JobOptions *options;
    double wall_start;
    char *given_keys;
    Claim claim;
    Clearance clearance; /* its inventory is on the first rank */
    Restart restart;
    Setup setup;
    Simulation *sim;
    Outputs outputs;
} Job;

static void log_plan(const Simulation *sim)
{
    int ranks = comm_size(sim->comm), threads = omp_get_max_threads();
    log_info(sim->comm,
             "Asphodel %s: %" PRId64 " particles in %dD from time %.4g to %.4g, on %d rank%s of %d "
             "thread%s with %s",
             ASPHODEL_VERSION, total_count(sim->counts), sim->header.dimension,
             sim->params->time.start, sim->params->time.end, ranks, ranks == 1 ? "" : "s", threads,
             threads == 1 ? "" : "s", isa_name(sim->isa));
}

static bool has_enough_ranks(const Job *job, Error *error)
{
    return setup_check_ranks(job->comm, job->setup.counts, error) &&
           analyses_check(job->params, &job->setup, comm_size(job->comm), error);
}

/* A dry run is often made on fewer ranks than the job will have, so it only warns, and it needs no
 * cards. */
static bool check_ranks(const Job *job, Error *error)
{
    Error on_trial = {0};
    if (!job->options->dry_run)
        return has_enough_ranks(job, error) && setup_check_device(job->comm, job->params, error);
    if (!analyses_check(job->params, &job->setup, INT_MAX, error))
        return false;
    if (!has_enough_ranks(job, &on_trial))
        log_warning(job->comm, "%s", on_trial.message);
    return true;
}

/* Adds to the message of a failed step where its state can be seen. */
static void leave_snapshot(const Job *job, Error *error)
{
    const char *name = "snapshot_failed.hdf5";
    Error writing = {0};
    size_t length = strlen(error->message);
    if (outputs_add_snapshot(&job->outputs, job->sim, name, &writing))
        snprintf(error->message + length, sizeof error->message - length, "; see %s/%s",
                 job->claim.directory.name, name);
}

static bool is_finished(const Job *job)
{
    return job->outputs.written.snapshot_time >= job->params->time.end ||
           job->sim->history.ending == ENDING_REACHED;
}

static bool save(Job *job, Triggers *triggers, Trigger cause, Error *error)
{
    double start = MPI_Wtime();
    if (!outputs_sync(&job->outputs, job->sim, error) ||
        !checkpoints_add(&job->claim.directory, job->sim, &job->outputs.written, job->given_keys,
                         error))
        return false;
    double seconds = MPI_Wtime() - start;
    triggers_note_checkpoint(triggers, cause, seconds);
    log_info(job->comm, "Wrote checkpoint.hdf5 at step %" PRId64 ", time %.4g, in %.4g s",
             job->sim->history.step, simulation_time(job->sim), seconds);
    return true;
}

/* Takes at least one step, so that a chain of jobs always gets on. The end is saved too, for a
 * restart with a later one. */
static bool evolve(Job *job, Error *error)
{
    Simulation *sim = job->sim;
    Timings timings = {0};
    Health health = health_begin(sim);
    Progress progress = progress_begin(sim);
    Triggers triggers = triggers_create(sim, &job->claim.directory, job->wall_start);
    Trigger trigger = TRIGGER_NONE;
    bool ok = true;
    while (ok && !is_finished(job) && trigger <= TRIGGER_INTERVAL) {
        sim->stop_request = triggers_poll(&triggers);
        double start = MPI_Wtime();
        if (!simulation_advance(sim, job->outputs.next_snapshot_time, error)) {
            leave_snapshot(job, error);
            return false;
        }
        double seconds = MPI_Wtime() - start;
        timings_add(&timings, sim, seconds);
        outputs_note_step(&job->outputs, sim, seconds);
        health_check(&health, sim);
        progress_show(&progress, sim);
        ok = outputs_write(&job->outputs, sim, error);
        trigger = triggers_agree(&triggers, sim);
        if (ok && (trigger != TRIGGER_NONE || is_finished(job)))
            ok = save(job, &triggers, trigger, error);
    }
    timings_log_summary(&timings, sim);
    if (ok && !is_finished(job))
        log_info(job->comm, "Stopped by %s at time %.4g; --restart continues the run",
                 trigger_name(trigger), simulation_time(sim));
    return ok;
}

static bool report_errors(const Job *job, Error *error)
{
    const Simulation *sim = job->sim;
    ParticleView view = simulation_view(sim);
    return !job->setup.problem ||
           problem_report(sim->comm, job->setup.problem, sim->params, simulation_time(sim),
                          sim->history.was_altered, &view, job->claim.directory.anchor, error);
}

/* Collective. From here on, the directory changes. */
static bool take_over_directory(Job *job, Error *error)
{
    const Directory *directory = &job->claim.directory;
    Slot slot = job->restart.slot;
    if (!claim_begin(&job->claim, error))
        return false;
    if (comm_rank(job->comm) == 0 && slot == SLOT_NONE)
        clearance_carry_out(&job->clearance, error);
    else if (comm_rank(job->comm) == 0 && checkpoints_discard_newer(directory, slot, error) &&
             clearance_carry_out(&job->clearance, error))
        checkpoints_promote(directory, slot, error);
    return error_agree(job->comm, error) && outputs_open(&job->outputs, job->sim, error);
}

/* What the directory holds stays until the first forces have proved the new run good. */
static bool start(Job *job, Error *error)
{
    ParticleSet set = {0};
    if (!setup_particles(job->comm, job->params, &job->setup, &job->sim->plan, &set, error))
        return false;
    Error starting = {0};
    if (!setup_start(job->sim, &set, &starting) &&
        (starting.status == STATUS_BAD_INPUT ||
         comm_any(job->comm, job->clearance.inventory.holds_results)))
        return error_set(error, STATUS_BAD_INPUT, "%s", starting.message);
    job->outputs.next_snapshot_time = job->params->time.start;
    if (!take_over_directory(job, error))
        return false;
    if (starting.status != STATUS_OK) {
        *error = starting;
        leave_snapshot(job, error);
        return false;
    }
    kernel_check_reach(job->comm, job->params, kernel_reach_of_particles(job->sim));
    return outputs_write(&job->outputs, job->sim, error);
}

static bool resume(Job *job, Error *error)
{
    if (!restart_resume(&job->restart, job->sim, &job->outputs, error))
        return false;
    job->sim->history.was_altered |= job->setup.is_altered;
    return take_over_directory(job, error);
}

static bool carry_out(Job *job, Error *error)
{
    job->outputs.directory = &job->claim.directory;
    bool ok = job->restart.slot == SLOT_NONE ? start(job, error) : resume(job, error);
    if (ok && evolve(job, error) && is_finished(job))
        report_errors(job, error);
    ok = outputs_close(&job->outputs, job->sim, error);
    const char *status = !ok ? "failed" : is_finished(job) ? "finished" : "stopped";
    return claim_end(&job->claim, status, error);
}

static Entrance entrance_of(const Job *job)
{
    if (!job->options->restart)
        return job->options->overwrite ? ENTER_OVERWRITING : ENTER_EMPTY;
    return job->restart.slot == SLOT_NONE ? ENTER_AGAIN : ENTER_RESUMING;
}

static bool check_directory(Job *job, Error *error)
{
    const Params *params = job->params;
    const OutputCounts *written = &job->restart.checkpoint.outputs;
    bool is_new = job->restart.slot == SLOT_NONE;
    double last_time = is_new ? params->time.start : written->snapshot_time;
    Span snapshots = {written->snapshots, is_new + outputs_snapshots_after(params, last_time)};
    job->clearance = (Clearance){.directory = &job->claim.directory,
                                 .params = params,
                                 .entrance = entrance_of(job),
                                 .snapshots = snapshots,
                                 .last_snapshot_time = last_time,
                                 .statistics_rows = written->statistics_rows};
    if (comm_rank(job->comm) == 0)
        clearance_check(&job->clearance, error);
    return error_agree(job->comm, error);
}

static bool enter_directory(Job *job, Error *error)
{
    return job->options->dry_run
               ? directory_open(job->comm, job->params, &job->claim.directory, error)
               : claim_take(&job->claim, job->comm, job->params, error);
}

static bool resolve(Job *job, Error *error)
{
    MPI_Comm comm = job->comm;
    Restart *restart = &job->restart;
    if (!job->options->restart)
        return setup_resolve(comm, job->params, &job->setup, error) &&
               setup_check(comm, job->params, error) && enter_directory(job, error) &&
               check_directory(job, error);
    if (!enter_directory(job, error) || !restart_find(comm, &job->claim.directory, restart, error))
        return false;
    bool ok = restart->slot == SLOT_NONE ? setup_resolve(comm, job->params, &job->setup, error)
                                         : restart_resolve(comm, job->params, &restart->checkpoint,
                                                           job->options->force, &job->setup, error);
    return ok && setup_check(comm, job->params, error) &&
           (restart_has_nothing_to_do(restart, job->params) ||
            (check_directory(job, error) && restart_check(restart, job->params, error)));
}

bool job_run(MPI_Comm comm, Params *params, const JobOptions *options, Error *error)
{
    Job job = {.comm = comm,
               .params = params,
               .options = options,
               .wall_start = MPI_Wtime(),
               .given_keys = restart_given_keys(params),
               .restart = {.slot = SLOT_NONE}};
    bool ok = resolve(&job, error);
    if (ok && restart_has_nothing_to_do(&job.restart, params)) {
        log_info(comm, "The run in %s is finished; only a later time.end would continue it",
                 params->output.directory);
    } else if (ok && check_ranks(&job, error)) {
        job.sim =
            (options->dry_run ? setup_create_on_cpu : setup_create)(comm, params, job.setup.counts);
        log_plan(job.sim);
        setup_log_device(job.sim);
        if (job.sim->plan.has_gas)
            kernel_check_settings(comm, params);
        if (options->dry_run)
            estimates_log(job.sim);
        else
            ok = carry_out(&job, error);
        simulation_free(job.sim);
    }
    checkpoint_free(&job.restart.checkpoint);
    clearance_free(&job.clearance);
    claim_release(&job.claim);
    free(job.given_keys);
    return ok && error->status == STATUS_OK;
}
