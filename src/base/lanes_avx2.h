/* Eight lanes. Include base/lanes.h, which states the contract. */
#include <immintrin.h>

enum { LANES = 8 };
typedef float Lanes __attribute__((vector_size(32)));
typedef uint32_t IntLanes __attribute__((vector_size(32)));
typedef int32_t Mask __attribute__((vector_size(32)));
typedef uint8_t LaneBits;

#define lanes_min _mm256_min_ps
#define lanes_max _mm256_max_ps
#define lanes_sqrt _mm256_sqrt_ps
#define lanes_fma _mm256_fmadd_ps
#define lanes_rough_fma lanes_fma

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

/* For each set of lanes, their numbers in ascending order, a byte each. */
extern const uint64_t lanes_pack_orders[256];

INLINE IntLanes lanes_numbers(unsigned bits)
{
    return (IntLanes)_mm256_cvtepu8_epi32(
        _mm_loadl_epi64((const __m128i *)&lanes_pack_orders[bits]));
}

INLINE Lanes lanes_pack(unsigned bits, Lanes values)
{
    return _mm256_permutevar8x32_ps(values, (__m256i)lanes_numbers(bits));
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

typedef int16_t Shorts __attribute__((vector_size(32)));

#define shorts_min(a, b) ((Shorts)_mm256_min_epi16((__m256i)(a), (__m256i)(b)))
#define shorts_max(a, b) ((Shorts)_mm256_max_epi16((__m256i)(a), (__m256i)(b)))

INLINE Shorts shorts_truncate(Lanes a, Lanes b)
{
    __m256i mixed = _mm256_packs_epi32(_mm256_cvttps_epi32(a), _mm256_cvttps_epi32(b));
    return (Shorts)_mm256_permute4x64_epi64(mixed, 0xd8);
}

INLINE Shorts shorts_join(const int16_t *a, const int16_t *b)
{
    return (Shorts)_mm256_loadu2_m128i((const __m128i *)b, (const __m128i *)a);
}

INLINE Shorts shorts_square(Shorts values)
{
    return (Shorts)_mm256_mulhi_epi16((__m256i)values, (__m256i)values);
}

INLINE void shorts_sign_bits(Shorts a, Shorts b, LaneBits bits[4])
{
    int all = _mm256_movemask_epi8(_mm256_packs_epi16((__m256i)a, (__m256i)b));
    memcpy(bits, &all, sizeof all);
}

INLINE uint64_t lanes_nonzero_masks(const LaneBits *masks)
{
    uint64_t zero = 0;
    for (int k = 0; k < MASKS_IN_WORD; k += 32) {
        __m256i some = _mm256_loadu_si256((const __m256i *)(masks + k));
        zero |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(some, (__m256i){0}))
                << k;
    }
    return ~zero;
}
