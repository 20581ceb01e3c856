/* Four lanes in the compiler's generic vectors, which become SSE2 on x86 and NEON on Arm.
 * Include base/lanes.h, which states the contract. */
#include <math.h>

enum { LANES = 4 };
typedef float Lanes __attribute__((vector_size(16)));
typedef uint32_t IntLanes __attribute__((vector_size(16)));
typedef int32_t Mask __attribute__((vector_size(16)));
typedef uint8_t LaneBits;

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

INLINE Lanes fma_by_lane(Lanes a, Lanes b, Lanes c)
{
    return (Lanes){fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1]), fmaf(a[2], b[2], c[2]),
                   fmaf(a[3], b[3], c[3])};
}

#ifdef FP_FAST_FMAF
#define lanes_fma fma_by_lane
#else
/* In double precision the product is exact. Rounding the sum twice then does harm only if it first
 * lands midway between two floats, or among the subnormal ones. */
__attribute__((noinline, unused)) static Lanes lanes_fma(Lanes a, Lanes b, Lanes c)
{
    typedef double Wide __attribute__((vector_size(32)));
    typedef uint64_t WideBits __attribute__((vector_size(32)));
    Wide sum = __builtin_convertvector(a, Wide) * __builtin_convertvector(b, Wide) +
               __builtin_convertvector(c, Wide);
    Lanes rounded = __builtin_convertvector(sum, Lanes);
    IntLanes dropped = __builtin_convertvector((WideBits)sum, IntLanes) << 3;
    Mask size = (Mask)rounded & INT32_MAX;
    Mask doubtful = (dropped == 1U << 31) | ((size > 0) & (size <= 0x800000));
    uint64_t halves[2];
    memcpy(halves, &doubtful, sizeof halves);
    return __builtin_expect((halves[0] | halves[1]) != 0, false) ? fma_by_lane(a, b, c) : rounded;
}
#endif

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

typedef int16_t Shorts __attribute__((vector_size(16)));

INLINE Shorts shorts_min(Shorts a, Shorts b)
{
    return ((a < b) & a) | (~(a < b) & b);
}

INLINE Shorts shorts_max(Shorts a, Shorts b)
{
    return ((a > b) & a) | (~(a > b) & b);
}

INLINE Mask truncate_to_short(Lanes values)
{
    const Lanes most = INT16_MAX - (Lanes){0};
    return __builtin_convertvector(lanes_max(lanes_min(values, most), -most), Mask);
}

INLINE Shorts shorts_truncate(Lanes a, Lanes b)
{
    typedef int32_t Wide __attribute__((vector_size(32)));
    const Mask low = truncate_to_short(a), high = truncate_to_short(b);
    return __builtin_convertvector(
        ((Wide){low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]}), Shorts);
}

INLINE Shorts shorts_join(const int16_t *a, const int16_t *b)
{
    return (Shorts){a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]};
}

INLINE Shorts shorts_square(Shorts values)
{
    Shorts squares = {0};
    for (int l = 0; l < 2 * LANES; l++)
        squares[l] = (int16_t)(values[l] * values[l] >> 16);
    return squares;
}

INLINE void shorts_sign_bits(Shorts a, Shorts b, LaneBits bits[4])
{
    const Shorts weights = {1, 2, 4, 8, 1, 2, 4, 8};
    const Shorts both = ((a < 0) & weights) | ((b < 0) & weights << LANES);
    const int first = both[0] | both[1] | both[2] | both[3],
              second = both[4] | both[5] | both[6] | both[7];
    bits[0] = (LaneBits)(first & 15);
    bits[1] = (LaneBits)(first >> LANES);
    bits[2] = (LaneBits)(second & 15);
    bits[3] = (LaneBits)(second >> LANES);
}

INLINE IntLanes lanes_numbers(unsigned bits)
{
    return (IntLanes)lanes_pack(bits, (Lanes)(IntLanes){0, 1, 2, 3});
}

INLINE uint64_t lanes_nonzero_masks(const LaneBits *masks)
{
    uint64_t bits = 0;
    for (int k = 0; k < MASKS_IN_WORD; k++)
        bits |= (uint64_t)(masks[k] != 0) << k;
    return bits;
}
