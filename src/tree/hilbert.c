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

typedef struct {
    unsigned octant, orientation;
} Child;

/* The one that the curve visits as number `digit` in a cell of that orientation. */
static Child child_of(unsigned orientation, unsigned digit, unsigned width)
{
    unsigned corners = 1U << width, entry = orientation % corners, axis = orientation / corners;
    unsigned inner_entry = digit ? gray((digit - 1) & ~1U) : 0;
    unsigned inner_axis = digit ? (unsigned)__builtin_ctz(~((digit - 1) | 1)) : 0;
    return (Child){rotate_left(gray(digit), axis + 1, width) ^ entry,
                   (entry ^ rotate_left(inner_entry, axis + 1, width)) +
                       corners * ((axis + inner_axis + 1) % width)};
}

HilbertCurve hilbert_curve(int dimension, uint64_t turn)
{
    unsigned width = (unsigned)dimension, corners = 1U << width;
    HilbertCurve curve = {.orientation = (unsigned)(turn % ((uint64_t)corners * width))};
    for (unsigned orientation = 0; orientation < corners * width; orientation++)
        for (unsigned first = 0; first < corners; first++)
            for (unsigned second = 0; second < corners; second++) {
                Child outer = child_of(orientation, first, width);
                Child inner = child_of(outer.orientation, second, width);
                curve.steps[orientation * 64 + outer.octant * 8 + inner.octant] =
                    (uint16_t)(inner.orientation * 64 + first * 8 + second);
            }
    return curve;
}

/* Moves bit k of the low 16 to bit 3 k. */
static uint64_t spread(uint32_t number)
{
    uint64_t bits = number & 0xffff;
    bits = (bits | bits << 16) & 0x0000ff0000ff;
    bits = (bits | bits << 8) & 0x00f00f00f00f;
    bits = (bits | bits << 4) & 0x0c30c30c30c3;
    return (bits | bits << 2) & 0x249249249249;
}

HilbertKey hilbert_key(const HilbertCurve *curve, const uint32_t cell[3])
{
    uint64_t halves[2] = {0};
    unsigned step = curve->orientation * 64;
    for (int half = 1; half >= 0; half--) {
        uint64_t octants = 0;
        for (int axis = 0; axis < 3; axis++)
            octants |= spread(cell[axis] >> 16 * half) << axis;
        for (int shift = 42; shift >= 0; shift -= 6) {
            step = curve->steps[(step & ~63U) | (octants >> shift & 63)];
            halves[half] |= (uint64_t)(step & 63) << shift;
        }
    }
    return (HilbertKey){halves[1] << 16 | halves[0] >> 32, (uint32_t)halves[0]};
}
