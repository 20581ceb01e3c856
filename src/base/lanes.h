/* Vector arithmetic for *.lanes.c files, which are compiled once for each instruction set
 * and for the GPU.
 *
 * The C operators work on Lanes, and & | on Masks. Every operation here is rounded as IEEE says and
 * none mixes lanes, so a lane's result does not depend on how many lanes there are. The exceptions
 * say so, and serve searches only. */
#ifndef ASPHODEL_BASE_LANES_H
#define ASPHODEL_BASE_LANES_H

#include <stdint.h>
#include <string.h>

#include "base/isa.h"

enum { MASKS_IN_WORD = 64 };

/* Each of these defines LANES, the types Lanes, IntLanes, Mask and LaneBits, and:
 *   lanes_less, lanes_at_most    comparisons
 *   lanes_select(mask, a, b)     mask ? a : b
 *   lanes_min, lanes_max         a < b ? a : b, and a > b ? a : b
 *   lanes_sqrt
 *   lanes_fma(a, b, c)           a b + c, rounded once
 *   lanes_rough_fma(a, b, c)     a b + c, fused or not
 *   lanes_largest                the largest value in any lane
 *   mask_bits                    bit k for lane k
 *   lanes_pack(bits, values)     moves the chosen lanes to the front
 *   lanes_gather4, lanes_gather8 out[k] takes, in lane l, float k after base + offsets[l]
 * For searches, there are also Shorts, of twice as many 16-bit integers, and:
 *   shorts_truncate(a, b)        both, one after the other; at either end of the range if beyond it
 *   shorts_join(a, b)            LANES shorts from each address
 *   shorts_min, shorts_max
 *   shorts_square                over 2^16, rounded down
 *   shorts_sign_bits(a, b, bits) the negative lanes of the first halves of a and b, then the second
 *   lanes_numbers(bits)          the numbers of the chosen lanes, at the front
 *   lanes_nonzero_masks(masks)   bit k for masks[k], of MASKS_IN_WORD */
#include LANES_HEADER

#define LANES_PASTE(name, target) name##_##target
#define LANES_EXPAND(name, target) LANES_PASTE(name, target)
/* The name of this instruction set's copy of a public object. */
#define LANES_NAME(name) LANES_EXPAND(name, LANES_TARGET)

enum { ALL_LANES = (1U << LANES) - 1, ON_DEVICE = LANES == 1 };

INLINE Lanes lanes_all(float value)
{
    return value - (Lanes){0};
}

INLINE Shorts shorts_all(int16_t value)
{
    return value + (Shorts){0};
}

/* A GPU would otherwise move single bytes. */
#define AS_WORDS(address) __builtin_assume_aligned(address, sizeof(float))

INLINE Lanes lanes_load(const void *source)
{
    Lanes values;
    memcpy(&values, AS_WORDS(source), sizeof values);
    return values;
}

INLINE IntLanes lanes_load_int(const void *source)
{
    return (IntLanes)lanes_load(source);
}

INLINE void lanes_store(void *destination, Lanes values)
{
    memcpy(AS_WORDS(destination), &values, sizeof values);
}

/* Reads the bits as signed integers. */
INLINE Lanes lanes_from_int(IntLanes values)
{
    typedef int32_t SignedLanes __attribute__((vector_size(sizeof(Lanes))));
    return __builtin_convertvector((SignedLanes)values, Lanes);
}

INLINE IntLanes lanes_truncate(Lanes values)
{
    typedef int32_t SignedLanes __attribute__((vector_size(sizeof(Lanes))));
    return (IntLanes) __builtin_convertvector(values, SignedLanes);
}

INLINE IntLanes lanes_count_up(void)
{
    static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return lanes_load_int(numbers);
}

INLINE Lanes lanes_abs(Lanes values)
{
    return (Lanes)((IntLanes)values & INT32_MAX);
}

INLINE Lanes lanes_or_zero(Mask mask, Lanes values)
{
    return lanes_select(mask, values, lanes_all(0));
}

INLINE Lanes lanes_positive_part(Lanes values)
{
    return lanes_max(values, lanes_all(0));
}

INLINE Lanes lanes_median(Lanes a, Lanes b, Lanes c)
{
    return lanes_max(lanes_min(a, b), lanes_min(lanes_max(a, b), c));
}

INLINE Lanes ratio_or_zero(Lanes numerator, Lanes denominator)
{
    return lanes_or_zero(lanes_less(lanes_all(0), denominator), numerator / denominator);
}

INLINE Mask mask_from_bits(unsigned bits)
{
    return lanes_less(lanes_all(0), lanes_from_int((bits >> lanes_count_up()) & 1));
}

typedef struct {
    Lanes x, y, z;
} Vector;

INLINE Vector vector_difference(Vector a, Vector b)
{
    return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE Vector vector_sum(Vector a, Vector b)
{
    return (Vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE Vector vector_scaled(Lanes factor, Vector a)
{
    return (Vector){factor * a.x, factor * a.y, factor * a.z};
}

/* sum + factor * a */
INLINE Vector vector_add_scaled(Vector sum, Lanes factor, Vector a)
{
    return (Vector){lanes_fma(factor, a.x, sum.x), lanes_fma(factor, a.y, sum.y),
                    lanes_fma(factor, a.z, sum.z)};
}

INLINE Lanes vector_dot(Vector a, Vector b)
{
    return lanes_fma(a.z, b.z, lanes_fma(a.y, b.y, a.x * b.x));
}

INLINE Vector vector_cross(Vector a, Vector b)
{
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

INLINE Lanes vector_length(Vector a)
{
    return lanes_sqrt(vector_dot(a, a));
}

#endif
