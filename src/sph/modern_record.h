/* What a particle of the modern scheme tells its neighbors; for *.lanes.c files. */
#ifndef ASPHODEL_SPH_MODERN_RECORD_H
#define ASPHODEL_SPH_MODERN_RECORD_H

#include "sph/kernel_shape.h"
#include "sph/modern_matrix.h"
#include "sph/record.h"

/* Flow.own */
enum { VOLUME, WORK }; /* 1 / rho and P / rho */

/* The third eight floats of the record. */
enum { RECORD_MATRICES = 16, RECORD_ENERGY = 22, RECORD_SHOCK = 23, MODERN_FLOATS = 24 };

/* The same component of two matrices shares a word, which saves 56 bytes per particle. Neither
 * rounding touches the conservation laws, because both partners of a pair see the same values.
 *
 * The upper half is that of a float: the strain rate, to 8 bits. The lower half is the gradient
 * correction, which is small, to 11 bits: a sign, 5 bits of exponent and 10 of mantissa. It is
 * zero or from 2^-22 to 2^9. */
typedef struct {
    Symmetric correction; /* the inverse of the moment matrix, minus the identity */
    Symmetric strain;     /* the symmetric part of grad v */
} Matrices;

static const uint32_t STRAIN_BITS = 0xffff0000, CORRECTION_SIGN = 0x8000;
static const float CORRECTION_SCALE = 0x1p104F;
enum { DROPPED_MANTISSA = 13 };

INLINE IntLanes pack_strain(Lanes strain)
{
    return ((IntLanes)strain + (1U << 15)) & STRAIN_BITS;
}

INLINE Lanes pack_component(Lanes correction, Lanes strain)
{
    Lanes size = lanes_min(lanes_abs(correction), lanes_all(511));
    size = lanes_or_zero(lanes_at_most(lanes_all(0x1p-22F), size), size) / CORRECTION_SCALE;
    IntLanes lower = ((IntLanes)size + (1U << (DROPPED_MANTISSA - 1))) >> DROPPED_MANTISSA |
                     ((IntLanes)correction >> 16 & CORRECTION_SIGN);
    return (Lanes)(pack_strain(strain) | lower);
}

INLINE Lanes unpack_correction(Lanes word)
{
    typedef int32_t SignedLanes __attribute__((vector_size(sizeof(Lanes))));
    /* The signed shift leaves copies of the sign in the top of the exponent. */
    IntLanes bits = (IntLanes)((SignedLanes)((IntLanes)word << 16) >> (16 - DROPPED_MANTISSA));
    return (Lanes)(bits & 0x8fffffff) * CORRECTION_SCALE;
}

INLINE Lanes unpack_strain(Lanes word)
{
    return (Lanes)((IntLanes)word & STRAIN_BITS);
}

INLINE Symmetric load_strain(const Particles *particles, const Group *group)
{
    Lanes s[SYMMETRIC_COMPONENTS];
    for (int k = 0; k < SYMMETRIC_COMPONENTS; k++) {
        const int32_t *field = particles->matrices[k];
        int32_t words[LANES];
        for (int l = 0; l < LANES && !group->consecutive; l++)
            words[l] = field[group->target[l]];
        s[k] = unpack_strain(lanes_load(group->consecutive ? field + group->target[0] : words));
    }
    return (Symmetric){s[0], s[1], s[2], s[3], s[4], s[5]};
}

INLINE void store_matrices(Particles *particles, const Group *group, const Matrices *matrices)
{
    const Symmetric *c = &matrices->correction, *s = &matrices->strain;
    const Lanes words[] = {pack_component(c->xx, s->xx), pack_component(c->yy, s->yy),
                           pack_component(c->zz, s->zz), pack_component(c->xy, s->xy),
                           pack_component(c->xz, s->xz), pack_component(c->yz, s->yz)};
    for (int k = 0; k < SYMMETRIC_COMPONENTS; k++) {
        int32_t *field = particles->matrices[k];
        if (group->consecutive)
            lanes_store(field + group->target[0], words[k]);
        for (int l = 0; l < group->count && !group->consecutive; l++)
            field[group->target[l]] = (int32_t)((IntLanes)words[k])[l];
    }
}

typedef struct {
    Matrices matrices;
    Lanes energy, shock;
} Slopes;

INLINE Slopes gather_slopes(const float *records, const uint32_t *offsets)
{
    Lanes f[8];
    lanes_gather8(records + RECORD_MATRICES, offsets, f);
    return (Slopes){{{unpack_correction(f[0]), unpack_correction(f[1]), unpack_correction(f[2]),
                      unpack_correction(f[3]), unpack_correction(f[4]), unpack_correction(f[5])},
                     {unpack_strain(f[0]), unpack_strain(f[1]), unpack_strain(f[2]),
                      unpack_strain(f[3]), unpack_strain(f[4]), unpack_strain(f[5])}},
                    f[6],
                    f[7]};
}

/* A strain that lags shows a neighbor on a shorter step another viscosity than the particle itself
 * feels, and a shock would lose energy. */
INLINE void predict_matrices(const State *state, size_t first, RecordRow *rows)
{
    const Particles *particles = &state->particles;
    _Alignas(CACHE_LINE) RecordRow growth;
#pragma omp simd
    for (size_t k = 0; k < LEAF_SIZE; k++)
        growth[k] = particles->strain_growth[first + k] * time_since_density(state, first + k);
    for (size_t k = 0; k < LEAF_SIZE; k += LANES) {
        Lanes factor = lanes_min(lanes_positive_part(1 + lanes_load(growth + k)), lanes_all(3));
        for (int component = 0; component < SYMMETRIC_COMPONENTS; component++) {
            Lanes word = lanes_load(particles->matrices[component] + first + k);
            lanes_store(rows[component] + k, (Lanes)(pack_strain(unpack_strain(word) * factor) |
                                                     ((IntLanes)word & ~STRAIN_BITS)));
        }
    }
}

INLINE void describe_modern(const Hydro *hydro, size_t index, Leaf *leaf, float *records)
{
    const Particles *particles = &hydro->state->particles;
    _Alignas(CACHE_LINE) RecordRow rows[MODERN_FLOATS];
    Prediction prediction;
    describe_common(hydro, index, leaf, rows, &prediction);
    size_t first = index * LEAF_SIZE;
    for (size_t k = 0; k < LEAF_SIZE; k += LANES) {
        Lanes density = lanes_load(&rows[RECORD_DENSITY][k]);
        /* There is no density before the first pass. */
        Lanes volume = lanes_or_zero(lanes_less(lanes_all(0), density), 1 / density);
        lanes_store(&rows[RECORD_COMMON + VOLUME][k], volume);
        lanes_store(&rows[RECORD_COMMON + WORK][k], lanes_load(&prediction.pressure[k]) * volume);
    }
    memcpy(rows[RECORD_SHOCK], particles->shock_switch + first, sizeof(RecordRow));
    predict_matrices(hydro->state, first, &rows[RECORD_MATRICES]);
    memcpy(rows[RECORD_ENERGY], prediction.energy, sizeof(RecordRow));
    store_records(rows, MODERN_FLOATS, records);
}

/* Behind a no-slip wall the strain does not continue the flow's, so there is none. */
INLINE void mirror_modern(const Mirror *mirror, float *record)
{
    static const int axes[SYMMETRIC_COMPONENTS][2] = {{0, 0}, {1, 1}, {2, 2},
                                                      {0, 1}, {0, 2}, {1, 2}};
    bool slips = true;
    for (int axis = 0; axis < 3; axis++)
        slips &= mirror->sign[axis] == mirror->slip_sign[axis];
    uint32_t words[SYMMETRIC_COMPONENTS];
    memcpy(words, record + RECORD_MATRICES, sizeof words);
    for (int k = 0; k < SYMMETRIC_COMPONENTS; k++) {
        if (mirror->sign[axes[k][0]] != mirror->sign[axes[k][1]])
            words[k] ^= CORRECTION_SIGN << 16 | CORRECTION_SIGN;
        if (!slips)
            words[k] &= ~STRAIN_BITS;
    }
    memcpy(record + RECORD_MATRICES, words, sizeof words);
}

#endif
