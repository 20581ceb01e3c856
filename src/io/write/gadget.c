#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "io/gadget_format.h"
#include "io/write/snapshot_header.h"

enum { MARKER = RECORD_MARKER_BYTES };

static const int block_order[] = {
    QUANTITY_POSITION, QUANTITY_VELOCITY,      COLUMN_ID, QUANTITY_MASS, QUANTITY_INTERNAL_ENERGY,
    QUANTITY_DENSITY,  QUANTITY_SUPPORT_RADIUS};

typedef struct {
    int quantity;
    int types; /* it holds the types below this */
    size_t width, row_bytes;
    int64_t offset, length;
} OutputBlock;

typedef struct {
    StagedFile file;
    Error *error;
    Survey survey;
    int64_t first_row[PARTICLE_TYPES + 1];
    OutputBlock blocks[COUNT_OF(block_order)];
    size_t block_count;
} Writer;

/* Most readers know only single precision, so all blocks have it unless one cannot. */
static size_t real_width(const Writer *writer)
{
    return writer->survey.beyond_single ? sizeof(double) : sizeof(float);
}

static bool plan_blocks(Writer *writer, const char *path, QuantitySet quantities)
{
    for (int type = 0; type < PARTICLE_TYPES; type++)
        writer->first_row[type + 1] = writer->first_row[type] + writer->survey.counts[type];
    int64_t offset = MARKER + GADGET_HEADER_BYTES + MARKER;
    for (size_t b = 0; b < COUNT_OF(block_order); b++) {
        OutputBlock block = {.quantity = block_order[b], .types = PARTICLE_TYPES};
        if (block.quantity == COLUMN_ID) {
            block.row_bytes = block.width =
                writer->survey.largest_id > UINT32_MAX ? sizeof(uint64_t) : sizeof(uint32_t);
        } else if (quantities & QUANTITY_BIT(block.quantity)) {
            const QuantityRow *row = &quantity_table[block.quantity];
            block.types = row->gas_only ? TYPE_GAS + 1 : PARTICLE_TYPES;
            block.width = real_width(writer);
            block.row_bytes = block.width * (size_t)row->components;
        } else {
            continue;
        }
        block.offset = offset + MARKER;
        block.length = writer->first_row[block.types] * (int64_t)block.row_bytes;
        if (block.length > INT32_MAX)
            return error_set(writer->error, STATUS_BAD_INPUT,
                             "%s: %" PRId64 " particles need a block above 2 GiB, which GADGET "
                             "binary cannot mark; use --format gadget_hdf5",
                             path, writer->first_row[PARTICLE_TYPES]);
        offset = block.offset + block.length + MARKER;
        writer->blocks[writer->block_count++] = block;
    }
    return true;
}

static void put_integer(unsigned char *bytes, int32_t value)
{
    memcpy(bytes, &value, sizeof value);
}

static void put_real(unsigned char *bytes, double value)
{
    memcpy(bytes, &value, sizeof value);
}

static void write_header(Writer *writer, const SetHeader *header)
{
    unsigned char bytes[GADGET_HEADER_BYTES] = {0};
    for (size_t type = 0; type < PARTICLE_TYPES; type++) {
        put_integer(bytes + GADGET_COUNTS + 4 * type, (int32_t)writer->survey.counts[type]);
        put_integer(bytes + GADGET_TOTALS + 4 * type, (int32_t)writer->survey.counts[type]);
    }
    const double *box = header->box_size;
    /* The format has no flag for boundaries: a box size is taken to mean periodic ones. */
    bool open = header->has_boundaries &&
                !(header->periodic[0] || header->periodic[1] || header->periodic[2]);
    put_real(bytes + GADGET_TIME, header->time);
    put_real(bytes + GADGET_REDSHIFT, snapshot_header_redshift(header));
    put_integer(bytes + GADGET_FILE_COUNT, 1);
    put_real(bytes + GADGET_BOX_SIZE, open ? 0 : MAX(box[0], MAX(box[1], box[2])));
    Cosmology universe = header->cosmological ? header->cosmology : (Cosmology){0};
    put_real(bytes + GADGET_OMEGA_MATTER, universe.matter);
    put_real(bytes + GADGET_OMEGA_LAMBDA, universe.lambda);
    put_real(bytes + GADGET_HUBBLE_PARAMETER, header->cosmological ? universe.hubble : 1);
    put_integer(bytes + GADGET_FLAG_ENTROPY, header->energy_is_entropy);
    put_integer(bytes + GADGET_FLAG_DOUBLE, real_width(writer) == sizeof(double));
    write_markers(&writer->file, MARKER, GADGET_HEADER_BYTES, writer->error);
    write_at(&writer->file, MARKER, bytes, sizeof bytes, writer->error);
    for (size_t b = 0; b < writer->block_count; b++)
        write_markers(&writer->file, writer->blocks[b].offset, writer->blocks[b].length,
                      writer->error);
}

static void write_block(Writer *writer, const OutputBlock *block, const ParticleBatch *batch,
                        const Placement *placement, void *buffer)
{
    for (int type = 0; type < block->types; type++) {
        Span rows = placement->rows[type];
        if (block->quantity == COLUMN_ID)
            placement_gather_ids(placement, batch, type, block->width, buffer);
        else
            placement_gather(placement, batch, type, block->quantity, 1, block->width, buffer);
        int64_t row = writer->first_row[type] + rows.first;
        write_at(&writer->file, block->offset + row * (int64_t)block->row_bytes, buffer,
                 (size_t)rows.count * block->row_bytes, writer->error);
    }
}

static void write_particles(Writer *writer, const Stream *stream, QuantitySet quantities)
{
    StreamCursor cursor = stream_start(stream, quantities);
    Placement *placement = NEW_ARRAY(Placement, 1);
    double *buffer = NEW_ARRAY(double, (size_t)3 * BATCH_CAPACITY);
    while (stream_next(&cursor, writer->error)) {
        survey_place(&writer->survey, &cursor, placement);
        for (size_t b = 0; b < writer->block_count; b++)
            write_block(writer, &writer->blocks[b], &cursor.batch, placement, buffer);
    }
    free(buffer);
    free(placement);
    stream_stop(&cursor);
}

/* Blocks have no labels, so the support radius can only follow the density. */
static QuantitySet storable(QuantitySet available)
{
    QuantitySet quantities = 0;
    for (size_t b = 0; b < COUNT_OF(block_order); b++) {
        if (block_order[b] == COLUMN_ID)
            continue;
        if (!(available & QUANTITY_BIT(block_order[b])))
            break;
        quantities |= QUANTITY_BIT(block_order[b]);
    }
    return quantities;
}

bool write_gadget(const char *path, const SetHeader *header, QuantitySet available,
                  const Stream *stream, Error *error)
{
    Writer writer = {.error = error};
    QuantitySet quantities = storable(available);
    if (survey_take(MPI_COMM_SELF, stream, quantities, &writer.survey, error) &&
        plan_blocks(&writer, path, quantities) && staged_open(&writer.file, path, error)) {
        write_header(&writer, header);
        write_particles(&writer, stream, quantities);
        staged_close(&writer.file, error);
    }
    survey_free(&writer.survey);
    return error->status == STATUS_OK;
}
