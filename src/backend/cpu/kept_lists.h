/* The candidates of one sweep, kept so that the next over the same targets need not search. They
 * point into the record pool and the halo, and hold while both stay as they are. */
#ifndef ASPHODEL_BACKEND_CPU_KEPT_LISTS_H
#define ASPHODEL_BACKEND_CPU_KEPT_LISTS_H

#include "backend/cpu/record_pool.h"

/* The leaves that a batch needs and those just before it did not, as far as they fit. */
typedef struct {
    uint32_t count, items[12];
} FreshLeaves;

/* Where the table of a batch begins, among those that a thread has made. */
typedef struct {
    size_t start;
    int thread; /* negative if it was not kept */
    FreshLeaves fresh;
} KeptTable;

/* Starts as {0}. */
typedef struct {
    const IndexList *targets; /* NULL if nothing is kept */
    uint64_t pool_stamp;
    LIST_OF(KeptTable) of_batch;
} KeptLists;

static inline void kept_lists_begin(KeptLists *kept, const IndexList *targets,
                                    const RecordPool *pool)
{
    kept->targets = targets;
    kept->pool_stamp = pool->stamps.now;
    LIST_RESIZE(&kept->of_batch, leaves_for(targets->count));
}

static inline void kept_lists_drop(KeptLists *kept)
{
    kept->targets = NULL;
}

static inline bool kept_lists_hold(const KeptLists *kept, const IndexList *targets,
                                   const RecordPool *pool)
{
    return kept->targets == targets && kept->pool_stamp == pool->stamps.now;
}

#endif
