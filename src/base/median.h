#ifndef ASPHODEL_BASE_MEDIAN_H
#define ASPHODEL_BASE_MEDIAN_H

#include <mpi.h>
#include <stddef.h>

/* Collective. The lower median of all ranks' values, of which there is at least one and none is
 * NaN. It is exact, and moves no values between ranks. */
double median_of_all(MPI_Comm comm, const double *values, size_t count);

#endif
