/* Sixteen lanes. Include base/lanes.h, which states the contract. */
#include <immintrin.h>

enum { LANES = 16 };
typedef float Lanes __attribute__((vector_size(64)));
typedef uint32_t IntLanes __attribute__((vector_size(64)));
typedef __mmask16 Mask;
typedef uint16_t LaneBits;

#define lanes_min _mm512_min_ps
#define lanes_max _mm512_max_ps
#define lanes_sqrt _mm512_sqrt_ps
#define lanes_fma _mm512_fmadd_ps
#define lanes_rough_fma lanes_fma
#define lanes_largest _mm512_reduce_max_ps

INLINE Mask lanes_less(Lanes a, Lanes b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

INLINE Mask lanes_at_most(Lanes a, Lanes b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

INLINE Lanes lanes_select(Mask mask, Lanes a, Lanes b)
{
    return _mm512_mask_blend_ps(mask, b, a);
}

INLINE unsigned mask_bits(Mask mask)
{
    return mask;
}

/* In a register, as the form that stores is very slow on Zen 4; and merging, as the form that
 * zeroes waits there for its destination's old value. */
INLINE Lanes lanes_pack(unsigned bits, Lanes values)
{
    return _mm512_mask_compress_ps(values, (Mask)bits, values);
}

/* Transposes the 4 x 4 block in each quarter. */
INLINE void transpose_quarters(const Lanes rows[4], Lanes out[4])
{
    Lanes low01 = _mm512_unpacklo_ps(rows[0], rows[1]),
          low23 = _mm512_unpacklo_ps(rows[2], rows[3]);
    Lanes top01 = _mm512_unpackhi_ps(rows[0], rows[1]),
          top23 = _mm512_unpackhi_ps(rows[2], rows[3]);
    out[0] = _mm512_shuffle_ps(low01, low23, 0x44);
    out[1] = _mm512_shuffle_ps(low01, low23, 0xee);
    out[2] = _mm512_shuffle_ps(top01, top23, 0x44);
    out[3] = _mm512_shuffle_ps(top01, top23, 0xee);
}

INLINE void lanes_gather4(const float *base, const uint32_t *offsets, Lanes out[4])
{
    Lanes rows[4];
#pragma GCC unroll 4
    for (int l = 0; l < 4; l++) {
        Lanes row = _mm512_castps128_ps512(_mm_loadu_ps(base + (size_t)offsets[l] * GATHER_UNIT));
        row = _mm512_insertf32x4(row, _mm_loadu_ps(base + (size_t)offsets[l + 4] * GATHER_UNIT), 1);
        row = _mm512_insertf32x4(row, _mm_loadu_ps(base + (size_t)offsets[l + 8] * GATHER_UNIT), 2);
        rows[l] =
            _mm512_insertf32x4(row, _mm_loadu_ps(base + (size_t)offsets[l + 12] * GATHER_UNIT), 3);
    }
    transpose_quarters(rows, out);
}

INLINE Lanes join_halves(const float *base, uint32_t first, uint32_t second)
{
    Lanes low = _mm512_castps256_ps512(_mm256_loadu_ps(base + (size_t)first * GATHER_UNIT));
    return _mm512_insertf32x8(low, _mm256_loadu_ps(base + (size_t)second * GATHER_UNIT), 1);
}

INLINE void lanes_gather8(const float *base, const uint32_t *offsets, Lanes out[8])
{
    Lanes fronts[4], backs[4];
#pragma GCC unroll 4
    for (int l = 0; l < 4; l++) {
        Lanes early = join_halves(base, offsets[l], offsets[l + 4]);
        Lanes late = join_halves(base, offsets[l + 8], offsets[l + 12]);
        fronts[l] = _mm512_shuffle_f32x4(early, late, 0x88);
        backs[l] = _mm512_shuffle_f32x4(early, late, 0xdd);
    }
    transpose_quarters(fronts, out);
    transpose_quarters(backs, out + 4);
}

typedef int16_t Shorts __attribute__((vector_size(64)));

#define shorts_min(a, b) ((Shorts)_mm512_min_epi16((__m512i)(a), (__m512i)(b)))
#define shorts_max(a, b) ((Shorts)_mm512_max_epi16((__m512i)(a), (__m512i)(b)))

INLINE Shorts join_shorts(__m256i low, __m256i high)
{
    return (Shorts)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

INLINE Shorts shorts_truncate(Lanes a, Lanes b)
{
    return join_shorts(_mm512_cvtsepi32_epi16(_mm512_cvttps_epi32(a)),
                       _mm512_cvtsepi32_epi16(_mm512_cvttps_epi32(b)));
}

INLINE Shorts shorts_join(const int16_t *a, const int16_t *b)
{
    return join_shorts(_mm256_loadu_si256((const __m256i *)a),
                       _mm256_loadu_si256((const __m256i *)b));
}

INLINE Shorts shorts_square(Shorts values)
{
    return (Shorts)_mm512_mulhi_epi16((__m512i)values, (__m512i)values);
}

INLINE void shorts_sign_bits(Shorts a, Shorts b, LaneBits bits[4])
{
    uint32_t of_a = _mm512_movepi16_mask((__m512i)a), of_b = _mm512_movepi16_mask((__m512i)b);
    bits[0] = (LaneBits)of_a;
    bits[1] = (LaneBits)of_b;
    bits[2] = (LaneBits)(of_a >> LANES);
    bits[3] = (LaneBits)(of_b >> LANES);
}

INLINE IntLanes lanes_numbers(unsigned bits)
{
    return (IntLanes)lanes_pack(
        bits, (Lanes)(IntLanes){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
}

INLINE uint64_t lanes_nonzero_masks(const LaneBits *masks)
{
    __m512i low = _mm512_loadu_si512(masks), high = _mm512_loadu_si512(masks + 32);
    return _mm512_test_epi16_mask(low, low) | (uint64_t)_mm512_test_epi16_mask(high, high) << 32;
}
