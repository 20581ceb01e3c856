/* What the sweeps of a rank share: its tree, its records, and the halo of the last sweep. */
#ifndef ASPHODEL_BACKEND_CPU_NEIGHBORHOOD_H
#define ASPHODEL_BACKEND_CPU_NEIGHBORHOOD_H

#include "backend/borders.h"
#include "backend/cpu/kept_lists.h"
#include "tree/verlet.h"

enum { RECENT_LEAVES = 512 };

/* One thread's buffers. */
typedef struct {
    Batch batch;
    IndexList local, remote, found;
    IndexList table, kept_tables;
    uint32_t recent[RECENT_LEAVES]; /* leaves that it has made current in this tile */
    FreshLeaves fresh;              /* of the present batch */
    bool *taken;                    /* for each local leaf; all false between uses */
} Searcher;

typedef struct {
    Domain *domain;
    const State *state;
    BackendCounters *counters;
    Isa isa;
    const Search *search;
    const Sifting *sifting;
    const Tables *tables;
    const Record *record; /* of the last sweep */

    Tree tree;
    VerletLists verlet; /* if enabled, stand in for the tree in local searches */
    /* The local leaves, then the halo of the present sweep. */
    size_t local_leaves;
    LIST_OF(Leaf) leaves;
    LIST_OF(int64_t) global_leaf;
    RecordPool pool;
    size_t tile_leaves; /* how many a thread keeps the records of, where a pass allows it */

    KeptLists kept;

    Route halo_route;
    IndexList exports;       /* the local leaves that go out by that route */
    LIST_OF(bool) at_border; /* for each batch: whether it needs the halo */
    Tree halo_tree;
    LIST_OF(char) outgoing; /* kept, because fresh pages cost more than filling them */
    Borders borders;
    LIST_OF(Searcher) searchers;

} Neighborhood;

Neighborhood neighborhood_create(Domain *domain, const State *state, Isa isa,
                                 BackendCounters *counters);

/* These do what the members of Backend with the same names promise. */
void neighborhood_release(Neighborhood *neighborhood);
void neighborhood_rebuild(Neighborhood *neighborhood);
void neighborhood_refit(Neighborhood *neighborhood, const IndexList *leaves);
void neighborhood_invalidate(Neighborhood *neighborhood, const IndexList *leaves);

/* Records of one kind are kept at a time. */
void neighborhood_use_record(Neighborhood *neighborhood, const Record *record);

/* Makes a local leaf's records current. Any thread may call it. */
void neighborhood_touch(Neighborhood *neighborhood, size_t leaf);

#endif
