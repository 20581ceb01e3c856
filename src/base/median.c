#include "base/median.h"

#include <string.h>

#include "base/comm.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static const uint64_t sign_bit = UINT64_C(1) << 63;

/* An integer that sorts as the number does. */
static uint64_t key_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits & sign_bit ? ~bits : bits | sign_bit;
}

/* Finds the median's key digit by digit, from a count of those that begin as it does. */
double median_of_all(MPI_Comm comm, const double *values, size_t count)
{
    int64_t below = (comm_sum(comm, (int64_t)count) - 1) / 2;
    uint64_t key = 0, known = 0;
    for (int shift = 64 - DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
        int64_t tally[DIGITS] = {0};
        for (size_t i = 0; i < count; i++)
            if ((key_of(values[i]) & known) == key)
                tally[key_of(values[i]) >> shift & (DIGITS - 1)]++;
        comm_reduce(comm, tally, DIGITS, MPI_INT64_T, MPI_SUM);
        uint64_t digit = 0;
        for (; below >= tally[digit]; digit++)
            below -= tally[digit];
        key |= digit << shift;
        known |= (uint64_t)(DIGITS - 1) << shift;
    }
    uint64_t bits = key & sign_bit ? key & ~sign_bit : ~key;
    double median;
    memcpy(&median, &bits, sizeof median);
    return median;
}
