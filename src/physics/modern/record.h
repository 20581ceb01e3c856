/* What a particle of the modern scheme tells its neighbors; for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_MODERN_RECORD_H
#define ASPHODEL_PHYSICS_MODERN_RECORD_H

#include "base/symmetric.h"
#include "physics/modern/modern.h"
#include "physics/sph/kernel_shape.h"
#include "physics/sph/matrix.h"
#include "physics/sph/record.h"

/* Flow.own */
enum { VOLUME, FLOW_WORK }; /* 1 / rho and P / rho */

/* The third eight floats of the record. */
enum { RECORD_MATRICES = 16, RECORD_ENERGY = 22, RECORD_SHOCK = 23 };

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
                     ((IntLanes)without_negative_zero(correction) >> 16 & CORRECTION_SIGN);
    return (Lanes)(upper_half(without_negative_zero(strain)) | lower);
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

/* Also stores how fast they have changed since the last update. A target that `repeats` keeps its
 * old ones, as it will need them for that again. */
INLINE void store_matrices(const State *state, const Modern *modern, const Group *group,
                           const Matrices *matrices, Mask repeats)
{
    const Lanes per_time = ratio_or_zero(lanes_all(1), times_since_update(state, group));
    const Symmetric *c = &matrices->correction, *s = &matrices->strain;
    const Lanes words[] = {pack_component(c->xx, s->xx), pack_component(c->yy, s->yy),
                           pack_component(c->zz, s->zz), pack_component(c->xy, s->xy),
                           pack_component(c->xz, s->xz), pack_component(c->yz, s->yz)};
    for (int k = 0; k < SYMMETRIC; k++) {
        Lanes old = load_column(float_column(state, modern->matrices, k), group);
        store_column(float_column(state, modern->matrices, k), group,
                     lanes_select(repeats, old, words[k]));
        store_column(float_column(state, modern->matrix_rates, k), group,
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

#endif
