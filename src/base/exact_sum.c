#include "base/exact_sum.h"

#include <math.h>
#include <string.h>

#include "base/comm.h"
#include "base/memory.h"

/* With a leading digit of 1, these still hold 53 bits and the two that decide the rounding. */
enum { ROUNDED_DIGITS = 3, LEAST_EXPONENT = -1074, TOP = EXACT_SUM_DIGITS - 1 };

void exact_sum_merge(ExactSum *sum, const ExactSum *other)
{
    exact_sum_carry(sum);
    for (int k = 0; k < EXACT_SUM_DIGITS; k++)
        sum->digits[k] += other->digits[k];
    sum->not_finite += other->not_finite;
    exact_sum_carry(sum);
}

static void negate(ExactSum *sum)
{
    for (int k = 0; k < EXACT_SUM_DIGITS; k++)
        sum->digits[k] = -sum->digits[k];
}

/* Replaces a sum by its carried magnitude, and returns its sign. */
static int take_sign(ExactSum *sum)
{
    exact_sum_carry(sum);
    if (sum->digits[TOP] >= 0)
        return 1;
    negate(sum);
    exact_sum_carry(sum);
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
        exact_sum_carry(&sums[i]);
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
        leading = leading << EXACT_DIGIT_BITS | (uint64_t)sum->digits[k];
    for (int k = 0; k < lowest; k++)
        leading |= sum->digits[k] != 0; /* breaks what would look like a tie */
    return ldexp((double)leading, EXACT_DIGIT_BITS * lowest + LEAST_EXPONENT);
}

double exact_sum_value(const ExactSum *sum)
{
    if (sum->not_finite)
        return NAN;
    ExactSum copy = *sum;
    int sign = take_sign(&copy);
    return sign * round_to_double(&copy);
}
