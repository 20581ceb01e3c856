/* Runs a pair loop over a list of targets, wherever their neighbors are.
 *
 * Nothing is prepared in advance. A sweep asks the other ranks for the leaves that its own targets
 * reach, and a leaf is drifted when a search first touches it, so that the cost follows the number
 * of targets. */
#ifndef ASPHODEL_BACKEND_CPU_NEIGHBORHOOD_H
#define ASPHODEL_BACKEND_CPU_NEIGHBORHOOD_H

#include "backend/cpu/territories.h"
#include "base/stamps.h"
#include "engine/backend.h"
#include "tree/verlet.h"

enum { RECENT_LEAVES = 512 };

/* One thread's buffers. */
typedef struct {
    Batch batch;
    IndexList local, remote, found;
    uint32_t recent[RECENT_LEAVES]; /* leaves that it has made current in this sweep */
    bool *taken;                    /* for each local leaf; all false between uses */
} Searcher;

typedef struct {
    Domain *domain;
    const State *state;
    BackendCounters *counters;
    Isa isa;
    const Search *search;
    const Record *record; /* of the last sweep */

    Tree tree;
    VerletLists verlet; /* if enabled, stand in for the tree in local searches */
    /* The local leaves, then the halo of the present sweep. */
    size_t local_leaves;
    LIST_OF(Leaf) leaves;
    LIST_OF(float) records;
    LIST_OF(int64_t) global_leaf;
    Stamps stamps; /* of the local leaves' records */

    Tree halo_tree;
    Territories territories; /* with room to move; this rank's come first */
    Tree territory_tree;     /* of those that other ranks own */
    LIST_OF(Searcher) searchers;

} Neighborhood;

Neighborhood neighborhood_create(Domain *domain, const State *state, Isa isa,
                                 BackendCounters *counters);

/* These do what the members of Backend with the same names promise. */
void neighborhood_release(Neighborhood *neighborhood);
void neighborhood_rebuild(Neighborhood *neighborhood);
void neighborhood_refit(Neighborhood *neighborhood, const IndexList *leaves);
void neighborhood_invalidate(Neighborhood *neighborhood, const IndexList *leaves);

/* How much farther than their supports the targets of a sweep search. */
float neighborhood_margin(const Neighborhood *neighborhood, Reach reach);

/* Collective. Calls `work` from several threads, once for each group of `targets`, which are gas.
 * The halo stays until the next sweep. */
void neighborhood_sweep(Neighborhood *neighborhood, const Record *record, Reach reach,
                        const IndexList *targets, GroupWork *work, const void *context);

/* Makes a local leaf's records current. Any thread may call it. */
void neighborhood_touch(Neighborhood *neighborhood, size_t leaf);

#endif
