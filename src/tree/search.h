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
    float margin;  /* every reach counts this many times */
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
    const Leaf *leaves;
    const uint32_t *first_record; /* of each leaf */
    const float *records;
    uint32_t record_offset; /* from one particle's record to the next */
    uint32_t target[LEAF_SIZE], own_offset[LEAF_SIZE];
    Leaf targets;
    int probe_count;
    Probe probes[LEAF_SIZE];
    uint32_t list_start[LEAF_SIZE], list_length[LEAF_SIZE];
    IndexList pieces, lists;
    LIST_OF(int16_t) coordinates;
    LIST_OF(uint16_t) masks;
    LIST_OF(float) scratch;
} Batch;

typedef struct {
    /* A LeafMeasure whose context is a State. */
    LeafMeasure *measure;
    /* Fills batch->probes from batch->targets, and empties the lists. */
    void (*make_probes)(Batch *batch, const SearchRule *rule);
    /* Appends, in ascending order, the leaves that may hold a neighbor of the probe's targets. */
    void (*walk)(const Tree *tree, const Probe *probe, const SearchRule *rule, IndexList *found);
} Search;

typedef struct {
    /* Lists the candidates of the probe's targets among the `found` leaves. */
    void (*sift)(Batch *batch, const Probe *probe, const SearchRule *rule, const IndexList *found);
} Sifting;

/* Lanes that have no candidate left, or no target, are wasted. */
typedef struct {
    size_t candidates, lanes;
} PairCounts;

typedef struct {
    /* Once every probe is sifted. Appends a table of the targets and their candidates. */
    void (*tabulate)(Batch *batch, IndexList *tables);
    /* Works on the groups of a table. Of the batch, it needs only the records and the scratch. */
    PairCounts (*visit)(Batch *batch, const uint32_t *table, GroupWork *work, const void *context);
} Tables;

ISA_DECLARE(Search, search);
ISA_DECLARE(Sifting, sifting);
ISA_DECLARE(Tables, tables);

#endif
