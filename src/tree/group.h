/* What a search shares with the kernels of passes. */
#ifndef ASPHODEL_TREE_GROUP_H
#define ASPHODEL_TREE_GROUP_H

#include "particles/box.h"

/* A pass that solves for the support searches this much farther than the predicted support. */
#define SUPPORT_MARGIN 1.01F

/* What a search needs to know of a leaf's particles now. */
typedef struct {
    _Alignas(CACHE_LINE) uint32_t cell[3][LEAF_SIZE];
    float reach[LEAF_SIZE]; /* a little more than the support; negative unless gas */
} Leaf;

/* Leaf.reach: allows for the rounding of positions to cells, and of distances. */
static inline float reach_of_support(const Box *box, float support)
{
    float cell = MAX(box_cell(box, 0), MAX(box_cell(box, 1), box_cell(box, 2)));
    return support * 1.0001F + 4 * cell;
}

/* As many targets as there are lanes, and their candidates, for a pair loop. */
typedef struct {
    int count;
    bool consecutive; /* every lane has a target, and they follow each other in memory */
    /* One per lane; spare lanes repeat the first target. Offsets are for lanes_gather. */
    const uint32_t *target, *own_offset;
    const uint32_t *list_length;
    /* Row k holds each target's k-th candidate, or the target itself past the end of its list. */
    const uint32_t *offsets;
    int rounds;
    const float *records; /* what the offsets count from */
    bool has_images;      /* among the candidates */
    void *scratch;        /* SCRATCH_PER_ROUND vectors for each round */
} Group;

enum { SCRATCH_PER_ROUND = 5 };

#endif
