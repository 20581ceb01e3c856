#include "job/restart.h"

#include <inttypes.h>
#include <math.h>

#include "base/log.h"
#include "params/read.h"

/* Collective. */
static char *shared_file(MPI_Comm comm, const Directory *directory, const char *name)
{
    return comm_share_text(comm, comm_rank(comm) == 0 ? directory_read(directory, name) : NULL);
}

/* Collective. The end that the last job worked toward; NAN if that is not known. */
static double recorded_end(MPI_Comm comm, const Directory *directory)
{
    char *text = shared_file(comm, directory, "used_parameters.yml");
    Params recorded;
    params_init(&recorded);
    Error ignored = {0};
    params_parse(&recorded, text, strlen(text), "used_parameters.yml", &ignored);
    double end = recorded.time.end;
    params_free(&recorded);
    free(text);
    return end;
}

static bool says(const char *status, const char *word)
{
    return strncmp(status, word, strlen(word)) == 0;
}

bool restart_find(MPI_Comm comm, const Directory *directory, Restart *restart, Error *error)
{
    char *status = shared_file(comm, directory, "status");
    bool has_snapshot =
        comm_any(comm, comm_rank(comm) == 0 && directory_has(directory, "snapshot_0000.hdf5"));
    restart->was_finished = says(status, "finished");
    restart->may_start_afresh =
        says(status, "running") || says(status, "failed") || (!*status && !has_snapshot);
    free(status);
    if (!checkpoints_find(comm, directory, &restart->checkpoint, &restart->slot, error))
        return false;
    /* A finished run's checkpoint may have been deleted to make room. */
    restart->finished_time = recorded_end(comm, directory);
    if (restart->slot != SLOT_NONE)
        restart->finished_time = fmax(restart->finished_time, restart->checkpoint.time);
    return true;
}

bool restart_has_nothing_to_do(const Restart *restart, const Params *params)
{
    /* Only its modules know whether a run that has ended early may go on. */
    return restart->was_finished && restart->checkpoint.history.ending != ENDING_REACHED &&
           params->time.end <= restart->finished_time;
}

bool restart_check(const Restart *restart, const Params *params, Error *error)
{
    if (restart->slot == SLOT_NONE)
        return restart->may_start_afresh ||
               params_refuse(params, "output.directory", error,
                             "the run in %s has lost its checkpoint; start a new run from its last "
                             "snapshot, or start again with --overwrite",
                             params->output.directory);
    double time = restart->checkpoint.time, end = params->time.end;
    /* If only the status is missing, the run is finished without another step. */
    bool is_complete = end == time && restart->checkpoint.outputs.snapshot_time == time;
    const Epoch *epoch = &restart->checkpoint.history.epoch;
    bool is_ahead =
        end > time || (end == epoch->stop_time && restart->checkpoint.clock.now < epoch->stop);
    return is_ahead || is_complete ||
           params_refuse(params, "time.end", error,
                         "time.end = %g is not after the checkpoint's time, %g", end, time);
}

/* Counts from the last snapshot, as the run itself did: from the present, an output that is very
 * near would pass for one already written. */
static double next_snapshot_time(const Simulation *sim, double last)
{
    const Params *params = sim->params;
    double now = simulation_time(sim);
    double awaited = simulation_is_at_output(sim) ? INFINITY : sim->history.epoch.stop_time;
    double next = next_output_time(params, last);
    while (next <= now && next < awaited && next < params->time.end)
        next = next_output_time(params, next);
    return next;
}

bool restart_resume(const Restart *restart, Simulation *sim, Outputs *outputs, Error *error)
{
    const Checkpoint *checkpoint = &restart->checkpoint;
    char *path = checkpoints_path(outputs->directory, restart->slot);
    bool loaded = checkpoint_load(path, checkpoint, sim, error);
    free(path);
    if (!loaded)
        return false;
    log_info(sim->comm, "Continuing from %s/%s at step %" PRId64 ", time %.4g",
             outputs->directory->name, slot_names[restart->slot], sim->history.step,
             simulation_time(sim));

    outputs->written = checkpoint->outputs;
    outputs->next_snapshot_time = next_snapshot_time(sim, outputs->written.snapshot_time);
    if (outputs->next_snapshot_time < sim->history.epoch.stop_time)
        epoch_shorten(&sim->plan.dial, &sim->history.epoch, &sim->state,
                      outputs->next_snapshot_time);
    return simulation_resume(sim, error);
}
