#include <inttypes.h>

#include "base/log.h"
#include "cli/command.h"
#include "cli/output_guard.h"
#include "io/write/snapshot.h"
#include "params/read.h"
#include "particles/particle_view.h"
#include "setup/simulation.h"

static bool write_particles(MPI_Comm comm, Params *params, const ParticleSet *set, const char *path,
                            Error *error)
{
    /* Whatever the run's snapshots keep, initial conditions need every field and every digit. */
    if (!params_override(params, "output.fields=null", error) ||
        !params_override(params, "output.precision=double", error))
        return false;
    /* Without smoothing lengths, there is nothing for the kernel's gamma to scale. */
    SnapshotInfo info = {.header = set->header, .params = params, .kernel_gamma = 1};
    Span span;
    ParticleView view = particle_set_view(comm, set, &span);
    if (!snapshot_write(comm, path, &info, &view, error))
        return false;
    log_info(comm, "Wrote %" PRId64 " particles to %s", comm_sum(comm, (int64_t)set->count), path);
    return true;
}

static bool make_particles(MPI_Comm comm, Params *params, const Setup *setup, const char *path,
                           Error *error)
{
    Simulation *sim = setup_create(comm, params, setup->counts);
    ParticleSet set = {0};
    bool ok = setup_particles(comm, params, setup, &sim->plan, &set, error) &&
              write_particles(comm, params, &set, path, error);
    particle_set_free(&set);
    simulation_free(sim);
    return ok;
}

static bool check_output(MPI_Comm comm, const Arguments *arguments, const Params *params,
                         Error *error)
{
    const char *output = arguments->operands[1];
    InputNames inputs = {params->initial_conditions.file, arguments->operands[0],
                         params->initial_conditions.profile};
    return output_guard(comm, output, true, &inputs, error) &&
           (arguments->overwrite ||
            snapshot_check_absent(comm, output, "give --overwrite to replace it", error));
}

bool command_ic(MPI_Comm comm, const Arguments *arguments, Error *error)
{
    if (name_implies_other_format(arguments->operands[1]))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: 'ic' writes HDF5; name the file .hdf5, and 'asphodel convert' it",
                         arguments->operands[1]);
    Params params;
    Setup setup;
    bool ok = arguments_load_params(comm, arguments, &params, error) &&
              check_output(comm, arguments, &params, error) &&
              setup_resolve(comm, &params, &setup, error) &&
              make_particles(comm, &params, &setup, arguments->operands[1], error);
    params_free(&params);
    return ok;
}
