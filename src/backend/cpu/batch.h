/* What a thread does for one batch of a sweep: LEAF_SIZE targets, or fewer in the last. */
#ifndef ASPHODEL_BACKEND_CPU_BATCH_H
#define ASPHODEL_BACKEND_CPU_BATCH_H

#include "backend/cpu/neighborhood.h"

typedef struct {
    Neighborhood *neighborhood;
    const IndexList *targets;
    SearchRule rule;
    GroupWork *work;
    const void *context;
    size_t tile_leaves; /* for all threads together */
    bool keeps_lists, takes_lists;
    size_t kept_words; /* beyond which a thread keeps no more tables */
} Sweep;

/* Sets this thread's batch to the `index`-th of the sweep, as far as its probes. */
Searcher *batch_load(const Sweep *sweep, size_t index);

/* Finds its candidates or takes the kept ones, and works on them. */
PairCounts batch_work(const Sweep *sweep, size_t index, bool with_halo);

#endif
