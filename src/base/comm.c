#include "base/comm.h"

#include <string.h>

#include "base/memory.h"

Traffic *comm_traffic(void)
{
    static _Thread_local Traffic traffic;
    return &traffic;
}

static void count_collective(MPI_Comm comm, size_t bytes)
{
    comm_traffic()->collectives++;
    comm_traffic()->bytes += comm_size(comm) > 1 ? (int64_t)bytes : 0;
}

int comm_rank(MPI_Comm comm)
{
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

int comm_size(MPI_Comm comm)
{
    int size;
    MPI_Comm_size(comm, &size);
    return size;
}

Span span_share(int64_t total, int64_t part, int64_t parts)
{
    int64_t each = total / parts;
    int64_t longer = total % parts;
    return (Span){part * each + MIN(part, longer), each + (part < longer)};
}

Span comm_share(MPI_Comm comm, int64_t total)
{
    return span_share(total, comm_rank(comm), comm_size(comm));
}

void comm_reduce(MPI_Comm comm, void *values, int count, MPI_Datatype type, MPI_Op operation)
{
    int size;
    MPI_Type_size(type, &size);
    MPI_Allreduce(MPI_IN_PLACE, values, count, type, operation, comm);
    count_collective(comm, (size_t)count * (size_t)size);
}

bool comm_any(MPI_Comm comm, bool condition)
{
    return comm_sum(comm, condition) > 0;
}

int64_t comm_sum(MPI_Comm comm, int64_t value)
{
    comm_reduce(comm, &value, 1, MPI_INT64_T, MPI_SUM);
    return value;
}

int64_t comm_sum_before(MPI_Comm comm, int64_t value)
{
    int64_t including;
    MPI_Scan(&value, &including, 1, MPI_INT64_T, MPI_SUM, comm);
    count_collective(comm, sizeof value);
    return including - value;
}

double comm_min(MPI_Comm comm, double value)
{
    return -comm_max(comm, -value);
}

double comm_max(MPI_Comm comm, double value)
{
    comm_reduce(comm, &value, 1, MPI_DOUBLE, MPI_MAX);
    return value;
}

/* MPI_Allgatherv would need the count of every rank, even when few have any items. */
void *comm_gather(MPI_Comm comm, const void *items, size_t item_size, size_t *count)
{
    size_t own = *count;
    *count = (size_t)comm_sum(comm, (int64_t)own);
    char *all = memory_zeroed(*count, item_size);
    if (*count == 0)
        return all;
    size_t before = (size_t)comm_sum_before(comm, (int64_t)own), bytes = *count * item_size;
    if (own > 0)
        memcpy(all + before * item_size, items, own * item_size);
    for (size_t at = 0; at < bytes; at += INT32_MAX)
        comm_reduce(comm, all + at, (int)MIN(bytes - at, INT32_MAX), MPI_BYTE, MPI_BOR);
    return all;
}

char *comm_share_text(MPI_Comm comm, char *text)
{
    bool is_first = comm_rank(comm) == 0;
    int size = (int)comm_sum(comm, is_first ? (int64_t)strlen(text) + 1 : 0);
    if (!is_first) {
        free(text);
        text = NEW_ARRAY(char, size);
    }
    MPI_Bcast(text, size, MPI_CHAR, 0, comm);
    count_collective(comm, (size_t)size);
    return text;
}
