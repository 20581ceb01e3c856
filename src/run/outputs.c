#include "run/outputs.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/log.h"
#include "io/snapshot.h"
#include "io/staged_file.h"
#include "params/write.h"
#include "run/directory.h"
#include "run/statistics.h"
#include "run/view.h"

/* Cuts the file after its first `wanted` whole lines, and returns how many there are. */
static int64_t keep_lines(FILE *stream, int64_t wanted, const char *path, Error *error)
{
    char *line = NULL;
    size_t capacity = 0;
    int64_t count = 0;
    off_t end = 0;
    for (; count < wanted; count++) {
        ssize_t length = getline(&line, &capacity, stream);
        if (length <= 0 || line[length - 1] != '\n')
            break;
        end += length;
    }
    free(line);
    if (ferror(stream) || ftruncate(fileno(stream), end) != 0 || fseeko(stream, 0, SEEK_END) != 0)
        write_failed(path, error);
    return count;
}

/* Another release may write other columns, and its rows must not be mixed with these. */
static void set_aside_other_columns(const Params *params, const char *name,
                                    void (*print_header)(FILE *), Error *error)
{
    enum { LONGEST_HEADER = 4096 };
    char ours[LONGEST_HEADER] = "", theirs[LONGEST_HEADER];
    char *path = directory_path(params, name), *aside = memory_format("%s.earlier", name);
    FILE *stream = fopen(path, "r"), *header = fmemopen(ours, sizeof ours, "w");
    if (header) {
        print_header(header);
        fclose(header);
    }
    if (stream && header && fgets(theirs, sizeof theirs, stream) && strchr(theirs, '\n') &&
        strncmp(ours, theirs, strcspn(ours, "\n") + 1) != 0 &&
        directory_rename(params, name, aside, error))
        log_warning(MPI_COMM_SELF, "%s has other columns; it is kept as %s", path, aside);
    if (stream)
        fclose(stream);
    free(aside);
    free(path);
}

/* Lowers `rows` if some are missing. */
static FILE *open_table(const Params *params, const char *name, void (*print_header)(FILE *),
                        int64_t *rows, Error *error)
{
    set_aside_other_columns(params, name, print_header, error);
    char *path = directory_path(params, name);
    FILE *stream = fopen(path, "a+e");
    if (stream) {
        int64_t kept = keep_lines(stream, 1 + *rows, path, error) - 1;
        if (kept < 0)
            print_header(stream);
        kept = MAX(kept, 0);
        if (kept < *rows)
            log_warning(MPI_COMM_SELF, "%s has only %" PRId64 " of the %" PRId64 " rows so far",
                        path, kept, *rows);
        *rows = kept;
    } else {
        write_failed(path, error);
    }
    free(path);
    return stream;
}

bool outputs_open(Outputs *outputs, const Simulation *sim, Error *error)
{
    const Params *params = sim->params;
    OutputCounts *written = &outputs->written;
    if (comm_rank(sim->comm) == 0) {
        char *yaml = params_to_yaml(params);
        if (directory_write(params, "used_parameters.yml", yaml, error)) {
            outputs->statistics = open_table(params, "statistics.csv", statistics_header(params),
                                             &written->statistics_rows, error);
            outputs->timings = open_table(params, "timings.csv", timings_print_header,
                                          &written->timings_rows, error);
        }
        free(yaml);
    }
    MPI_Bcast(written, sizeof *written, MPI_BYTE, 0, sim->comm);
    return error_agree(sim->comm, error);
}

static void flush_tables(const Outputs *outputs, const Params *params, bool sync, Error *error)
{
    FILE *streams[] = {outputs->statistics, outputs->timings};
    for (size_t k = 0; k < COUNT_OF(streams); k++)
        if (streams[k] && (fflush(streams[k]) != 0 || ferror(streams[k]) ||
                           (sync && fsync(fileno(streams[k])) != 0)))
            write_failed(params->output.directory, error);
}

bool outputs_sync(const Outputs *outputs, const Simulation *sim, Error *error)
{
    flush_tables(outputs, sim->params, true, error);
    return error_agree(sim->comm, error);
}

void outputs_note_step(Outputs *outputs, const Simulation *sim, double seconds)
{
    outputs->written.timings_rows++;
    if (outputs->timings)
        timings_print_row(outputs->timings, sim, seconds);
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
    char *name = memory_format("snapshot_%04" PRId64 ".hdf5", outputs->written.snapshots);
    char *path = directory_path(sim->params, name);
    bool ok = outputs_write_snapshot(sim, path, error);
    if (ok) {
        outputs->written.snapshots++;
        outputs->written.snapshot_time = simulation_time(sim);
        outputs->next_snapshot_time = next_output_time(sim->params, simulation_time(sim));
        log_info(sim->comm, "Wrote %s at time %.4g in %.4g s", name, simulation_time(sim),
                 MPI_Wtime() - start);
    }
    free(path);
    free(name);
    return ok;
}

static void write_statistics(const Statistics *statistics, Outputs *outputs, Simulation *sim)
{
    bool diagnose = sim->params->output.kernel_diagnostics;
    KernelStatistics kernel = diagnose ? kernel_statistics_measure(sim) : (KernelStatistics){0};
    outputs->warned_of_kernel = outputs->warned_of_kernel || kernel_statistics_warn(sim, &kernel);
    if (outputs->statistics)
        statistics_print_row(outputs->statistics, statistics, diagnose ? &kernel : NULL);
}

bool outputs_write(Outputs *outputs, Simulation *sim, Error *error)
{
    /* After a restart with other outputs, an epoch may end where no snapshot is wanted any more. */
    bool snapshot =
        simulation_is_at_output(sim) && simulation_time(sim) >= outputs->next_snapshot_time;
    double since = simulation_time(sim) - outputs->written.statistics_time;
    /* A row waits up to one more interval for a step that makes it cheap. */
    since /= statistics_need_potentials(sim) ? 2 : 1;
    /* The slack keeps a row that only rounding would skip. */
    if (!snapshot && since < sim->params->output.statistics_interval * (1 - 1e-9))
        return true;
    Statistics statistics = statistics_measure(sim);
    outputs->written.statistics_time = statistics.time;
    outputs->written.statistics_rows++;
    write_statistics(&statistics, outputs, sim);
    flush_tables(outputs, sim->params, false, error);
    bool ok =
        error_agree(sim->comm, error) && (!snapshot || write_next_snapshot(outputs, sim, error));
    diagnostics_free(&sim->diagnostics);
    return ok;
}

bool outputs_close(Outputs *outputs, const Simulation *sim, Error *error)
{
    flush_tables(outputs, sim->params, false, error);
    if (outputs->statistics)
        fclose(outputs->statistics);
    if (outputs->timings)
        fclose(outputs->timings);
    outputs->statistics = outputs->timings = NULL;
    return error_agree(sim->comm, error);
}
