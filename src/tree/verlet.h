/* Verlet lists, built from hashed linked cells: the other way to find the leaves near a probe.
 *
 * The lists join whole leaves and feed the same sifting as the tree does, so they change no result.
 * They hold one rank's own leaves, and each rank rebuilds them when it has to. */
#ifndef ASPHODEL_TREE_VERLET_H
#define ASPHODEL_TREE_VERLET_H

#include "tree/search.h"

/* The default radius of a list, in support radii. */
#define VERLET_RADIUS 1.2F

/* In internal units. NaN asks for the default, and lengths that are too short are widened. */
typedef struct {
    bool enabled;
    float cell_size, radius, displacement;
} VerletSettings;

/* Starts as {0}. */
typedef struct {
    VerletSettings settings;
    float radius;
    LIST_OF(Leaf) anchors; /* the leaves as they were at the last build */
    LIST_OF(size_t) ends;  /* of each leaf's list in `near` */
    IndexList near;
} VerletLists;

/* Rebuilds the lists unless they still hold for searches under `rule`. All `leaves` of the tree
 * must be current. Returns whether it did. */
bool verlet_refresh(VerletLists *lists, const Tree *tree, const Leaf *leaves,
                    const SearchRule *rule);

/* As Search.walk, into an empty `found`. False where h varies so much that a target has no list. */
bool verlet_find(const VerletLists *lists, const Batch *batch, const Probe *probe,
                 IndexList *found);

/* Drops the lists, and keeps the settings. */
void verlet_release(VerletLists *lists);

#endif
