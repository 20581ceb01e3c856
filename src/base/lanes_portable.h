/* Four lanes in the compiler's generic vectors, which become SSE2 on x86 and NEON on Arm.
 * Include base/lanes.h, which states the contract. */
#include <math.h>

enum { LANES = 4 };
typedef float Lanes __attribute__((vector_size(16)));
typedef uint32_t IntLanes __attribute__((vector_size(16)));
typedef int32_t Mask __attribute__((vector_size(16)));

INLINE Mask lanes_less(Lanes a, Lanes b)
{
    return a < b;
}

INLINE Mask lanes_at_most(Lanes a, Lanes b)
{
    return a <= b;
}

INLINE Lanes lanes_select(Mask mask, Lanes a, Lanes b)
{
    return (Lanes)((mask & (Mask)a) | (~mask & (Mask)b));
}

INLINE Lanes lanes_min(Lanes a, Lanes b)
{
    return lanes_select(a < b, a, b);
}

INLINE Lanes lanes_max(Lanes a, Lanes b)
{
    return lanes_select(a > b, a, b);
}

INLINE Lanes lanes_sqrt(Lanes a)
{
    return (Lanes){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

INLINE Lanes lanes_rough_fma(Lanes a, Lanes b, Lanes c)
{
    return a * b + c;
}

INLINE unsigned mask_bits(Mask mask)
{
    mask &= (Mask){1, 2, 4, 8};
    return (unsigned)(mask[0] | mask[1] | mask[2] | mask[3]);
}

INLINE float lanes_largest(Lanes values)
{
    values = lanes_max(values, (Lanes){values[2], values[3], values[0], values[1]});
    return values[0] > values[1] ? values[0] : values[1];
}

INLINE Lanes lanes_pack(unsigned bits, Lanes values)
{
    IntLanes packed = {0};
    for (unsigned l = 0, count = 0; l < LANES; count += bits >> l & 1, l++)
        packed[count] = ((IntLanes)values)[l];
    return (Lanes)packed;
}

INLINE void lanes_gather4(const float *base, const uint32_t *offsets, Lanes out[4])
{
    IntLanes rows[LANES];
    for (int l = 0; l < LANES; l++)
        memcpy(&rows[l], base + (size_t)offsets[l] * GATHER_UNIT, sizeof rows[l]);
    for (int k = 0; k < 4; k++)
        out[k] = (Lanes)(IntLanes){rows[0][k], rows[1][k], rows[2][k], rows[3][k]};
}

INLINE void lanes_gather8(const float *base, const uint32_t *offsets, Lanes out[8])
{
    lanes_gather4(base, offsets, out);
    lanes_gather4(base + 4, offsets, out + 4);
}
