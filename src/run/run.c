#include "run/run.h"

#include <inttypes.h>
#include <omp.h>

#include "base/log.h"
#include "io/snapshot.h"
#include "run/directory.h"
#include "run/outputs.h"
#include "run/progress.h"
#include "run/setup.h"
#include "run/view.h"

static int64_t total_particles(const Simulation *sim)
{
    int64_t total = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++)
        total += sim->counts[type];
    return total;
}

static void log_plan(const Simulation *sim)
{
    log_info(sim->comm,
             "Asphodel %s: %" PRId64 " particles in %dD from time %.4g to %.4g, on %d ranks of %d "
             "threads with %s",
             ASPHODEL_VERSION, total_particles(sim), sim->header.dimension, sim->params->time.start,
             sim->params->time.end, comm_size(sim->comm), omp_get_max_threads(),
             isa_name(sim->isa));
}

static void log_estimates(const Simulation *sim)
{
    /* The tree, the lists and a typical halo, beside the fields and the records. */
    enum { OTHER_BYTES_EACH = 60 };
    const Params *params = sim->params;
    size_t bytes_each = particles_bytes_each(simulation_field_groups(sim)) +
                        sim->neighborhood.record_floats * sizeof(float) + OTHER_BYTES_EACH +
                        (params->gravity.self ? GRAVITY_BYTES_EACH : 0);
    double memory = (double)bytes_each * (double)total_particles(sim) / comm_size(sim->comm);
    int64_t snapshots = 1;
    for (double time = params->time.start; time < params->time.end; snapshots++)
        time = next_output_time(params, time);
    double snapshot = snapshot_bytes(params, simulation_quantities(sim), sim->counts);
    log_info(sim->comm, "Memory per rank: about %.4g MB, and up to %.4g MB where steps are uneven",
             memory / 1e6,
             memory * MIN(params->parallel.memory_imbalance, comm_size(sim->comm)) / 1e6);
    log_info(sim->comm, "Output: %" PRId64 " snapshots of %.4g MB, %.4g MB in all", snapshots,
             snapshot / 1e6, (double)snapshots * snapshot / 1e6);
}

/* Adds to the message of a failed step where its state can be seen. */
static void leave_snapshot(const Simulation *sim, Error *error)
{
    Error writing = {0};
    char *path = directory_path(sim->params, "snapshot_failed.hdf5");
    if (outputs_write_snapshot(sim, path, &writing)) {
        size_t length = strlen(error->message);
        snprintf(error->message + length, sizeof error->message - length, "; see %s", path);
    }
    free(path);
}

static bool evolve(Simulation *sim, Outputs *outputs, Error *error)
{
    Timings timings = {0};
    Progress progress = progress_begin(sim);
    bool ok = outputs_write(outputs, sim, error);
    while (ok && !(simulation_is_at_output(sim) && simulation_time(sim) >= sim->params->time.end)) {
        double output = next_output_time(sim->params, simulation_time(sim));
        double start = MPI_Wtime();
        if (!simulation_advance(sim, output, error)) {
            leave_snapshot(sim, error);
            return false;
        }
        double seconds = MPI_Wtime() - start;
        timings_add(&timings, sim, seconds);
        if (outputs->timings)
            timings_print_row(outputs->timings, sim, seconds);
        progress_show(&progress, sim);
        ok = outputs_write(outputs, sim, error);
    }
    timings_log_summary(&timings, sim);
    return ok;
}

static bool report_errors(const Simulation *sim, const Problem *problem, Error *error)
{
    ParticleView view = simulation_view(sim);
    return !problem ||
           problem_report(sim->comm, problem, sim->params, simulation_time(sim), &view, error);
}

static bool start_and_evolve(Simulation *sim, const Setup *setup, ParticleSet *set, Error *error)
{
    Error starting = {0};
    if (!simulation_start(sim, set, &starting) && starting.status == STATUS_BAD_INPUT) {
        *error = starting;
        return false;
    }
    Outputs outputs = {0};
    bool ok = outputs_open(&outputs, sim, error);
    if (ok && starting.status != STATUS_OK) {
        *error = starting;
        leave_snapshot(sim, error);
        ok = false;
    }
    ok = ok && evolve(sim, &outputs, error) && report_errors(sim, setup->problem, error);
    return outputs_close(&outputs, sim, ok ? "finished" : "failed", error);
}

bool run_job(MPI_Comm comm, Params *params, const RunOptions *options, Error *error)
{
    Setup setup;
    if (!setup_resolve(comm, params, &setup, error) ||
        !simulation_check_params(comm, params, error))
        return false;
    if (comm_rank(comm) == 0)
        directory_check(params, options->overwrite, error);
    if (!error_agree(comm, error))
        return false;

    Simulation *sim = simulation_create(comm, params, setup.counts);
    log_plan(sim);
    ParticleSet set = {0};
    bool ok = true;
    if (options->dry_run)
        log_estimates(sim);
    else
        ok = setup_particles(comm, params, &setup, &set, error) &&
             start_and_evolve(sim, &setup, &set, error);
    simulation_free(sim);
    return ok;
}
