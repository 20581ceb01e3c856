#include "io/snapshot_file.h"

#include <string.h>

#include "base/memory.h"
#include "io/cell_index.h"
#include "io/hdf5_dataset.h"
#include "io/snapshot_header.h"
#include "io/xdmf.h"

typedef struct {
    Hdf5Dataset dataset;
    int type;
    int quantity;
    double divisor;
} Column;

typedef struct {
    Hdf5File file;
    const SnapshotLayout *layout;
    Survey survey;
    LIST_OF(Column) columns;
} Writer;

size_t snapshot_width(const SnapshotLayout *layout, const Survey *survey, Quantity quantity)
{
    QuantitySet wide =
        layout->in_double | (layout->lossless ? survey->finer_than_single : survey->beyond_single);
    return wide & QUANTITY_BIT(quantity) ? sizeof(double) : sizeof(float);
}

static void add_column(Writer *writer, int type, int quantity, const char *name, double divisor)
{
    static const QuantityRow id_row = {.components = 1};
    const QuantityRow *row = quantity == COLUMN_ID ? &id_row : &quantity_table[quantity];
    Hdf5Shape shape = {H5T_NATIVE_UINT64, writer->survey.counts[type], row->components,
                       writer->layout->compression};
    if (quantity != COLUMN_ID)
        shape.type = snapshot_width(writer->layout, &writer->survey, quantity) == sizeof(float)
                         ? H5T_NATIVE_FLOAT
                         : H5T_NATIVE_DOUBLE;
    char *path = memory_format("PartType%d/%s", type, name);
    Column column = {hdf5_dataset_create(&writer->file, path, shape), type, quantity, divisor};
    if (column.dataset.id >= 0 && !writer->layout->plain_gadget)
        snapshot_header_write_unit(&writer->file, path, row,
                                   quantity == COLUMN_ID ? 0
                                                         : writer->layout->exponents.of[quantity]);
    LIST_APPEND(&writer->columns, column);
    free(path);
}

/* SWIFT's smoothing length differs from the support radius; its other datasets differ in name. */
static void add_plural(Writer *writer, int type, Quantity quantity)
{
    const char *plural = quantity_plural(quantity);
    if (quantity == QUANTITY_SUPPORT_RADIUS) {
        add_column(writer, type, quantity, plural, writer->layout->kernel_gamma);
    } else if (plural) {
        char *name = memory_format("PartType%d/%s", type, plural);
        hdf5_add_link(&writer->file, writer->columns.items[writer->columns.count - 1].dataset.name,
                      name);
        free(name);
    }
}

static void add_type(Writer *writer, int type)
{
    char *group = memory_format("PartType%d", type);
    hdf5_add_group(&writer->file, group);
    free(group);
    add_column(writer, type, COLUMN_ID, "ParticleIDs", 1);
    QuantitySet present = quantities_of_type(writer->layout->quantities, type);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++) {
        if (!(present & QUANTITY_BIT(q)))
            continue;
        add_column(writer, type, q, quantity_table[q].name, 1);
        if (!writer->layout->plain_gadget)
            add_plural(writer, type, q);
    }
}

static void write_column(const Column *column, const ParticleBatch *batch,
                         const Placement *placement, void *buffer)
{
    size_t width = H5Tget_size(column->dataset.shape.type);
    if (column->quantity == COLUMN_ID)
        placement_gather_ids(placement, batch, column->type, width, buffer);
    else
        placement_gather(placement, batch, column->type, column->quantity, column->divisor, width,
                         buffer);
    hdf5_dataset_write(&column->dataset, &placement->rows[column->type], 1, buffer);
}

static void write_particles(Writer *writer, const Stream *stream, CellIndex *cells)
{
    Hdf5File *file = &writer->file;
    StreamCursor cursor = stream_start(stream, writer->layout->quantities);
    Placement *placement = NEW_ARRAY(Placement, 1);
    double *buffer = NEW_ARRAY(double, (size_t)3 * BATCH_CAPACITY);
    while (comm_any(file->comm, stream_next(&cursor, file->error)) &&
           error_agree(file->comm, file->error)) {
        survey_place(&writer->survey, &cursor, placement);
        cell_index_add(cells, &cursor.batch, placement);
        for (size_t c = 0; c < writer->columns.count; c++)
            write_column(&writer->columns.items[c], &cursor.batch, placement, buffer);
    }
    free(buffer);
    free(placement);
    stream_stop(&cursor);
}

static bool write_hdf5(MPI_Comm comm, const char *path, Writer *writer, const Stream *stream,
                       Error *error)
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
    write_particles(writer, stream, &cells);
    for (size_t c = 0; c < writer->columns.count; c++)
        hdf5_dataset_close(&writer->columns.items[c].dataset);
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
    Writer writer = {.layout = layout};
    char *side_path = xdmf_path(path);
    StagedFile side = {0};
    /* The side file takes its room first and its name last. */
    if (survey_take(comm, stream, layout->quantities, &writer.survey, error) &&
        !layout->plain_gadget && comm_rank(comm) == 0 && staged_open(&side, side_path, error)) {
        xdmf_print(side.stream, path, layout, &writer.survey);
        if (fflush(side.stream) != 0)
            write_failed(path, error);
    }
    if (error_agree(comm, error))
        write_hdf5(comm, path, &writer, stream, error);
    if (side.stream)
        staged_close(&side, error);
    free(side_path);
    LIST_FREE(&writer.columns);
    survey_free(&writer.survey);
    return error_agree(comm, error);
}
