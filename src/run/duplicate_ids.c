#include "run/duplicate_ids.h"

#include <limits.h>
#include <string.h>

#include "base/comm.h"
#include "base/memory.h"

typedef struct {
    uint64_t *items;
    size_t count;
} Ids;

static int compare_ids(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void remove_repeats(Ids *ids, DuplicateIds *found)
{
    qsort(ids->items, ids->count, sizeof *ids->items, compare_ids);
    size_t kept = 0;
    for (size_t i = 0; i < ids->count; i++)
        if (kept > 0 && ids->items[i] == ids->items[kept - 1])
            found->smallest = MIN(found->smallest, ids->items[i]);
        else
            ids->items[kept++] = ids->items[i];
    found->count += (int64_t)(ids->count - kept);
    ids->count = kept;
}

/* Fibonacci hashing, which also spreads IDs that come in strides. */
static int judge_of(uint64_t id, int ranks)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const int half_word = 32;
    return (int)((id * golden_ratio >> half_word) * (uint64_t)ranks >> half_word);
}

static size_t find_offsets(const int *counts, int ranks, int *offsets)
{
    size_t total = 0;
    for (int rank = 0; rank < ranks; rank++) {
        offsets[rank] = (int)total;
        total += (size_t)counts[rank];
    }
    if (total > INT_MAX)
        error_abort("more than %d particles on one rank; use more ranks", INT_MAX);
    return total;
}

/* Brings equal IDs to the same rank. */
static void send_to_judges(MPI_Comm comm, Ids *ids)
{
    int ranks = comm_size(comm);
    int *send_counts = NEW_ZEROED(int, 4 * (size_t)ranks);
    int *send_offsets = send_counts + ranks;
    int *receive_counts = send_offsets + ranks;
    int *receive_offsets = receive_counts + ranks;
    for (size_t i = 0; i < ids->count; i++)
        send_counts[judge_of(ids->items[i], ranks)]++;

    uint64_t *outgoing = NEW_ARRAY(uint64_t, find_offsets(send_counts, ranks, send_offsets));
    for (size_t i = 0; i < ids->count; i++)
        outgoing[send_offsets[judge_of(ids->items[i], ranks)]++] = ids->items[i];
    find_offsets(send_counts, ranks, send_offsets);
    free(ids->items);

    MPI_Alltoall(send_counts, 1, MPI_INT, receive_counts, 1, MPI_INT, comm);
    ids->count = find_offsets(receive_counts, ranks, receive_offsets);
    ids->items = NEW_ARRAY(uint64_t, ids->count);
    MPI_Alltoallv(outgoing, send_counts, send_offsets, MPI_UINT64_T, ids->items, receive_counts,
                  receive_offsets, MPI_UINT64_T, comm);
    free(outgoing);
    free(send_counts);
}

DuplicateIds duplicate_ids_find(MPI_Comm comm, const uint64_t *ids, size_t count)
{
    Ids held = {memcpy(NEW_ARRAY(uint64_t, count), ids, count * sizeof *ids), count};
    DuplicateIds found = {0, UINT64_MAX};
    remove_repeats(&held, &found);
    if (comm_size(comm) > 1) {
        send_to_judges(comm, &held);
        remove_repeats(&held, &found);
    }
    free(held.items);
    found.count = comm_sum(comm, found.count);
    MPI_Allreduce(MPI_IN_PLACE, &found.smallest, 1, MPI_UINT64_T, MPI_MIN, comm);
    return found;
}
