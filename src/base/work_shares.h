/* Shares out items of uneven cost between threads. Each works through a part of its own, as in a
 * static loop, so that its cache still holds what it did there before; then it helps the others. */
#ifndef ASPHODEL_BASE_WORK_SHARES_H
#define ASPHODEL_BASE_WORK_SHARES_H

#include <stdatomic.h>

#include "base/macros.h"

typedef struct {
    _Alignas(CACHE_LINE) _Atomic size_t next;
    size_t end;
} WorkShare;

typedef struct {
    WorkShare *of_thread;
    size_t threads, chunk_size;
} WorkShares;

/* The items that a thread has taken; starts as {0}. */
typedef struct {
    size_t first, end;
    size_t shares_done;
} Chunk;

WorkShares work_shares_create(size_t first, size_t end);
void work_shares_free(WorkShares *shares);

/* For each thread of a parallel region. False once every item has been taken. */
bool work_shares_next(const WorkShares *shares, Chunk *chunk);

#endif
