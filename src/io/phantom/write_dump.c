#include <float.h>
#include <inttypes.h>
#include <string.h>

#include "base/geometry.h"
#include "base/portable_math.h"
#include "io/phantom/dump.h"
#include "io/phantom/write_header.h"

/* In the order of their blocks and kinds, as the format wants them. */
static const struct {
    DumpArray array;
    NumberKind kind;
} particle_arrays[] = {
    {ARRAY_ITYPE, KIND_INT8},        {ARRAY_ID, KIND_INT64},          {ARRAY_POSITION, KIND_REAL},
    {ARRAY_POSITION + 1, KIND_REAL}, {ARRAY_POSITION + 2, KIND_REAL}, {ARRAY_VELOCITY, KIND_REAL},
    {ARRAY_VELOCITY + 1, KIND_REAL}, {ARRAY_VELOCITY + 2, KIND_REAL}, {ARRAY_ENERGY, KIND_REAL},
    {ARRAY_H, KIND_FLOAT},           {ARRAY_FIELD, KIND_REAL},        {ARRAY_FIELD + 1, KIND_REAL},
    {ARRAY_FIELD + 2, KIND_REAL}};

enum { FIRST_FIELD_ROW = COUNT_OF(particle_arrays) - 3 };

static const DumpArray sink_arrays[] = {
    ARRAY_POSITION,     ARRAY_POSITION + 1, ARRAY_POSITION + 2, ARRAY_VELOCITY,
    ARRAY_VELOCITY + 1, ARRAY_VELOCITY + 2, ARRAY_MASS,         ARRAY_H,
    ARRAY_SPIN,         ARRAY_SPIN + 1,     ARRAY_SPIN + 2,     ARRAY_BIRTH};

/* Phantom warns of each property that its sinks lack, so these are written as zeros. */
static const char *const idle_sink_tags[] = {
    "hsoft",  "maccreted", "tlast",   "lum",   "Teff",   "Reff",     "mdotloss",
    "mdotav", "mprev",     "massenc", "J2",    "Rstrom", "rate_ion", "vwind",
    "Twind",  "ieject",    "sftype",  "nseed", "Rbondi", "Pr_Bondi", "alpha"};

typedef struct {
    DumpOutput output;
    const SetHeader *header;
    QuantitySet present;
    DumpInventory inventory;
    DumpTerms terms;
    int64_t next_offset[COUNT_OF(particle_arrays)]; /* 0 for those that are left out */
} Writer;

static size_t width_of(size_t row)
{
    return (size_t)kind_width(particle_arrays[row].kind, sizeof(double));
}

static bool is_written(const Writer *writer, DumpArray array)
{
    const DumpInventory *inventory = &writer->inventory;
    if (array == ARRAY_ITYPE)
        return inventory->species[ITYPE_GAS - 1].count < inventory->particle_count;
    return array != ARRAY_ENERGY || writer->terms.has_energies;
}

static void put_block_head(Writer *writer, int64_t rows, const int32_t arrays[KIND_COUNT])
{
    unsigned char bytes[BLOCK_HEAD_BYTES];
    memcpy(bytes, &rows, sizeof rows);
    memcpy(bytes + sizeof rows, arrays, KIND_COUNT * sizeof *arrays);
    dump_put_record(&writer->output, bytes, sizeof bytes);
}

static int64_t put_array(Writer *writer, const char *name, const void *bytes, size_t length)
{
    char tag[DUMP_TAG_BYTES];
    dump_pad(tag, sizeof tag, name);
    dump_put_record(&writer->output, tag, sizeof tag);
    return dump_put_record(&writer->output, bytes, length);
}

/* Phantom refuses a particle outside its periodic box. */
static double coordinate(const Writer *writer, const double position[3], DumpArray axis)
{
    double x = position[axis], size = writer->header->box_size[axis];
    return writer->terms.is_periodic && (x < 0 || x > size) ? x - size * floor(x / size) : x;
}

static double sink_value(const Writer *writer, const DumpSink *sink, DumpArray array)
{
    double factor = writer->terms.time_factor;
    if (array < ARRAY_VELOCITY)
        return coordinate(writer, sink->position, array);
    if (array < ARRAY_H)
        return sink->velocity[array - ARRAY_VELOCITY] / factor;
    if (array >= ARRAY_SPIN && array < ARRAY_BIRTH)
        return sink->spin[array - ARRAY_SPIN] / factor;
    if (array == ARRAY_BIRTH)
        return sink->formation_time * factor;
    return array == ARRAY_MASS ? sink->mass : sink->radius;
}

static void put_sinks(Writer *writer)
{
    size_t count = writer->inventory.sinks.count, length = count * sizeof(double);
    double *values = NEW_ARRAY(double, count);
    for (size_t row = 0; row < COUNT_OF(sink_arrays); row++) {
        for (size_t k = 0; k < count; k++)
            values[k] = sink_value(writer, &writer->inventory.sinks.items[k], sink_arrays[row]);
        put_array(writer, dump_array_tags[sink_arrays[row]], values, length);
    }
    memset(values, 0, length);
    for (size_t row = 0; row < COUNT_OF(idle_sink_tags); row++)
        put_array(writer, idle_sink_tags[row], values, length);
    free(values);
}

static void leave_room(Writer *writer, size_t first_row, size_t end_row)
{
    for (size_t row = first_row; row < end_row; row++)
        if (is_written(writer, particle_arrays[row].array))
            writer->next_offset[row] =
                put_array(writer, dump_array_tags[particle_arrays[row].array], NULL,
                          (size_t)writer->inventory.particle_count * width_of(row));
}

/* Leaves room for the values of the particles. A magnetic field comes in a fourth block, with the
 * field that cleans it, which stays zero. */
static void put_blocks(Writer *writer)
{
    const DumpInventory *inventory = &writer->inventory;
    size_t sinks = inventory->sinks.count;
    bool has_field = writer->terms.has_field;
    int32_t block_count = has_field ? 4 : 2, of_particles[KIND_COUNT] = {0};
    int32_t of_sinks[KIND_COUNT] = {
        [KIND_REAL] = sinks > 0 ? COUNT_OF(sink_arrays) + COUNT_OF(idle_sink_tags) : 0};
    for (size_t row = 0; row < FIRST_FIELD_ROW; row++)
        of_particles[particle_arrays[row].kind] += is_written(writer, particle_arrays[row].array);
    dump_put_record(&writer->output, &block_count, sizeof block_count);
    put_block_head(writer, inventory->particle_count, of_particles);
    put_block_head(writer, (int64_t)sinks, of_sinks);
    if (has_field) {
        put_block_head(writer, 0, (int32_t[KIND_COUNT]){0});
        put_block_head(writer, inventory->particle_count, (int32_t[KIND_COUNT]){[KIND_REAL] = 4});
    }
    leave_room(writer, 0, FIRST_FIELD_ROW);
    if (sinks > 0)
        put_sinks(writer);
    if (has_field) {
        leave_room(writer, FIRST_FIELD_ROW, COUNT_OF(particle_arrays));
        put_array(writer, "psi", NULL, (size_t)inventory->particle_count * sizeof(double));
    }
}

/* Phantom solves for the h of collisionless particles too, and needs a start. */
static double guessed_h(const Species *species)
{
    double extent[3];
    for (int axis = 0; axis < 3; axis++)
        extent[axis] = species->high[axis] - species->low[axis];
    double diagonal = vector_length(extent);
    return diagonal > 0 ? diagonal / 2 / portable_cbrt((double)species->count) : 1;
}

/* Readers take the density from h, so h follows from the density where that is known. */
static float smoothing_length(const Writer *writer, const ParticleBatch *batch, size_t i)
{
    const Species *species = &writer->inventory.species[itype_of_type(batch->type[i]) - 1];
    double h;
    if (batch->type[i] != TYPE_GAS)
        h = guessed_h(species);
    else if (batch->values[QUANTITY_DENSITY])
        h = WRITTEN_HFACT * portable_cbrt(species->most_mass / batch->values[QUANTITY_DENSITY][i]);
    else
        h = batch->values[QUANTITY_SUPPORT_RADIUS][i] / SUPPORT_PER_H;
    if (h >= FLT_MIN && h <= FLT_MAX)
        return (float)h;
    error_set(writer->output.error, STATUS_BAD_INPUT,
              "%s: particle %" PRIu64 " would have h = %g, and a dump needs a positive one in "
              "single precision",
              writer->output.file.path, batch->id[i], h);
    return 0;
}

static double real_value(const Writer *writer, const ParticleBatch *batch, size_t i,
                         DumpArray array)
{
    double factor = writer->terms.time_factor;
    if (array < ARRAY_VELOCITY)
        return coordinate(writer, batch->values[QUANTITY_POSITION] + 3 * i, array);
    if (array < ARRAY_H)
        return batch->values[QUANTITY_VELOCITY][3 * i + array - ARRAY_VELOCITY] / factor;
    if (batch->type[i] != TYPE_GAS)
        return 0;
    return array == ARRAY_ENERGY
               ? batch->values[QUANTITY_INTERNAL_ENERGY][i] / (factor * factor)
               : batch_field(batch)[3 * i + array - ARRAY_FIELD] * writer->terms.field_factor;
}

static void put_values(Writer *writer, const ParticleBatch *batch, size_t row, void *buffer)
{
    DumpArray array = particle_arrays[row].array;
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->type[i] == writer->inventory.sink_type)
            continue;
        if (array == ARRAY_ITYPE)
            ((int8_t *)buffer)[count++] = (int8_t)itype_of_type(batch->type[i]);
        else if (array == ARRAY_ID)
            ((uint64_t *)buffer)[count++] = batch->id[i];
        else if (array == ARRAY_H)
            ((float *)buffer)[count++] = smoothing_length(writer, batch, i);
        else
            ((double *)buffer)[count++] = real_value(writer, batch, i, array);
    }
    size_t length = count * width_of(row);
    write_at(&writer->output.file, writer->next_offset[row], buffer, length, writer->output.error);
    writer->next_offset[row] += (int64_t)length;
}

static void put_particles(Writer *writer, const Stream *stream)
{
    QuantitySet sizes = QUANTITY_BIT(QUANTITY_DENSITY) | QUANTITY_BIT(QUANTITY_SUPPORT_RADIUS);
    QuantitySet wanted = QUANTITY_BIT(QUANTITY_POSITION) | QUANTITY_BIT(QUANTITY_VELOCITY) |
                         QUANTITY_BIT(QUANTITY_INTERNAL_ENERGY) | (writer->present & sizes);
    StreamCursor cursor = stream_start(stream, columns_with_extras(wanted, stream->extras));
    void *buffer = memory_allocate(BATCH_CAPACITY, sizeof(double));
    while (stream_next(&cursor, writer->output.error))
        for (size_t row = 0; row < COUNT_OF(particle_arrays); row++)
            if (writer->next_offset[row] != 0)
                put_values(writer, &cursor.batch, row, buffer);
    free(buffer);
    stream_stop(&cursor);
}

bool write_dump(const char *path, const SetHeader *header, QuantitySet present,
                const Stream *stream, Error *error)
{
    Writer writer = {.output.error = error, .header = header, .present = present};
    if (dump_check_source(path, header, error) &&
        dump_take_inventory(path, header, stream, &writer.inventory, error) &&
        dump_choose_terms(path, header, present, stream, &writer.inventory, &writer.terms, error) &&
        staged_open(&writer.output.file, path, error)) {
        dump_put_header(&writer.output, header, &writer.inventory, &writer.terms);
        put_blocks(&writer);
        put_particles(&writer, stream);
        if (staged_close(&writer.output.file, error))
            dump_report_terms(path, header, &writer.terms);
    }
    LIST_FREE(&writer.inventory.sinks);
    return error->status == STATUS_OK;
}
