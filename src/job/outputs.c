#include "job/outputs.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/log.h"
#include "engine/launch.h"
#include "engine/statistics.h"
#include "engine/view.h"
#include "io/staged_file.h"
#include "io/write/snapshot.h"
#include "job/analyses.h"
#include "job/clearance.h"
#include "job/history_table.h"
#include "params/write.h"
#include "physics/sph/settings.h"

static char *statistics_header(const Simulation *sim)
{
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    fprintf(out, "time");
    Statistics columns = statistics_columns(sim);
    for (size_t k = 0; k < columns.count; k++)
        fprintf(out, ",%s", columns.items[k].name);
    LIST_FREE(&columns);
    return memory_stream_finish(&text);
}

bool outputs_open(Outputs *outputs, const Simulation *sim, Error *error)
{
    const Params *params = sim->params;
    OutputCounts *written = &outputs->written;
    if (comm_rank(sim->comm) == 0) {
        Directory *directory = outputs->directory;
        char *yaml = params_to_yaml(params);
        char *totals = statistics_header(sim), *phases = timings_header(&sim->plan);
        if (directory_write(directory, "used_parameters.yml", yaml, error))
            outputs->statistics = history_table_open(directory, "statistics.csv", totals,
                                                     &written->statistics_rows, error);
        if (outputs->statistics)
            outputs->timings =
                history_table_open(directory, "timings.csv", phases, &written->timings_rows, error);
        const Bodies *bodies = &sim->plan.bodies;
        if (outputs->timings && bodies->rows)
            outputs->bodies = history_table_open(directory, bodies->table, bodies->header,
                                                 &written->body_rows, error);
        free(yaml);
        free(totals);
        free(phases);
    }
    MPI_Bcast(written, sizeof *written, MPI_BYTE, 0, sim->comm);
    return error_agree(sim->comm, error);
}

static void flush_tables(const Outputs *outputs, bool sync, Error *error)
{
    FILE *streams[] = {outputs->statistics, outputs->timings, outputs->bodies};
    for (size_t k = 0; k < COUNT_OF(streams); k++)
        if (streams[k] && (fflush(streams[k]) != 0 || ferror(streams[k]) ||
                           (sync && fsync(fileno(streams[k])) != 0)))
            write_failed(outputs->directory->anchor, error);
}

static void write_timings(Outputs *outputs, const Simulation *sim)
{
    if (outputs->unwritten_steps.steps == 0)
        return;
    outputs->written.timings_rows++;
    if (outputs->timings)
        timings_print_row(outputs->timings, &outputs->unwritten_steps, sim);
    outputs->unwritten_steps = (TimingsRow){0};
}

bool outputs_sync(Outputs *outputs, const Simulation *sim, Error *error)
{
    write_timings(outputs, sim);
    flush_tables(outputs, true, error);
    return error_agree(sim->comm, error);
}

void outputs_note_step(Outputs *outputs, const Simulation *sim, double seconds)
{
    timings_row_add(&outputs->unwritten_steps, sim, seconds);
    if (timings_row_ends_at(sim->history.step))
        write_timings(outputs, sim);
}

static bool write_snapshot(const Simulation *sim, const char *path, PlaceInRun place, Error *error)
{
    SnapshotInfo info = {sim->header, sim->params, kernel_create(sim->params).swift_gamma, place};
    info.header.time = simulation_time(sim);
    ParticleView view = simulation_view(sim);
    return snapshot_write(sim->comm, path, &info, &view, error);
}

bool outputs_write_snapshot(const Simulation *sim, const char *path, Error *error)
{
    return write_snapshot(sim, path, (PlaceInRun){0}, error);
}

bool outputs_add_snapshot(const Outputs *outputs, const Simulation *sim, const char *name,
                          Error *error)
{
    RunTraits run = {sim->params, true, outputs->written.identity};
    if (comm_rank(sim->comm) == 0)
        clearance_make_way(outputs->directory, &run, name, error);
    char *path = directory_path(outputs->directory, name);
    bool ok = error_agree(sim->comm, error) &&
              write_snapshot(sim, path, (PlaceInRun){name, run.identity}, error);
    free(path);
    return ok;
}

int64_t outputs_snapshots_after(const Params *params, double time)
{
    enum { MOST_TO_COUNT = 10000 };
    double intervals = ceil((params->time.end - time) / params->output.snapshot_interval);
    if (intervals > MOST_TO_COUNT)
        return (int64_t)intervals;
    int64_t count = 0;
    for (; time < params->time.end; count++)
        time = next_output_time(params, time);
    return count;
}

static bool write_next_snapshot(Outputs *outputs, Simulation *sim, Error *error)
{
    double start = MPI_Wtime();
    /* The step after an output builds its trees anew, so the buffers can have their memory. */
    release_memory(sim);
    char *name = snapshot_name(outputs->written.snapshots);
    bool ok = outputs_add_snapshot(outputs, sim, name, error);
    if (ok)
        log_info(sim->comm, "Wrote %s at time %.4g in %.4g s", name, simulation_time(sim),
                 MPI_Wtime() - start);
    ok = ok && analyses_write(outputs->directory, sim, outputs->written.snapshots,
                              outputs->written.identity, error);
    if (ok) {
        outputs->written.snapshots++;
        outputs->written.snapshot_time = simulation_time(sim);
        outputs->next_snapshot_time = next_output_time(sim->params, simulation_time(sim));
    }
    free(name);
    memory_return_unused();
    return ok;
}

static void print_statistics(FILE *stream, double time, const Statistics *statistics)
{
    fprintf(stream, "%.15g", time);
    for (size_t k = 0; k < statistics->count; k++)
        fprintf(stream, ",%.17g", statistics->items[k].value);
    fputc('\n', stream);
}

bool outputs_write(Outputs *outputs, Simulation *sim, Error *error)
{
    /* After a restart with other outputs, an epoch may end where no snapshot is wanted any more. */
    bool snapshot =
        sim->history.ending == ENDING_REACHED ||
        (simulation_is_at_output(sim) && simulation_time(sim) >= outputs->next_snapshot_time);
    double since = simulation_time(sim) - outputs->written.statistics_time;
    /* A row waits up to one more interval for a step that makes it cheap. */
    since /= sim->plan.measuring_is_costly && !simulation_updated_all(sim) ? 2 : 1;
    /* The slack keeps a row that only rounding would skip. */
    if (!snapshot && since < sim->params->output.statistics_interval * (1 - 1e-9))
        return true;
    Statistics statistics = statistics_measure(sim);
    if (outputs->written.snapshots == 0)
        outputs->written.identity = run_identity(sim->params, &statistics);
    outputs->written.statistics_time = simulation_time(sim);
    outputs->written.statistics_rows++;
    if (outputs->statistics)
        print_statistics(outputs->statistics, simulation_time(sim), &statistics);
    LIST_FREE(&statistics);
    if (sim->plan.bodies.rows)
        sim->plan.bodies.print(sim->plan.bodies.self, sim, outputs->bodies);
    outputs->written.body_rows += (int64_t)simulation_body_count(sim);
    flush_tables(outputs, false, error);
    return error_agree(sim->comm, error) && (!snapshot || write_next_snapshot(outputs, sim, error));
}

bool outputs_close(Outputs *outputs, const Simulation *sim, Error *error)
{
    write_timings(outputs, sim);
    flush_tables(outputs, false, error);
    if (outputs->statistics)
        fclose(outputs->statistics);
    if (outputs->timings)
        fclose(outputs->timings);
    if (outputs->bodies)
        fclose(outputs->bodies);
    outputs->statistics = outputs->timings = outputs->bodies = NULL;
    return error_agree(sim->comm, error);
}
