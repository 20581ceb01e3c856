/* Sums of doubles without rounding, so that neither order nor partition changes the result. */
#ifndef ASPHODEL_BASE_EXACT_SUM_H
#define ASPHODEL_BASE_EXACT_SUM_H

#include <mpi.h>
#include <stdint.h>

enum { EXACT_SUM_DIGITS = 68 };

/* Starts as {0}. A fixed-point number that spans the range of double, in base 2^32. */
typedef struct {
    int64_t digits[EXACT_SUM_DIGITS];
    int64_t additions;  /* since the carries were last passed on */
    int64_t not_finite; /* how many terms were; any makes the sum NAN */
} ExactSum;

void exact_sum_add(ExactSum *sum, double value);
void exact_sum_merge(ExactSum *sum, const ExactSum *other);
/* Collective. Replaces each of `count` sums by its total over all ranks. */
void exact_sum_reduce(MPI_Comm comm, ExactSum *sums, int count);
double exact_sum_value(const ExactSum *sum);

#endif
