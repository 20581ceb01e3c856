/* What the threads of a search see. */
#ifndef ASPHODEL_BACKEND_GPU_SPACE_H
#define ASPHODEL_BACKEND_GPU_SPACE_H

#include "backend/gpu/thread.h"
#include "backend/reach.h"

/* Whether the records of a local leaf are current. */
enum { LEAF_STALE, LEAF_WANTED, LEAF_PACKED };

/* The local leaves are numbered first, and then those of the halo, in global order. The records of
 * a leaf stand at its number, and those of images after all of them. */
typedef struct {
    Tree tree, halo_tree;
    const uint32_t *leaves_before; /* for each of the halo: how many local ones precede it */
    uint8_t *status;
    Leaf *leaves;
    float *records;
    size_t floats; /* of a record */
    SearchRule rule;
} SearchSpace;

INLINE uint32_t offset_of_record(const SearchSpace *space, size_t record)
{
    return (uint32_t)(record * space->floats / GATHER_UNIT);
}

#endif
