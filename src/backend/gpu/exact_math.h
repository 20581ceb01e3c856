/* What kernels need of the C library, and a GPU has no instruction for. IEEE 754 defines each
 * result to the last bit. */
#ifndef ASPHODEL_BACKEND_GPU_EXACT_MATH_H
#define ASPHODEL_BACKEND_GPU_EXACT_MATH_H

#include "base/macros.h"

enum { EXPONENT_BIAS = 1023, MANTISSA_BITS = 52 };

typedef union {
    double value;
    uint64_t bits;
} DoubleBits;

/* For -1022 <= exponent <= 1023. */
static inline double power_of_two(int exponent)
{
    return (DoubleBits){.bits = (uint64_t)(exponent + EXPONENT_BIAS) << MANTISSA_BITS}.value;
}

static inline double exact_frexp(double x, int *exponent)
{
    const int lift = __builtin_fabs(x) < 0x1p-1022 ? 64 : 0;
    *exponent = 0;
    if (x == 0 || !__builtin_isfinite(x))
        return x;
    DoubleBits number = {x * power_of_two(lift)};
    const int excess = (int)(number.bits >> MANTISSA_BITS & 0x7ff) - (EXPONENT_BIAS - 1);
    *exponent = excess - lift;
    number.bits -= (uint64_t)(int64_t)excess << MANTISSA_BITS;
    return number.value;
}

/* In two factors, of which only the second can round. */
static inline double exact_ldexp(double x, int exponent)
{
    enum { BEYOND_RANGE = 1100 };
    int own;
    const double mantissa = exact_frexp(x, &own);
    const int total = (int)MIN(MAX((int64_t)own + exponent, -BEYOND_RANGE), BEYOND_RANGE);
    return mantissa * power_of_two(total / 2) * power_of_two(total - total / 2);
}

/* For a finite, positive divisor. By long division, in which each subtraction is exact. */
static inline double exact_remainder(double x, double divisor)
{
    if (!__builtin_isfinite(x))
        return __builtin_nan("");
    double rest = __builtin_fabs(x);
    bool is_odd = false;
    if (rest >= divisor) {
        int high, low;
        exact_frexp(rest, &high);
        exact_frexp(divisor, &low);
        for (int shift = high - low; shift >= 0; shift--) {
            const double part = exact_ldexp(divisor, shift);
            is_odd = rest >= part;
            rest -= is_odd ? part : 0;
        }
    }
    if (rest > divisor - rest || (rest == divisor - rest && is_odd))
        rest -= divisor;
    return __builtin_signbit(x) ? -rest : rest;
}

#endif
