/* Runs a pair loop over a list of targets, wherever their neighbors are.
 *
 * Nothing is prepared in advance. A sweep asks the other ranks for the leaves that its own targets
 * reach, and a leaf is drifted when a search first touches it, so that the cost follows the number
 * of targets. */
#ifndef ASPHODEL_BACKEND_CPU_NEIGHBORHOOD_H
#define ASPHODEL_BACKEND_CPU_NEIGHBORHOOD_H

#include <stdatomic.h>

#include "domain/domain.h"
#include "tree/verlet.h"

/* Writes what neighbors need to know of a leaf's particles now: the Leaf, and LEAF_SIZE records.
 * It must be a pure function of the State. */
typedef void LeafDescriber(const void *context, size_t index, Leaf *leaf, float *records);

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
    const Search *search;
    LeafDescriber *describe;
    const void *describe_context;
    size_t record_floats;

    Tree tree;
    VerletLists verlet; /* if enabled, stand in for the tree in local searches */
    /* The local leaves, then the halo of the present sweep. */
    size_t local_leaves;
    LIST_OF(Leaf) leaves;
    LIST_OF(float) records;
    LIST_OF(int64_t) global_leaf;
    /* A local leaf's description is current if its stamp is `stamp`. */
    _Atomic uint64_t *stamps;
    uint64_t stamp;

    Tree halo_tree;
    LIST_OF(Bounds) territories; /* around each segment, with room to move */
    Tree territory_tree;         /* of those that other ranks own */
    LIST_OF(Searcher) searchers;

    int64_t halo_particles, pairs, rebuilds; /* running totals */
    double halo_seconds;
} Neighborhood;

/* `record_floats` is a multiple of 8; 0 keeps only the tree, for a run without gas. */
Neighborhood neighborhood_create(Domain *domain, const State *state, Isa isa, size_t record_floats,
                                 LeafDescriber *describe, const void *describe_context);

/* Gives back the memory that follows the particles, as before they migrate. */
void neighborhood_release(Neighborhood *neighborhood);
/* After a migration, or a change of the box or the tick. */
void neighborhood_rebuild(Neighborhood *neighborhood);

/* After the clock has moved. */
void neighborhood_invalidate_all(Neighborhood *neighborhood);
/* After a change to what `describe` reads of these leaves. */
void neighborhood_invalidate(Neighborhood *neighborhood, const IndexList *leaves);
/* After a change to the steps in these leaves, or when a support has outgrown its margin. */
void neighborhood_refit(Neighborhood *neighborhood, const IndexList *leaves);

/* Collective. Calls `work` from several threads, once for each group of `targets`, which are gas.
 * `margin` and `mutual` are those of a SearchRule. The halo stays until the next sweep. */
void neighborhood_sweep(Neighborhood *neighborhood, const IndexList *targets, float margin,
                        bool mutual, GroupWork *work, const void *context);

/* Makes a local leaf's description current. Any thread may call it. */
void neighborhood_touch(Neighborhood *neighborhood, size_t leaf);

/* The leaves that hold `particles`. */
void leaves_of(const IndexList *particles, IndexList *leaves);

#endif
