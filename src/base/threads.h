#ifndef ASPHODEL_BASE_THREADS_H
#define ASPHODEL_BASE_THREADS_H

#include <mpi.h>

/* Collective. Unless OMP_NUM_THREADS is set, gives this rank its fair share of the cores that it
 * may run on. */
void threads_configure(MPI_Comm comm);

#endif
