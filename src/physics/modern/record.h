/* What a particle of the modern scheme tells its neighbors; for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_MODERN_RECORD_H
#define ASPHODEL_PHYSICS_MODERN_RECORD_H

#include "physics/modern/matrix.h"
#include "physics/sph/kernel_shape.h"
#include "physics/sph/record.h"

/* Flow.own */
enum { VOLUME, FLOW_WORK }; /* 1 / rho and P / rho */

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

INLINE IntLanes upper_half(Lanes value)
{
    return ((IntLanes)value + (1U << 15)) & STRAIN_BITS;
}

INLINE Lanes pack_component(Lanes correction, Lanes strain)
{
    Lanes size = lanes_min(lanes_abs(correction), lanes_all(511));
    size = lanes_or_zero(lanes_at_most(lanes_all(0x1p-22F), size), size) / CORRECTION_SCALE;
    IntLanes lower = ((IntLanes)size + (1U << (DROPPED_MANTISSA - 1))) >> DROPPED_MANTISSA |
                     ((IntLanes)correction >> 16 & CORRECTION_SIGN);
    return (Lanes)(upper_half(strain) | lower);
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

/* The rates of both matrices share a word too, each as the upper half of a float. */
INLINE Lanes pack_rates(Lanes correction, Lanes strain)
{
    return (Lanes)(upper_half(strain) | upper_half(correction) >> 16);
}

INLINE Lanes advance_component(Lanes word, Lanes rates, Lanes elapsed)
{
    return pack_component(unpack_correction(word) + (Lanes)((IntLanes)rates << 16) * elapsed,
                          unpack_strain(word) + unpack_strain(rates) * elapsed);
}

/* Also stores how fast they have changed since the last update. */
INLINE void store_matrices(State *state, const Group *group, const Matrices *matrices)
{
    Particles *particles = &state->particles;
    float elapsed[LANES];
    for (int l = 0; l < LANES; l++)
        elapsed[l] = (float)time_since_update(state, group->target[l]);
    const Lanes per_time = ratio_or_zero(lanes_all(1), lanes_load(elapsed));
    const Symmetric *c = &matrices->correction, *s = &matrices->strain;
    const Lanes words[] = {pack_component(c->xx, s->xx), pack_component(c->yy, s->yy),
                           pack_component(c->zz, s->zz), pack_component(c->xy, s->xy),
                           pack_component(c->xz, s->xz), pack_component(c->yz, s->yz)};
    for (int k = 0; k < SYMMETRIC_COMPONENTS; k++) {
        Lanes old = load_field(particles->matrices[k], group);
        store_field(particles->matrices[k], group, words[k]);
        store_field(particles->matrix_rates[k], group,
                    pack_rates((unpack_correction(words[k]) - unpack_correction(old)) * per_time,
                               (unpack_strain(words[k]) - unpack_strain(old)) * per_time));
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

/* Matrices that lag would show a neighbor on a shorter step another force than the particle itself
 * feels. A shock would lose energy, and a turning cloud angular momentum. */
INLINE void predict_matrices(const State *state, size_t first, RecordRow *rows)
{
    const Particles *particles = &state->particles;
    _Alignas(CACHE_LINE) RecordRow times;
#pragma omp simd
    for (size_t k = 0; k < LEAF_SIZE; k++)
        times[k] = time_since_density(state, first + k);
    for (size_t k = 0; k < LEAF_SIZE; k += LANES) {
        Lanes elapsed = lanes_load(times + k);
        Mask asleep = lanes_less(lanes_all(0), elapsed);
        for (int component = 0; component < SYMMETRIC_COMPONENTS; component++) {
            Lanes word = lanes_load(particles->matrices[component] + first + k);
            if (mask_bits(asleep)) {
                Lanes rates = lanes_load(particles->matrix_rates[component] + first + k);
                word = lanes_select(asleep, advance_component(word, rates, elapsed), word);
            }
            lanes_store(rows[component] + k, word);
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
        lanes_store(&rows[RECORD_COMMON + FLOW_WORK][k],
                    lanes_load(&prediction.pressure[k]) * volume);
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
