/* Eight lanes. Include base/lanes.h, which states the contract. */
#include <immintrin.h>

enum { LANES = 8 };
typedef float Lanes __attribute__((vector_size(32)));
typedef uint32_t IntLanes __attribute__((vector_size(32)));
typedef int32_t Mask __attribute__((vector_size(32)));

#define lanes_min _mm256_min_ps
#define lanes_max _mm256_max_ps
#define lanes_sqrt _mm256_sqrt_ps
#define lanes_rough_fma _mm256_fmadd_ps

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
    return _mm256_blendv_ps(b, a, (Lanes)mask);
}

INLINE unsigned mask_bits(Mask mask)
{
    return (unsigned)_mm256_movemask_ps((Lanes)mask);
}

INLINE float lanes_largest(Lanes values)
{
    values = lanes_max(values, _mm256_permute2f128_ps(values, values, 1));
    values = lanes_max(values, _mm256_permute_ps(values, 0x4e));
    return lanes_max(values, _mm256_permute_ps(values, 0xb1))[0];
}

/* For each set of lanes, their numbers in ascending order, four bits each. */
extern const uint32_t lanes_pack_orders[256];

INLINE Lanes lanes_pack(unsigned bits, Lanes values)
{
    IntLanes order = lanes_pack_orders[bits] >> (IntLanes){0, 4, 8, 12, 16, 20, 24, 28};
    return _mm256_permutevar8x32_ps(values, (__m256i)order);
}

INLINE void lanes_gather4(const float *base, const uint32_t *offsets, Lanes out[4])
{
    Lanes rows[4];
#pragma GCC unroll 4
    for (int l = 0; l < 4; l++)
        rows[l] = _mm256_loadu2_m128(base + (size_t)offsets[l + 4] * GATHER_UNIT,
                                     base + (size_t)offsets[l] * GATHER_UNIT);
    Lanes low01 = _mm256_unpacklo_ps(rows[0], rows[1]),
          low23 = _mm256_unpacklo_ps(rows[2], rows[3]);
    Lanes top01 = _mm256_unpackhi_ps(rows[0], rows[1]),
          top23 = _mm256_unpackhi_ps(rows[2], rows[3]);
    out[0] = _mm256_shuffle_ps(low01, low23, 0x44);
    out[1] = _mm256_shuffle_ps(low01, low23, 0xee);
    out[2] = _mm256_shuffle_ps(top01, top23, 0x44);
    out[3] = _mm256_shuffle_ps(top01, top23, 0xee);
}

INLINE void lanes_gather8(const float *base, const uint32_t *offsets, Lanes out[8])
{
    lanes_gather4(base, offsets, out);
    lanes_gather4(base + 4, offsets, out + 4);
}
