/* Finds the candidates for the neighbors of a batch of targets. A list of candidates holds every
 * neighbor and a few others, in global order; the pair loops give the others no weight. */
#ifndef ASPHODEL_TREE_SEARCH_H
#define ASPHODEL_TREE_SEARCH_H

#include "particles/motion.h"
#include "tree/group.h"
#include "tree/tree.h"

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

typedef void GroupWork(const void *context, const Group *group);

/* Up to LEAF_SIZE targets and one thread's buffers; starts as {0}. */
typedef struct {
    int count;
    const float *records;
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

#endif
