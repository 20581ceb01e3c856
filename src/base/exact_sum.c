/* A superaccumulator, after Neal (2015, arXiv:1505.05571). Digit k counts units of 2^(32 k - 1074).
 * The spare bits of each digit let carries wait. */
#include "base/exact_sum.h"

#include <math.h>
#include <string.h>

#include "base/comm.h"
#include "base/memory.h"

enum {
    DIGIT_BITS = 32,
    FRACTION_BITS = 52,
    EXPONENT_MASK = 0x7ff,
    LEAST_EXPONENT = -1074,
    /* An addition changes a digit by at most 2^52, so this many fit in 63 bits. */
    ADDITIONS_PER_CARRY = 1024,
    /* With a leading digit of 1, these still hold 53 bits and the two that decide the rounding. */
    ROUNDED_DIGITS = 3,
    TOP = EXACT_SUM_DIGITS - 1
};

/* Brings all digits into [0, 2^32) but the top one, which keeps the sign. */
static void carry(ExactSum *sum)
{
    for (int k = 0; k < TOP; k++) {
        sum->digits[k + 1] += sum->digits[k] >> DIGIT_BITS;
        sum->digits[k] &= UINT32_MAX;
    }
    sum->additions = 0;
}

void exact_sum_add(ExactSum *sum, double value)
{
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
    uint64_t digit = (exponent - normal) / DIGIT_BITS, shift = (exponent - normal) % DIGIT_BITS;
    int64_t sign = signbit(value) ? -1 : 1;
    sum->digits[digit] += sign * (int64_t)(mantissa << shift & UINT32_MAX);
    sum->digits[digit + 1] += sign * (int64_t)(mantissa >> (DIGIT_BITS - shift));
    if (++sum->additions == ADDITIONS_PER_CARRY)
        carry(sum);
}

void exact_sum_merge(ExactSum *sum, const ExactSum *other)
{
    carry(sum);
    for (int k = 0; k < EXACT_SUM_DIGITS; k++)
        sum->digits[k] += other->digits[k];
    sum->not_finite += other->not_finite;
    carry(sum);
}

static void negate(ExactSum *sum)
{
    for (int k = 0; k < EXACT_SUM_DIGITS; k++)
        sum->digits[k] = -sum->digits[k];
}

/* Replaces a sum by its carried magnitude, and returns its sign. */
static int take_sign(ExactSum *sum)
{
    carry(sum);
    if (sum->digits[TOP] >= 0)
        return 1;
    negate(sum);
    carry(sum);
    return -1;
}

/* Collective. Gives each digit the sign of its sum, and returns those that any sum uses. */
static Span digits_in_use(MPI_Comm comm, ExactSum *sums, int count)
{
    int ends[2] = {0, 0}; /* counted from the bottom and from the top */
    for (ExactSum *sum = sums; sum < sums + count; sum++) {
        if (take_sign(sum) < 0)
            negate(sum);
        for (int k = 0; k < EXACT_SUM_DIGITS; k++)
            if (sum->digits[k] != 0) {
                ends[0] = MAX(ends[0], k + 1);
                ends[1] = MAX(ends[1], EXACT_SUM_DIGITS - k);
            }
    }
    comm_reduce(comm, ends, 2, MPI_INT, MPI_MAX);
    return (Span){EXACT_SUM_DIGITS - ends[1], MAX(ends[0] + ends[1] - EXACT_SUM_DIGITS, 0)};
}

/* The digits span the range of double, and most are zero on every rank. Those do not travel. */
void exact_sum_reduce(MPI_Comm comm, ExactSum *sums, int count)
{
    if (comm_size(comm) == 1)
        return;
    Span used = digits_in_use(comm, sums, count);
    size_t words = (size_t)used.count + 1, bytes = (size_t)used.count * sizeof(int64_t);
    int64_t *packed = NEW_ARRAY(int64_t, (size_t)count * words);
    for (size_t i = 0; i < (size_t)count; i++) {
        packed[i * words] = sums[i].not_finite;
        memcpy(packed + i * words + 1, sums[i].digits + used.first, bytes);
    }
    comm_reduce(comm, packed, count * (int)words, MPI_INT64_T, MPI_SUM);
    for (size_t i = 0; i < (size_t)count; i++) {
        sums[i].not_finite = packed[i * words];
        memcpy(sums[i].digits + used.first, packed + i * words + 1, bytes);
        carry(&sums[i]);
    }
    free(packed);
}

/* The nearest double to a carried sum that is not negative. */
static double round_to_double(const ExactSum *sum)
{
    int lowest = EXACT_SUM_DIGITS - ROUNDED_DIGITS;
    while (lowest > 0 && sum->digits[lowest + ROUNDED_DIGITS - 1] == 0)
        lowest--;
    unsigned __int128 leading = 0;
    for (int k = lowest + ROUNDED_DIGITS - 1; k >= lowest; k--)
        leading = leading << DIGIT_BITS | (uint64_t)sum->digits[k];
    for (int k = 0; k < lowest; k++)
        leading |= sum->digits[k] != 0; /* breaks what would look like a tie */
    return ldexp((double)leading, DIGIT_BITS * lowest + LEAST_EXPONENT);
}

double exact_sum_value(const ExactSum *sum)
{
    if (sum->not_finite)
        return NAN;
    ExactSum copy = *sum;
    int sign = take_sign(&copy);
    return sign * round_to_double(&copy);
}
