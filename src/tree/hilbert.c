/* After Hamilton (2006), "Compact Hilbert indices": an orientation is the corner at which the curve
 * enters a cell and the axis along which it leaves. */
#include "tree/hilbert.h"

static unsigned rotate_left(unsigned bits, unsigned by, unsigned width)
{
    by %= width;
    return (bits << by | bits >> (width - by)) & ((1U << width) - 1);
}

static unsigned gray(unsigned number)
{
    return number ^ number >> 1;
}

HilbertCurve hilbert_curve(int dimension, uint64_t turn)
{
    unsigned width = (unsigned)dimension, corners = 1U << width;
    HilbertCurve curve = {.dimension = dimension,
                          .orientation = (unsigned)(turn % ((uint64_t)corners * width))};
    for (unsigned orientation = 0; orientation < corners * width; orientation++) {
        unsigned entry = orientation % corners, axis = orientation / corners;
        for (unsigned digit = 0; digit < corners; digit++) {
            unsigned octant = rotate_left(gray(digit), axis + 1, width) ^ entry;
            unsigned inner_entry = digit ? gray((digit - 1) & ~1U) : 0;
            unsigned inner_axis = digit ? (unsigned)__builtin_ctz(~((digit - 1) | 1)) : 0;
            unsigned next = (entry ^ rotate_left(inner_entry, axis + 1, width)) +
                            corners * ((axis + inner_axis + 1) % width);
            curve.steps[orientation * 8 + octant] = (uint8_t)(next * 8 + digit);
        }
    }
    return curve;
}

HilbertKey hilbert_key(const HilbertCurve *curve, const uint32_t cell[3])
{
    unsigned __int128 key = 0;
    unsigned step = curve->orientation * 8;
    for (int level = 31; level >= 0; level--) {
        unsigned octant =
            (cell[0] >> level & 1) | (cell[1] >> level & 1) << 1 | (cell[2] >> level & 1) << 2;
        step = curve->steps[(step & ~7U) | octant];
        key = key << 3 | (step & 7);
    }
    return (HilbertKey){(uint64_t)(key >> 32), (uint32_t)key};
}
