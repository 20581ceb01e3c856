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

/* In a fixed order. */
INLINE float folded(const float partial[LEAF_SIZE])
{
    float quarter[4];
    for (int l = 0; l < 4; l++)
        quarter[l] = (partial[l] + partial[l + 8]) + (partial[l + 4] + partial[l + 12]);
    return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
}

INLINE void add_product(Slot slot, int sum, Lanes a, Lanes b)
{
    float *place = slot.sums->of[sum] + slot.first;
    lanes_store(place, lanes_fma(a, b, lanes_load(place)));
}

INLINE void add_scaled_field(Slot slot, Lanes factor, Vector direction, Lanes depth)
{
    add_product(slot, SUM_ACCELERATION, factor, direction.x);
    add_product(slot, SUM_ACCELERATION + 1, factor, direction.y);
    add_product(slot, SUM_ACCELERATION + 2, factor, direction.z);
    add_to(slot, SUM_DEPTH, depth);
}

#endif
