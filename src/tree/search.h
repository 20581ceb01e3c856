/* Finds the candidates for the neighbors of a batch of targets. A list of candidates holds every
 * neighbor and a few others, in global order; the pair loops give the others no weight. */
#ifndef ASPHODEL_TREE_SEARCH_H
#define ASPHODEL_TREE_SEARCH_H

#include "particles/motion.h"
#include "tree/tree.h"

/* A density pass searches this much farther than the predicted support. */
#define SUPPORT_MARGIN 1.03F

/* What a search needs to know of a leaf's particles now. */
typedef struct {
    _Alignas(CACHE_LINE) uint32_t cell[3][LEAF_SIZE];
    float reach[LEAF_SIZE]; /* a little more than the support; negative unless gas */
} Leaf;

typedef struct {
    int64_t now;
    float cell[3]; /* box_cell of each axis */
    float margin;  /* targets search this many times their reach */
    bool mutual;   /* also find those whose own support holds the target */
} SearchRule;

/* Stands for some targets of a batch: all within `radius` of this box is near them. */
typedef struct {
    uint32_t center[3];
    float half[3];
    float radius;
    unsigned targets; /* as bits */
} Probe;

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
    const float *records; /* what the offsets count from; NULL for those of the Neighborhood */
    void *scratch;        /* SCRATCH_PER_ROUND vectors for each round */
    size_t place;         /* of the first target, in the list of targets */
} Group;

enum { SCRATCH_PER_ROUND = 5 };

typedef void GroupWork(const void *context, const Group *group);

/* Up to LEAF_SIZE targets and one thread's buffers; starts as {0}. */
typedef struct {
    int count;
    size_t place;
    uint32_t record_offset; /* from one particle's record to the next */
    uint32_t target[LEAF_SIZE];
    Leaf targets;
    int probe_count;
    Probe probes[LEAF_SIZE];
    uint32_t list_start[LEAF_SIZE], list_length[LEAF_SIZE];
    IndexList pieces, lists, offsets;
    LIST_OF(uint16_t) masks;
    LIST_OF(float) nearby, scratch;
} Batch;

typedef struct {
    /* A LeafMeasure whose context is a State. */
    LeafMeasure *measure;
    /* Fills batch->probes from batch->targets, and empties the lists. */
    void (*make_probes)(Batch *batch, const SearchRule *rule);
    /* Appends, in ascending order, the leaves that may hold a neighbor of the probe's targets. */
    void (*walk)(const Tree *tree, const Probe *probe, const SearchRule *rule, IndexList *found);
    /* Lists the candidates of the probe's targets among the `found` of `leaves`. */
    void (*sift)(Batch *batch, const Probe *probe, const SearchRule *rule, const Leaf *leaves,
                 const IndexList *found);
    /* Once every probe is sifted. */
    void (*visit)(Batch *batch, GroupWork *work, const void *context);
} Search;

ISA_DECLARE(Search, search);

/* Leaf.reach: allows for the rounding of positions to cells, and of distances. */
static inline float reach_of_support(const Box *box, float support)
{
    float cell = MAX(box_cell(box, 0), MAX(box_cell(box, 1), box_cell(box, 2)));
    return support * 1.0001F + 4 * cell;
}

#endif
