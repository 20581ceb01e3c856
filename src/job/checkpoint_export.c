#include "job/checkpoint_export.h"

#include "job/restart_params.h"
#include "params/read.h"
#include "setup/simulation.h"

/* The machine may be another than the run's. */
static bool recover_params(MPI_Comm comm, const char *path, const Checkpoint *checkpoint,
                           Params *params, Error *error)
{
    const char *text = checkpoint->parameters;
    Setup setup;
    return params_parse(params, text, strlen(text), path, error) &&
           params_override(params, "parallel.instruction_set=auto", error) &&
           params_override(params, "output.fields=null", error) &&
           restart_resolve(comm, params, checkpoint, false, &setup, error);
}

bool checkpoint_export(MPI_Comm comm, const char *from, const char *to, Error *error)
{
    Checkpoint checkpoint;
    Params params;
    params_init(&params);
    if (checkpoint_read(comm, from, &checkpoint, error) &&
        recover_params(comm, from, &checkpoint, &params, error) &&
        setup_check_ranks(comm, checkpoint.counts, error)) {
        Simulation *sim = setup_create(comm, &params, checkpoint.history.first_counts);
        if (checkpoint_load(from, &checkpoint, sim, error) && simulation_resume(sim, error))
            outputs_write_snapshot(sim, to, error);
        simulation_free(sim);
    }
    params_free(&params);
    checkpoint_free(&checkpoint);
    return error->status == STATUS_OK;
}
