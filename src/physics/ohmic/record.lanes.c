#include "engine/packing.h"
#include "physics/ohmic/ohmic.h"

void LANES_NAME(ohmic_pack)(const State *state, const void *constants, size_t index, Leaf *leaf,
                            float *records)
{
    const Ohmic *ohmic = constants;
    _Alignas(CACHE_LINE) RecordRow rows[OHMIC_FLOATS] = {{0}};
    double elapsed[LEAF_SIZE];
    pack_motion(state, index, leaf, rows, elapsed);
    size_t first = index * LEAF_SIZE;
    for (size_t k = 0; k < LEAF_SIZE; k++) {
        size_t i = first + k;
        float density = predict_per_volume(state, ohmic->density, 0, i, time_asleep(state, i));
        rows[OHMIC_VOLUME][k] = density > 0 ? 1 / density : 0;
        for (int axis = 0; axis < 3; axis++)
            rows[OHMIC_FIELD + axis][k] =
                (float)(density * predict_by_rate(state, ohmic->per_density, axis, i, elapsed[k]));
    }
    for (int k = 0; k < RESPONSE_COMPONENTS; k++)
        memcpy(rows[OHMIC_RESPONSE + k], float_column(state, ohmic->response, k) + first,
               sizeof(RecordRow));
    store_records(rows, OHMIC_FLOATS, records);
}

void LANES_NAME(ohmic_mirror)(const void *constants, const Mirror *mirror, float *record)
{
    float signs[4];
    magnetic_signs(&((const Ohmic *)constants)->walls, mirror, signs);
    float *tensor = record + OHMIC_RESPONSE + RESPONSE_TENSOR;
    for (int row = 0; row < 3; row++) {
        record[OHMIC_FIELD + row] *= signs[row];
        for (int column = 0; column < 3; column++)
            *tensor++ *= signs[row] * mirror->sign[column];
    }
}
