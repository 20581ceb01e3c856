/* The part of base/exact_sum.h that a kernel may use. It is a superaccumulator, after Neal (2015,
 * arXiv:1505.05571). Digit k counts units of 2^(32 k - 1074), and its spare bits let carries wait.
 */
#ifndef ASPHODEL_BASE_EXACT_TERMS_H
#define ASPHODEL_BASE_EXACT_TERMS_H

#include <math.h>
#include <stdint.h>

enum { EXACT_SUM_DIGITS = 68, EXACT_DIGIT_BITS = 32 };

/* Starts as {0}. A fixed-point number that spans the range of double, in base 2^32. */
typedef struct {
    int64_t digits[EXACT_SUM_DIGITS];
    int64_t additions;  /* since the carries were last passed on */
    int64_t not_finite; /* how many terms were; any makes the sum NAN */
} ExactSum;

/* Brings all digits into [0, 2^32) but the top one, which keeps the sign. */
static inline void exact_sum_carry(ExactSum *sum)
{
    for (int k = 0; k < EXACT_SUM_DIGITS - 1; k++) {
        sum->digits[k + 1] += sum->digits[k] >> EXACT_DIGIT_BITS;
        sum->digits[k] &= UINT32_MAX;
    }
    sum->additions = 0;
}

static inline void exact_sum_add(ExactSum *sum, double value)
{
    /* An addition changes a digit by at most 2^52, so that many fit in 63 bits. */
    enum { FRACTION_BITS = 52, EXPONENT_MASK = 0x7ff, ADDITIONS_PER_CARRY = 1024 };
    union {
        double value;
        uint64_t bits;
    } term = {value};
    uint64_t exponent = term.bits >> FRACTION_BITS & EXPONENT_MASK;
    if (exponent == EXPONENT_MASK) {
        sum->not_finite++;
        return;
    }
    uint64_t normal = exponent != 0;
    uint64_t mantissa = (term.bits & ((1ULL << FRACTION_BITS) - 1)) | normal << FRACTION_BITS;
    uint64_t digit = (exponent - normal) / EXACT_DIGIT_BITS,
             shift = (exponent - normal) % EXACT_DIGIT_BITS;
    int64_t sign = signbit(value) ? -1 : 1;
    sum->digits[digit] += sign * (int64_t)(mantissa << shift & UINT32_MAX);
    sum->digits[digit + 1] += sign * (int64_t)(mantissa >> (EXACT_DIGIT_BITS - shift));
    if (++sum->additions == ADDITIONS_PER_CARRY)
        exact_sum_carry(sum);
}

#endif
