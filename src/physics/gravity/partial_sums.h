/* What the vector loops add to; for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_PARTIAL_SUMS_H
#define ASPHODEL_PHYSICS_GRAVITY_PARTIAL_SUMS_H

#include "physics/gravity/source.h"

/* One target's. */
typedef struct {
    _Alignas(CACHE_LINE) float of[SUM_COUNT][LEAF_SIZE];
} PartialSums;

/* The lanes of PartialSums that a vector of sources adds to. */
typedef struct {
    PartialSums *sums;
    size_t first;
} Slot;

INLINE void add_to(Slot slot, int sum, Lanes values)
{
    float *place = slot.sums->of[sum] + slot.first;
    lanes_store(place, lanes_load(place) + values);
}

INLINE void add_field(Slot slot, Vector acceleration, Lanes depth)
{
    add_to(slot, SUM_ACCELERATION, acceleration.x);
    add_to(slot, SUM_ACCELERATION + 1, acceleration.y);
    add_to(slot, SUM_ACCELERATION + 2, acceleration.z);
    add_to(slot, SUM_DEPTH, depth);
}

#endif
