/* Where the records of a rank's leaves are. A leaf gets a slot when it is first packed, and slots
 * are handed out from the front. Pages that no slot has touched cost no memory, so a sweep that
 * empties the pool now and then holds the records of only a part of the rank. */
#ifndef ASPHODEL_BACKEND_CPU_RECORD_POOL_H
#define ASPHODEL_BACKEND_CPU_RECORD_POOL_H

#include "base/stamps.h"
#include "particles/particles.h"

/* Starts as {0}. Records are counted from the first, whatever their length. */
typedef struct {
    size_t slots, floats;   /* one for each local leaf; of a record */
    LIST_OF(float) records; /* those of the slots, and then room for a halo */
    IndexList first_record; /* of each local leaf that has a slot, and then of the halo's leaves */
    uint32_t *leaf_in_slot;
    _Atomic size_t used;
    Stamps stamps; /* whether the records of a local leaf are current */
} RecordPool;

/* Empties the pool, for records of `floats`. `slots` may change only after record_pool_free. */
void record_pool_prepare(RecordPool *pool, size_t slots, size_t floats, bool expects_halo);
void record_pool_empty(RecordPool *pool);
void record_pool_free(RecordPool *pool);

static inline float *record_pool_at(const RecordPool *pool, size_t record)
{
    return pool->records.items + record * pool->floats;
}

/* The place for a local leaf's records. Among threads, only the one that has claimed its stamp may
 * call it. */
float *record_pool_place(RecordPool *pool, size_t leaf);

#endif
