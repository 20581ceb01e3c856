#include "io/phantom/rows.h"

#include <string.h>

#include "physics/sinks/datasets.h"

static void put(const ParticleBatch *batch, int column, size_t i, const double *values)
{
    size_t components = (size_t)column_components(batch->extras, column);
    if (batch->values[column])
        memcpy(batch->values[column] + i * components, values, components * sizeof *values);
}

static void put_gas(const Chunk *chunk, size_t row, const ParticleBatch *batch, size_t i)
{
    double h = chunk_value(chunk, ARRAY_H, row, 0);
    double per_spacing = chunk->layout->summary.numbers.hfact / h;
    double density = chunk_mass(chunk, row) * per_spacing * per_spacing * per_spacing;
    put(batch, QUANTITY_INTERNAL_ENERGY, i, (double[3]){chunk_value(chunk, ARRAY_ENERGY, row, 0)});
    put(batch, QUANTITY_SUPPORT_RADIUS, i, (double[3]){SUPPORT_PER_H * h});
    put(batch, QUANTITY_DENSITY, i, (double[3]){density});
    double *field = batch_field(batch);
    if (field)
        chunk_vector(chunk, ARRAY_FIELD, row, field + 3 * i);
}

static void put_sink(const Chunk *chunk, size_t row, const ParticleBatch *batch, size_t i)
{
    double values[SINK_DATASET_COUNT][3] = {{0}};
    double radius = chunk_value(chunk, ARRAY_H, row, 0);
    values[SINK_RADIUS][0] = radius == 0 ? VALUE_ABSENT : radius;
    values[SINK_FORMATION_TIME][0] = chunk_value(chunk, ARRAY_BIRTH, row, VALUE_ABSENT);
    chunk_vector(chunk, ARRAY_SPIN, row, values[SINK_SPIN]);
    for (size_t k = 0; k < SINK_DATASET_COUNT; k++) {
        int column = column_named(batch->extras, SINK_DATASETS[k].name);
        if (column != COLUMN_ID)
            put(batch, column, i, values[k]);
    }
}

static void put_row(const Chunk *chunk, size_t row, const Census *census, const double origin[3],
                    const ParticleBatch *batch, size_t i)
{
    int type = chunk_type(chunk, row);
    batch->type[i] = (uint8_t)type;
    batch->id[i] = chunk_id(chunk, row) + (type == TYPE_SINK ? census->largest_id : 0);
    double position[3], velocity[3];
    chunk_vector(chunk, ARRAY_POSITION, row, position);
    chunk_vector(chunk, ARRAY_VELOCITY, row, velocity);
    for (int axis = 0; axis < 3; axis++)
        position[axis] -= origin[axis];
    put(batch, QUANTITY_POSITION, i, position);
    put(batch, QUANTITY_VELOCITY, i, velocity);
    put(batch, QUANTITY_MASS, i, (double[3]){chunk_mass(chunk, row)});
    if (type == TYPE_GAS)
        put_gas(chunk, row, batch, i);
    else if (type == TYPE_SINK)
        put_sink(chunk, row, batch, i);
}

bool dump_read_rows(Chunk *chunk, const Census *census, const double origin[3], int64_t first,
                    const ParticleBatch *batch, Error *error)
{
    int64_t end = first + (int64_t)batch->count, next = 0;
    for (int64_t index = 0; next < end; index++) {
        int64_t after = next + census->living[index];
        if (after <= first) {
            next = after;
            continue;
        }
        if (!chunk_load(chunk, index, error))
            return false;
        for (size_t row = 0; row < (size_t)chunk->rows.count; row++) {
            if (!chunk_is_alive(chunk, row))
                continue;
            if (next >= first && next < end)
                put_row(chunk, row, census, origin, batch, (size_t)(next - first));
            next++;
        }
        if (next != after)
            return error_set(error, STATUS_BAD_INPUT, "%s: the file has changed while it was read",
                             chunk->path);
    }
    return true;
}
