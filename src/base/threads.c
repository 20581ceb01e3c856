#include "base/threads.h"

#include <omp.h>
#include <sched.h>

#include "base/comm.h"
#include "base/memory.h"

void threads_configure(MPI_Comm comm)
{
    cpu_set_t mine, everyones;
    CPU_ZERO(&mine);
    sched_getaffinity(0, sizeof mine, &mine);

    MPI_Comm node;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Allreduce(&mine, &everyones, sizeof mine, MPI_BYTE, MPI_BOR, node);
    int share = MIN(CPU_COUNT(&everyones) / comm_size(node), CPU_COUNT(&mine));
    MPI_Comm_free(&node);

    if (!getenv("OMP_NUM_THREADS"))
        omp_set_num_threads(MAX(share, 1));
}
