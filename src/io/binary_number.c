#include "io/binary_number.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

uint64_t decode_integer(const unsigned char *bytes, int width, bool big_endian)
{
    uint64_t value = 0;
    for (int i = 0; i < width; i++)
        value = value << 8 | bytes[big_endian ? i : width - 1 - i];
    return value;
}

/* IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction. */
static double decode_half(uint64_t bits)
{
    enum { FRACTION_BITS = 10, ONE = 1 << FRACTION_BITS, TOP_EXPONENT = 31, BIAS = 15 };
    int exponent = (int)(bits >> FRACTION_BITS) & TOP_EXPONENT;
    int fraction = (int)(bits % ONE);
    double size =
        ldexp(exponent ? ONE + fraction : fraction, MAX(exponent, 1) - BIAS - FRACTION_BITS);
    if (exponent == TOP_EXPONENT)
        size = fraction ? NAN : INFINITY;
    return bits > INT16_MAX ? -size : size;
}

double decode_real(const unsigned char *bytes, int width, bool big_endian)
{
    uint64_t bits = decode_integer(bytes, width, big_endian);
    if (width == sizeof(uint16_t))
        return decode_half(bits);
    if (width == sizeof(float))
        return (union {
                   uint32_t bits;
                   float value;
               }){.bits = (uint32_t)bits}
            .value;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
