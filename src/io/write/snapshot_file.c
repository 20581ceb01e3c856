#include "io/write/snapshot_file.h"

#include <string.h>

#include "base/memory.h"
#include "io/hdf5/dataset.h"
#include "io/snapshot_format.h"
#include "io/write/cell_index.h"
#include "io/write/snapshot_header.h"
#include "io/write/xdmf.h"

typedef struct {
    Hdf5Dataset dataset;
    int type;
    int column;
    double divisor;
} Output;

typedef struct {
    Hdf5File file;
    const SnapshotLayout *layout;
    const Stream *stream;
    Survey survey;
    LIST_OF(Output) outputs;
} Writer;

size_t snapshot_width(const SnapshotLayout *layout, const Survey *survey, int column)
{
    ColumnSet wide =
        layout->in_double | (layout->lossless ? survey->finer_than_single : survey->beyond_single);
    return wide & COLUMN_BIT(column) ? sizeof(double) : sizeof(float);
}

static bool holds_field(const Writer *writer, int column)
{
    return is_magnetic_field(column_row(writer->stream->extras, column)) &&
           header_has_field(&writer->layout->header);
}

static void add_output(Writer *writer, int type, int column, const char *name, double divisor)
{
    const SnapshotLayout *layout = writer->layout;
    const QuantityRow *row = column_row(writer->stream->extras, column);
    Hdf5Shape shape = {H5T_NATIVE_UINT64, writer->survey.counts[type], row->components,
                       layout->compression};
    if (column != COLUMN_ID)
        shape.type = snapshot_width(layout, &writer->survey, column) == sizeof(float)
                         ? H5T_NATIVE_FLOAT
                         : H5T_NATIVE_DOUBLE;
    char *path = memory_format("PartType%d/%s", type, name);
    Output output = {hdf5_dataset_create(&writer->file, path, shape), type, column, divisor};
    double power = column < QUANTITY_COUNT ? layout->exponents.of[column] : comoving_power(row);
    if (output.dataset.id >= 0 && holds_field(writer, column))
        snapshot_header_write_field(&writer->file, path, layout);
    else if (output.dataset.id >= 0 && !layout->plain_gadget)
        snapshot_header_write_unit(&writer->file, path, row,
                                   layout->header.cosmological ? power : 0);
    LIST_APPEND(&writer->outputs, output);
    free(path);
}

/* SWIFT's smoothing length differs from the support radius; its other datasets differ in name. */
static void add_plural(Writer *writer, int type, int column)
{
    const char *plural = holds_field(writer, column) ? SWIFT_MAGNETIC_FIELD : column_plural(column);
    if (column == QUANTITY_SUPPORT_RADIUS) {
        add_output(writer, type, column, plural, writer->layout->kernel_gamma);
    } else if (plural) {
        char *name = memory_format("PartType%d/%s", type, plural);
        hdf5_add_link(&writer->file, writer->outputs.items[writer->outputs.count - 1].dataset.name,
                      name);
        free(name);
    }
}

static void add_type(Writer *writer, int type)
{
    const Extras *extras = writer->stream->extras;
    char *group = memory_format("PartType%d", type);
    hdf5_add_group(&writer->file, group);
    free(group);
    add_output(writer, type, COLUMN_ID, column_row(extras, COLUMN_ID)->name, 1);
    ColumnSet present = columns_of_type(extras, writer->layout->columns, type);
    for (int column = 0; column < column_count(extras); column++) {
        if (!(present & COLUMN_BIT(column)))
            continue;
        add_output(writer, type, column, column_row(extras, column)->name, 1);
        if (!writer->layout->plain_gadget)
            add_plural(writer, type, column);
    }
}

static void write_output(const Output *output, const ParticleBatch *batch,
                         const Placement *placement, void *buffer)
{
    size_t width = H5Tget_size(output->dataset.shape.type);
    if (output->column == COLUMN_ID)
        placement_gather_ids(placement, batch, output->type, width, buffer);
    else
        placement_gather(placement, batch, output->type, output->column, output->divisor, width,
                         buffer);
    hdf5_dataset_write(&output->dataset, &placement->rows[output->type], 1, buffer);
}

static size_t most_components(const Writer *writer)
{
    int most = 0;
    for (size_t o = 0; o < writer->outputs.count; o++)
        most = MAX(most, writer->outputs.items[o].dataset.shape.columns);
    return (size_t)most;
}

static void write_particles(Writer *writer, CellIndex *cells)
{
    Hdf5File *file = &writer->file;
    StreamCursor cursor = stream_start(writer->stream, writer->layout->columns);
    Placement *placement = NEW_ARRAY(Placement, 1);
    double *buffer = NEW_ARRAY(double, most_components(writer) * BATCH_CAPACITY);
    while (comm_any(file->comm, stream_next(&cursor, file->error)) &&
           error_agree(file->comm, file->error)) {
        survey_place(&writer->survey, &cursor, placement);
        cell_index_add(cells, &cursor.batch, placement);
        for (size_t o = 0; o < writer->outputs.count; o++)
            write_output(&writer->outputs.items[o], &cursor.batch, placement, buffer);
    }
    free(buffer);
    free(placement);
    stream_stop(&cursor);
}

static bool write_hdf5(MPI_Comm comm, const char *path, Writer *writer, Error *error)
{
    const SnapshotLayout *layout = writer->layout;
    const Survey *survey = &writer->survey;
    if (!hdf5_create(comm, path, &writer->file, error))
        return false;
    if (hdf5_reserve(&writer->file, layout->parameters ? (int64_t)strlen(layout->parameters) : 0))
        snapshot_header_write(&writer->file, layout, survey);
    for (int type = 0; type < PARTICLE_TYPES; type++)
        if (survey->counts[type] > 0)
            add_type(writer, type);
    CellIndex cells = cell_index_create(survey->counts);
    write_particles(writer, &cells);
    for (size_t o = 0; o < writer->outputs.count; o++)
        hdf5_dataset_close(&writer->outputs.items[o].dataset);
    double box[3];
    if (!layout->plain_gadget)
        cell_index_write(&cells, &writer->file, snapshot_width(layout, survey, QUANTITY_POSITION),
                         snapshot_header_box(&layout->header, survey, box));
    cell_index_free(&cells);
    return hdf5_commit(&writer->file);
}

bool snapshot_file_write(MPI_Comm comm, const char *path, const SnapshotLayout *layout,
                         const Stream *stream, Error *error)
{
    Writer writer = {.layout = layout, .stream = stream};
    char *side_path = xdmf_path(path);
    StagedFile side = {0};
    /* The side file takes its room first and its name last. */
    if (survey_take(comm, stream, layout->columns, &writer.survey, error) &&
        !layout->plain_gadget && comm_rank(comm) == 0 && staged_open(&side, side_path, error)) {
        xdmf_print(side.stream, path, layout, stream->extras, &writer.survey);
        if (fflush(side.stream) != 0)
            write_failed(path, error);
    }
    if (error_agree(comm, error))
        write_hdf5(comm, path, &writer, error);
    if (side.stream)
        staged_close(&side, error);
    free(side_path);
    LIST_FREE(&writer.outputs);
    survey_free(&writer.survey);
    return error_agree(comm, error);
}
