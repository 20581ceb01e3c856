/* Small MPI conveniences. Those from comm_reduce on are collective. */
#ifndef ASPHODEL_BASE_COMM_H
#define ASPHODEL_BASE_COMM_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The indices [first, first + count) of a global sequence. */
typedef struct {
    int64_t first, count;
} Span;

/* What a rank has received from others. A collective operation counts with the size of its result,
 * however MPI gets it there. */
typedef struct {
    int64_t messages, bytes, collectives;
} Traffic;

/* The calling thread's count, over all communicators, since the caller last cleared it. */
Traffic *comm_traffic(void);

int comm_rank(MPI_Comm comm);
int comm_size(MPI_Comm comm);

/* The `part`-th of `parts` nearly equal, consecutive pieces of `total` items. */
Span span_share(int64_t total, int64_t part, int64_t parts);
/* This rank's piece of `total` items. */
Span comm_share(MPI_Comm comm, int64_t total);

/* MPI_Allreduce in place, counted. */
void comm_reduce(MPI_Comm comm, void *values, int count, MPI_Datatype type, MPI_Op operation);
bool comm_any(MPI_Comm comm, bool condition);
int64_t comm_sum(MPI_Comm comm, int64_t value);
/* The sum over all lower ranks. */
int64_t comm_sum_before(MPI_Comm comm, int64_t value);
double comm_min(MPI_Comm comm, double value);
double comm_max(MPI_Comm comm, double value);

/* The `count` items of each rank, joined in the order of the ranks, in a new block. `count` becomes
 * their number. */
void *comm_gather(MPI_Comm comm, const void *items, size_t item_size, size_t *count);

/* Takes each rank's `text`, which may be NULL on all but the first, and returns the first rank's
 * for the caller to free. */
char *comm_share_text(MPI_Comm comm, char *text);

#endif
