/* Sums of doubles without rounding, so that neither order nor partition changes the result. */
#ifndef ASPHODEL_BASE_EXACT_SUM_H
#define ASPHODEL_BASE_EXACT_SUM_H

#include <mpi.h>

#include "base/exact_terms.h"

void exact_sum_merge(ExactSum *sum, const ExactSum *other);
/* Collective. Replaces each of `count` sums by its total over all ranks. */
void exact_sum_reduce(MPI_Comm comm, ExactSum *sums, int count);
double exact_sum_value(const ExactSum *sum);

#endif
