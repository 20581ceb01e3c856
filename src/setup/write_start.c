#include "setup/write_start.h"

#include <inttypes.h>

#include "base/log.h"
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

bool setup_write_start(MPI_Comm comm, Params *params, const char *path, Error *error)
{
    Setup setup;
    if (!setup_resolve(comm, params, &setup, error))
        return false;
    Simulation *sim = setup_create_on_cpu(comm, params, setup.counts);
    ParticleSet set = {0};
    bool ok = setup_particles(comm, params, &setup, &sim->plan, &set, error) &&
              write_particles(comm, params, &set, path, error);
    particle_set_free(&set);
    simulation_free(sim);
    return ok;
}
