/* What every PackKernel and MirrorKernel does; for *.lanes.c files. */
#ifndef ASPHODEL_ENGINE_PACKING_H
#define ASPHODEL_ENGINE_PACKING_H

#include "base/lanes.h"
#include "engine/field_record.h"

/* The records of a leaf before they are transposed: one row for each float. */
typedef float RecordRow[LEAF_SIZE];

/* Fills the Leaf and the rows up to RECORD_MOTION. `elapsed` gets each time_since_update. */
INLINE void pack_motion(const State *restrict state, size_t index, Leaf *restrict leaf,
                        RecordRow *restrict rows, double *restrict elapsed)
{
    const Particles *particles = &state->particles;
    size_t first = index * LEAF_SIZE;
#pragma omp simd
    for (size_t k = 0; k < LEAF_SIZE; k++) {
        size_t i = first + k;
        elapsed[k] = time_since_update(state, i);
        float support = predict_support(state, i, time_asleep(state, i));
        rows[RECORD_INVERSE_SUPPORT][k] = 1 / support;
        leaf->reach[k] = reach_of_support(&state->box, support);
        rows[RECORD_MASS][k] = particles->mass[i];
    }
    FOR_EACH_BIT (k, ~gas_in_leaf(particles, index) & ((1U << LEAF_SIZE) - 1))
        leaf->reach[k] = -1;

    for (int axis = 0; axis < 3; axis++) {
        double resolution = box_resolution(&state->box, axis);
#pragma omp simd
        for (size_t k = 0; k < LEAF_SIZE; k++) {
            uint64_t position =
                predict_position(particles, axis, first + k, elapsed[k], resolution);
            leaf->cell[axis][k] = (uint32_t)(position >> 32);
            rows[RECORD_FRACTION + axis][k] = fraction_of_cell(position);
            rows[RECORD_VELOCITY + axis][k] =
                (float)predict_velocity(particles, axis, first + k, elapsed[k]);
        }
        /* Otherwise gas would do work by a velocity that the next impulse takes back. */
        if (state->slow.arrears != 0) {
#pragma omp simd
            for (size_t k = 0; k < LEAF_SIZE; k++)
                rows[RECORD_VELOCITY + axis][k] =
                    (float)predict_smooth_velocity(state, axis, first + k, elapsed[k]);
        }
        memcpy(rows[RECORD_CELL + axis], leaf->cell[axis], sizeof(RecordRow));
    }
}

/* Four floats at a time, as lanes_gather4 reads them. */
INLINE void store_records_on_device(RecordRow *rows, size_t record_floats, float *records)
{
    typedef float Four __attribute__((vector_size(16), may_alias));
    for (size_t k = 0; k < LEAF_SIZE; k++)
        for (size_t row = 0; row < record_floats; row += 4)
            *(Four *)(records + k * record_floats + row) =
                (Four){rows[row][k], rows[row + 1][k], rows[row + 2][k], rows[row + 3][k]};
}

INLINE void store_records(RecordRow *rows, size_t record_floats, float *records)
{
    if (ON_DEVICE) {
        store_records_on_device(rows, record_floats, records);
        return;
    }
    uint32_t row_offsets[LANES];
    lanes_store(row_offsets, (Lanes)(lanes_count_up() * (LEAF_SIZE / GATHER_UNIT)));
    for (size_t next = 0; next < record_floats; next += LANES)
        for (size_t first = 0; first < LEAF_SIZE; first += 8) {
            size_t row = MIN(next, record_floats - LANES);
            Lanes pieces[8];
            lanes_gather8(&rows[row][first], row_offsets, pieces);
#pragma GCC unroll 8
            for (size_t k = 0; k < 8; k++)
                lanes_store(records + (first + k) * record_floats + row, pieces[k]);
        }
}

INLINE void mirror_vector(const Mirror *mirror, float vector[3])
{
    for (int axis = 0; axis < 3; axis++)
        vector[axis] *= mirror->sign[axis];
}

#endif
