/* One lane, which is a thread of a GPU. Include base/lanes.h, which states the contract. A GPU has
 * a search of its own, so the operations on Shorts are left out. */
#include <math.h>

enum { LANES = 1 };
typedef float Lanes __attribute__((vector_size(4)));
typedef uint32_t IntLanes __attribute__((vector_size(4)));
typedef int32_t Mask __attribute__((vector_size(4)));
typedef uint8_t LaneBits;
typedef int16_t Shorts __attribute__((vector_size(4)));

INLINE Mask lanes_less(Lanes a, Lanes b)
{
    return (Mask){-(a[0] < b[0])};
}

INLINE Mask lanes_at_most(Lanes a, Lanes b)
{
    return (Mask){-(a[0] <= b[0])};
}

INLINE Lanes lanes_select(Mask mask, Lanes a, Lanes b)
{
    return mask[0] ? a : b;
}

INLINE Lanes lanes_min(Lanes a, Lanes b)
{
    return a[0] < b[0] ? a : b;
}

INLINE Lanes lanes_max(Lanes a, Lanes b)
{
    return a[0] > b[0] ? a : b;
}

INLINE Lanes lanes_sqrt(Lanes a)
{
    return (Lanes){sqrtf(a[0])};
}

INLINE Lanes lanes_fma(Lanes a, Lanes b, Lanes c)
{
    return (Lanes){fmaf(a[0], b[0], c[0])};
}

#define lanes_rough_fma lanes_fma

INLINE unsigned mask_bits(Mask mask)
{
    return (unsigned)mask[0] & 1;
}

INLINE float lanes_largest(Lanes values)
{
    return values[0];
}

INLINE Lanes lanes_pack(unsigned bits, Lanes values)
{
    (void)bits;
    return values;
}

/* In one load, for which a GPU needs an address that is a multiple of 16. */
INLINE void lanes_gather4(const float *base, const uint32_t *offsets, Lanes out[4])
{
    typedef uint32_t Row __attribute__((vector_size(16), may_alias));
    const Row row = *(const Row *)(base + (size_t)offsets[0] * GATHER_UNIT);
    for (int k = 0; k < 4; k++)
        out[k] = (Lanes)(IntLanes){row[k]};
}

INLINE void lanes_gather8(const float *base, const uint32_t *offsets, Lanes out[8])
{
    lanes_gather4(base, offsets, out);
    lanes_gather4(base + 4, offsets, out + 4);
}
