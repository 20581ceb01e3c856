#include "engine/packing.h"

void LANES_NAME(pack_fields)(const State *state, const void *constants, size_t index, Leaf *leaf,
                             float *records)
{
    const RecordFields *record = constants;
    _Alignas(CACHE_LINE) RecordRow rows[MOST_RECORD_FLOATS];
    double elapsed[LEAF_SIZE];
    pack_motion(state, index, leaf, rows, elapsed);
    size_t first = index * LEAF_SIZE, row = RECORD_FIELDS;
    for (size_t k = 0; k < LEAF_SIZE; k++)
        rows[RECORD_ENDING_STEP][k] = (float)(is_active(state, first + k) ? elapsed[k] : 0);
    for (const Field *field = record->fields; field < record->fields + record->count; field++)
        for (int component = 0; component < field->components; component++, row++)
            for (size_t k = 0; k < LEAF_SIZE; k++)
                rows[row][k] = (float)predict_field(state, *field, component, first + k);
    memset(rows + row, 0, (record->floats - row) * sizeof(RecordRow));
    store_records(rows, record->floats, records);
}

void LANES_NAME(mirror_fields)(const void *constants, const Mirror *mirror, float *record)
{
    const RecordFields *layout = constants;
    float *values = record + RECORD_FIELDS;
    for (int k = 0; k < layout->count; values += layout->fields[k++].components)
        if (layout->fields[k].is_vector)
            mirror_vector(mirror, values);
}
