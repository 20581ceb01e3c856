#include "physics/modern/record.h"

#include "physics/mhd/record.h"

/* Matrices that lag would show a neighbor on a shorter step another force than the particle itself
 * feels. A shock would lose energy, and a turning cloud angular momentum. */
INLINE void predict_matrices(const State *state, const Modern *modern, size_t first,
                             RecordRow *rows)
{
    _Alignas(CACHE_LINE) RecordRow times;
#pragma omp simd
    for (size_t k = 0; k < LEAF_SIZE; k++)
        times[k] = time_asleep(state, first + k);
    for (size_t k = 0; k < LEAF_SIZE; k += LANES) {
        Lanes elapsed = lanes_load(times + k);
        Mask asleep = lanes_less(lanes_all(0), elapsed);
        for (int component = 0; component < SYMMETRIC; component++) {
            Lanes word = lanes_load(float_column(state, modern->matrices, component) + first + k);
            if (mask_bits(asleep)) {
                Lanes rates =
                    lanes_load(float_column(state, modern->matrix_rates, component) + first + k);
                word = lanes_select(asleep, advance_component(word, rates, elapsed), word);
            }
            lanes_store(rows[component] + k, word);
        }
    }
}

INLINE void pack(const State *state, const Modern *modern, size_t index, Leaf *leaf, float *records,
                 bool has_field)
{
    _Alignas(CACHE_LINE) RecordRow rows[MODERN_FLOATS + MAGNETIC_FLOATS];
    Prediction prediction;
    pack_common(state, &modern->hydro, index, leaf, rows, &prediction);
    if (has_field)
        pack_magnetic(state, &modern->magnetic, index, rows, &prediction, rows + MODERN_FLOATS);
    size_t first = index * LEAF_SIZE;
    for (size_t k = 0; k < LEAF_SIZE; k += LANES) {
        Lanes density = lanes_load(&rows[RECORD_DENSITY][k]);
        /* There is no density before the first pass. */
        Lanes volume = lanes_or_zero(lanes_less(lanes_all(0), density), 1 / density);
        lanes_store(&rows[RECORD_COMMON + VOLUME][k], volume);
        lanes_store(&rows[RECORD_COMMON + FLOW_WORK][k],
                    lanes_load(&prediction.pressure[k]) * volume);
    }
    memcpy(rows[RECORD_SHOCK], float_column(state, modern->shock_switch, 0) + first,
           sizeof(RecordRow));
    predict_matrices(state, modern, first, &rows[RECORD_MATRICES]);
    memcpy(rows[RECORD_ENERGY], prediction.energy, sizeof(RecordRow));
    store_records(rows, MODERN_FLOATS + (has_field ? MAGNETIC_FLOATS : 0), records);
}

void LANES_NAME(modern_pack)(const State *state, const void *constants, size_t index, Leaf *leaf,
                             float *records)
{
    pack(state, constants, index, leaf, records, false);
}

void LANES_NAME(modern_magnetic_pack)(const State *state, const void *constants, size_t index,
                                      Leaf *leaf, float *records)
{
    pack(state, constants, index, leaf, records, true);
}

/* Behind a no-slip wall the strain does not continue the flow's, so there is none. */
void LANES_NAME(modern_mirror)(const void *constants, const Mirror *mirror, float *record)
{
    const Magnetic *magnetic = &((const Modern *)constants)->magnetic;
    if (magnetic->per_density.column)
        mirror_magnetic(magnetic, mirror, record + MODERN_FLOATS);
    bool slips = true;
    for (int axis = 0; axis < 3; axis++)
        slips &= mirror->sign[axis] == mirror->slip_sign[axis];
    uint32_t words[SYMMETRIC];
    memcpy(words, record + RECORD_MATRICES, sizeof words);
    for (int k = 0; k < SYMMETRIC; k++) {
        if (mirror->sign[symmetric_row(k)] != mirror->sign[symmetric_column(k)])
            words[k] ^= CORRECTION_SIGN << 16 | CORRECTION_SIGN;
        if (!slips)
            words[k] &= ~STRAIN_BITS;
    }
    memcpy(record + RECORD_MATRICES, words, sizeof words);
}
