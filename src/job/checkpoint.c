#include "job/checkpoint.h"

#include "engine/fetch.h"
#include "io/hdf5/attribute.h"
#include "io/hdf5/checksum.h"
#include "job/checkpoint_rows.h"
#include "params/write.h"

#define SAVED(member, kind) ROW_MEMBER(Checkpoint, member, kind)

/* Every member of Box, Clock, History and OutputCounts needs a row. A bool is a U8, and an int or
 * an enum an I32. The names are those of the file's attributes. */
static const RowMember saved_rows[] = {
    {SAVED(counts, I64)},
    {SAVED(removed_rows, I64)},
    {SAVED(body_counts, I64)},
    {SAVED(units_are_assumed, U8)},

    {SAVED(box.dimension, I32)},
    {SAVED(box.periodic, U8)},
    {SAVED(box.scales.length, DOUBLE)},
    {SAVED(box.scales.mass, DOUBLE)},
    {SAVED(box.scales.velocity, DOUBLE)},
    {SAVED(box.range, DOUBLE)},
    {SAVED(box.origin, DOUBLE)},
    {SAVED(box.drift, DOUBLE)},
    {SAVED(box.start, DOUBLE)},

    {SAVED(clock.now, I64)},
    {SAVED(clock.tick, DOUBLE)},
    {SAVED(time, DOUBLE)},

    {SAVED(history.epoch.start, DOUBLE)},
    {SAVED(history.epoch.length, DOUBLE)},
    {SAVED(history.epoch.stop, I64)},
    {SAVED(history.epoch.stop_time, DOUBLE)},
    {SAVED(history.stride_begin, I64)},
    {SAVED(history.stride_end, I64)},
    {SAVED(history.step, I64)},
    {SAVED(history.updates, I64)},
    {SAVED(history.updates_at_last_sort, I64)},
    {SAVED(history.first_counts, I64)},
    {SAVED(history.largest_id, U64)},
    {SAVED(history.ending, I32)},
    {SAVED(history.was_altered, U8)},
    {SAVED(history.meets_next, U8)},

    {SAVED(outputs.identity, U64)},
    {SAVED(outputs.snapshots, I64)},
    {SAVED(outputs.snapshot_time, DOUBLE)},
    {SAVED(outputs.statistics_rows, I64)},
    {SAVED(outputs.statistics_time, DOUBLE)},
    {SAVED(outputs.timings_rows, I64)},
    {SAVED(outputs.body_rows, I64)},
};

static const char state_group[] = "State";
static const CheckedGroups particle_groups = {"Particles", "Checksums"};

static size_t value_count(const RowMember *row)
{
    return row->size / H5Tget_size(checkpoint_native_type(row->type));
}

static char *column_name(const char *prefix, const Column *column)
{
    return memory_format("%s%s.%d", prefix, column->name, column->component);
}

static void write_state(Hdf5File *file, const Simulation *sim, const OutputCounts *outputs,
                        const char *given_keys)
{
    Checkpoint saved = {.removed_rows = simulation_removed_places(sim),
                        .units_are_assumed = sim->params->units.are_assumed,
                        .box = sim->state.box,
                        .clock = sim->state.clock,
                        .time = simulation_time(sim),
                        .history = sim->history,
                        .outputs = *outputs,
                        .format = CHECKPOINT_FORMAT};
    memcpy(saved.counts, sim->counts, sizeof saved.counts);
    saved.body_counts[sim->plan.bodies.type] = (int64_t)simulation_body_count(sim);
    char *parameters = params_share_yaml(sim->comm, sim->params);
    if (hdf5_reserve(file, (int64_t)strlen(parameters))) {
        hdf5_set(file, "/", CHECKPOINT_ATTRIBUTE, H5T_NATIVE_INT, HDF5_SCALAR, &saved.format);
        hdf5_set_text(file, state_group, "version", ASPHODEL_VERSION);
        hdf5_set_text(file, state_group, "parameters", parameters);
        hdf5_set_text(file, state_group, "given_keys", given_keys);
        for (const RowMember *row = saved_rows; row < saved_rows + COUNT_OF(saved_rows); row++)
            hdf5_set(file, state_group, row->name, checkpoint_native_type(row->type),
                     value_count(row), (const char *)&saved + row->offset);
        for (size_t k = 0; k < sim->plan.saved.count; k++) {
            const NamedValues *row = &sim->plan.saved.items[k];
            hdf5_set(file, state_group, row->name, H5T_NATIVE_DOUBLE, row->count, row->values);
        }
        checksum_write_attributes(file, state_group);
    }
    free(parameters);
}

bool checkpoint_write(const char *path, Simulation *sim, const OutputCounts *outputs,
                      const char *given_keys, Error *error)
{
    fetch_all(sim, TO_READ);
    Hdf5File file;
    if (!hdf5_create(sim->comm, path, &file, error))
        return false;
    write_state(&file, sim, outputs, given_keys);
    const Domain *domain = &sim->domain;
    FOR_EACH_COLUMN (column, &sim->plan.columns) {
        if (column->is_scratch)
            continue;
        char *name = column_name("", column);
        Hdf5Shape shape = {
            .type = checkpoint_native_type(column->type), .rows = domain->total, .columns = 1};
        checksum_write_column(&file, particle_groups, name, shape, domain->spans.items,
                              domain->spans.count, *column_address(&sim->state.particles, column));
        free(name);
    }
    for (size_t k = 0; k < sim->plan.saved_rows.count; k++)
        checkpoint_rows_write(&file, &sim->plan.saved_rows.items[k]);
    return hdf5_commit(&file);
}

double checkpoint_bytes(const Simulation *sim)
{
    return (double)columns_bytes_each(&sim->plan.columns, false) * (double)total_count(sim->counts);
}

bool checkpoint_recognizes(const char *path)
{
    Error ignored = {0};
    Hdf5File file;
    bool is_one =
        hdf5_open(path, &file, &ignored) && hdf5_has_attribute(&file, "/", CHECKPOINT_ATTRIBUTE);
    hdf5_close(&file);
    return is_one;
}

static void read_state(const Hdf5File *file, Checkpoint *checkpoint)
{
    hdf5_get(file, "/", CHECKPOINT_ATTRIBUTE, H5T_NATIVE_INT, 1, &checkpoint->format);
    if (checkpoint->format < 1)
        error_set(file->error, STATUS_BAD_INPUT, "%s: has no checkpoint's header", file->path);
    if (checkpoint->format > CHECKPOINT_FORMAT)
        error_set(file->error, STATUS_BAD_INPUT,
                  "%s: has checkpoint format %d, and this release reads up to %d; use a later one",
                  file->path, checkpoint->format, CHECKPOINT_FORMAT);
    if (file->error->status != STATUS_OK || !checksum_verify_attributes(file, state_group))
        return;
    checkpoint->time = NAN;
    for (const RowMember *row = saved_rows; row < saved_rows + COUNT_OF(saved_rows); row++)
        hdf5_get(file, state_group, row->name, checkpoint_native_type(row->type), value_count(row),
                 (char *)checkpoint + row->offset);
    /* A file that lacks it is of a run whose clock keeps the user's time. */
    if (isnan(checkpoint->time))
        checkpoint->time =
            epoch_time(&(Dial){0}, &checkpoint->history.epoch, checkpoint->clock.now);
    /* A file that lacks them is of a run that no particle has left or joined. */
    if (total_count(checkpoint->history.first_counts) == 0)
        memcpy(checkpoint->history.first_counts, checkpoint->counts, sizeof checkpoint->counts);
    checkpoint->version = hdf5_get_text(file, state_group, "version");
    checkpoint->parameters = hdf5_get_text(file, state_group, "parameters");
    checkpoint->given_keys = hdf5_get_text(file, state_group, "given_keys");
    if (!checkpoint->version || !checkpoint->parameters || !checkpoint->given_keys)
        error_set(file->error, STATUS_BAD_INPUT, "%s: cannot read its parameters", file->path);
}

bool checkpoint_read_identity(const char *path, uint64_t *identity)
{
    Error damage = {0};
    Checkpoint checkpoint = {0};
    Hdf5File file;
    if (hdf5_open(path, &file, &damage))
        read_state(&file, &checkpoint);
    hdf5_close(&file);
    *identity = checkpoint.outputs.identity;
    checkpoint_free(&checkpoint);
    return damage.status == STATUS_OK;
}

static int64_t places_of(const Checkpoint *checkpoint)
{
    return total_count(checkpoint->counts) + checkpoint->removed_rows;
}

bool checkpoint_read(MPI_Comm comm, const char *path, Checkpoint *checkpoint, Error *error)
{
    *checkpoint = (Checkpoint){0};
    Hdf5File file;
    if (hdf5_open(path, &file, error))
        read_state(&file, checkpoint);
    checkpoint->format = (int)comm_max(comm, checkpoint->format);
    bool ok = error_agree(comm, error) &&
              checksum_verify_columns(comm, &file, particle_groups, places_of(checkpoint)) &&
              checkpoint_rows_verify(comm, &file);
    hdf5_close(&file);
    return ok;
}

void checkpoint_free(Checkpoint *checkpoint)
{
    free(checkpoint->version);
    free(checkpoint->parameters);
    free(checkpoint->given_keys);
    *checkpoint = (Checkpoint){0};
}

static void load_column(const Hdf5File *file, const Column *column, Span share, void *data)
{
    char *name = column_name("Particles/", column);
    htri_t exists = H5Lexists(file->id, name, H5P_DEFAULT);
    if (hdf5_check(file, exists, name) && exists) {
        Hdf5Dataset dataset = hdf5_dataset_open(file, name, checkpoint_native_type(column->type));
        dataset.shape.columns = 1;
        hdf5_dataset_read(&dataset, &share, 1, data);
        hdf5_dataset_close(&dataset);
    }
    free(name);
}

bool checkpoint_load(const char *path, const Checkpoint *checkpoint, Simulation *sim, Error *error)
{
    State *state = &sim->state;
    state->box = checkpoint->box;
    state->clock = checkpoint->clock;
    sim->history = checkpoint->history;
    simulation_set_time(sim, checkpoint->time);
    memcpy(sim->counts, checkpoint->counts, sizeof sim->counts);
    Span share = comm_share(sim->comm, places_of(checkpoint));
    particles_allocate(&state->particles, &sim->plan.columns, (size_t)share.count);

    Hdf5File file;
    if (hdf5_open(path, &file, error)) {
        FOR_EACH_COLUMN (column, &sim->plan.columns)
            if (!column->is_scratch)
                load_column(&file, column, share, *column_address(&state->particles, column));
        for (size_t k = 0; k < sim->plan.saved.count; k++) {
            const NamedValues *row = &sim->plan.saved.items[k];
            hdf5_get(&file, state_group, row->name, H5T_NATIVE_DOUBLE, row->count, row->values);
        }
        for (size_t k = 0; k < sim->plan.saved_rows.count; k++)
            checkpoint_rows_load(&file, &sim->plan.saved_rows.items[k]);
    }
    hdf5_close(&file);
    return error_agree(sim->comm, error);
}
