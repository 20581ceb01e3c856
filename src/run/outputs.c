#include "run/outputs.h"

#include <inttypes.h>

#include "base/log.h"
#include "io/snapshot.h"
#include "io/staged_file.h"
#include "params/write.h"
#include "run/directory.h"
#include "run/statistics.h"
#include "run/view.h"

static FILE *open_table(const Params *params, const char *name, void (*print_header)(FILE *),
                        Error *error)
{
    char *path = directory_path(params, name);
    FILE *stream = fopen(path, "w");
    if (stream)
        print_header(stream);
    else
        write_failed(path, error);
    free(path);
    return stream;
}

bool outputs_open(Outputs *outputs, const Simulation *sim, Error *error)
{
    const Params *params = sim->params;
    if (sim->domain.post.rank == 0) {
        char *yaml = params_to_yaml(params);
        if (directory_prepare(params, error) &&
            directory_write(params, "status", "running\n", error) &&
            directory_write(params, "used_parameters.yml", yaml, error)) {
            outputs->statistics =
                open_table(params, "statistics.csv", statistics_print_header, error);
            outputs->timings = open_table(params, "timings.csv", timings_print_header, error);
        }
        free(yaml);
    }
    return error_agree(sim->comm, error);
}

static void flush_tables(const Outputs *outputs, const Params *params, Error *error)
{
    FILE *streams[] = {outputs->statistics, outputs->timings};
    for (size_t k = 0; k < COUNT_OF(streams); k++)
        if (streams[k] && (fflush(streams[k]) != 0 || ferror(streams[k])))
            write_failed(params->output.directory, error);
}

bool outputs_write_snapshot(const Simulation *sim, const char *path, Error *error)
{
    SnapshotInfo info = {sim->header, sim->params, sim->hydro.kernel.swift_gamma};
    info.header.time = simulation_time(sim);
    ParticleView view = simulation_view(sim);
    return snapshot_write(sim->comm, path, &info, &view, error);
}

static bool write_next_snapshot(Outputs *outputs, const Simulation *sim, Error *error)
{
    double start = MPI_Wtime();
    char *name = memory_format("snapshot_%04" PRId64 ".hdf5", outputs->snapshots);
    char *path = directory_path(sim->params, name);
    bool ok = outputs_write_snapshot(sim, path, error);
    if (ok) {
        outputs->snapshots++;
        log_info(sim->comm, "Wrote %s at time %.4g in %.4g s", name, simulation_time(sim),
                 MPI_Wtime() - start);
    }
    free(path);
    free(name);
    return ok;
}

bool outputs_write(Outputs *outputs, const Simulation *sim, Error *error)
{
    bool snapshot = simulation_is_at_output(sim);
    double since = simulation_time(sim) - outputs->statistics_time;
    /* The slack keeps a row that only rounding would skip. */
    if (!snapshot && since < sim->params->output.statistics_interval * (1 - 1e-9))
        return true;
    Statistics statistics = statistics_measure(sim);
    outputs->statistics_time = statistics.time;
    if (outputs->statistics)
        statistics_print_row(outputs->statistics, &statistics);
    flush_tables(outputs, sim->params, error);
    return error_agree(sim->comm, error) && (!snapshot || write_next_snapshot(outputs, sim, error));
}

bool outputs_close(Outputs *outputs, const Simulation *sim, const char *status, Error *error)
{
    if (sim->domain.post.rank == 0) {
        Error closing = {0};
        flush_tables(outputs, sim->params, &closing);
        char *line = memory_format("%s\n", closing.status == STATUS_OK ? status : "failed");
        Error writing = {0};
        directory_write(sim->params, "status", line, &writing);
        free(line);
        if (error->status == STATUS_OK)
            *error = closing.status == STATUS_OK ? writing : closing;
    }
    if (outputs->statistics)
        fclose(outputs->statistics);
    if (outputs->timings)
        fclose(outputs->timings);
    *outputs = (Outputs){0};
    return error_agree(sim->comm, error);
}
