#include "job/checkpoint_export.h"

#include "engine/stride.h"
#include "job/restart_params.h"
#include "params/read.h"
#include "setup/simulation.h"

/* The machine may be another than the run's, and the cooling file may hold another table by now. */
static bool recover_params(MPI_Comm comm, const char *path, const Checkpoint *checkpoint,
                           Params *params, Error *error)
{
    const char *text = checkpoint->parameters;
    Setup setup;
    params->units.are_assumed = checkpoint->units_are_assumed;
    return params_parse(params, text, strlen(text), path, error) &&
           params_override(params, "parallel.instruction_set=auto", error) &&
           params_override(params, "cooling.file=null", error) &&
           restart_resolve(comm, params, checkpoint, false, &setup, error);
}

Simulation *checkpoint_revive(MPI_Comm comm, const char *path, Params *params, Error *error)
{
    Checkpoint checkpoint;
    Simulation *sim = NULL;
    if (checkpoint_read(comm, path, &checkpoint, error) &&
        recover_params(comm, path, &checkpoint, params, error) &&
        setup_check_ranks(comm, checkpoint.counts, error)) {
        sim = setup_create_on_cpu(comm, params, checkpoint.history.first_counts);
        if (!checkpoint_load(path, &checkpoint, sim, error) || !simulation_resume(sim, error)) {
            simulation_free(sim);
            sim = NULL;
        }
    }
    checkpoint_free(&checkpoint);
    return sim;
}

bool checkpoint_export(MPI_Comm comm, const char *from, const char *to, Error *error)
{
    Params params;
    params_init(&params);
    Simulation *sim = checkpoint_revive(comm, from, &params, error);
    /* Within a stride, the potentials at hand lack some of their terms. */
    if (sim && !stride_ends(sim))
        simulation_measure(sim);
    if (sim && params_override(&params, "output.fields=null", error))
        outputs_write_snapshot(sim, to, error);
    simulation_free(sim);
    params_free(&params);
    return error->status == STATUS_OK;
}
