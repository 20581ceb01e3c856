/* What the code that runs on a GPU has in common. It stands in *.device.c files, which are compiled
 * for the GPU and, for its emulation, for the host.
 *
 * Threads know nothing of each other. They share no fast memory, wait at no barrier, and meet only
 * in the atomic operations below, on integers. So a plain loop emulates a launch faithfully. */
#ifndef ASPHODEL_BACKEND_GPU_THREAD_H
#define ASPHODEL_BACKEND_GPU_THREAD_H

#include "engine/pass.h"

/* The GPU's own kind of kernel. Its constants may hold any addresses on the device. */
typedef void ThreadKernel(const State *state, const void *constants, size_t thread);

typedef void AnyKernel(void);

/* Does what one thread has to do to call a kernel of a certain type. `job` tells it for whom. */
typedef void Carrier(AnyKernel *kernel, const State *state, const void *constants, const void *job,
                     size_t thread);

/* An IndexList on the device. Consecutive indices need no list. */
typedef struct {
    const uint32_t *items;
    uint32_t first;
    size_t count;
} Selection;

INLINE uint32_t selected(const Selection *selection, size_t k)
{
    return selection->items ? selection->items[k] : selection->first + (uint32_t)k;
}

/* Whether the k-th of some particles is their first in its leaf. */
INLINE bool begins_leaf(const Selection *particles, size_t k)
{
    return k == 0 || selected(particles, k) / LEAF_SIZE != selected(particles, k - 1) / LEAF_SIZE;
}

/* The end of those that are in one leaf with the k-th. */
INLINE size_t end_of_leaf(const Selection *particles, size_t k)
{
    do
        k++;
    while (k < particles->count && !begins_leaf(particles, k));
    return k;
}

/* These return the value before. */
#define ATOMIC_ADD(address, value) __atomic_fetch_add(address, value, __ATOMIC_RELAXED)
#define ATOMIC_OR(address, value) __atomic_fetch_or(address, value, __ATOMIC_RELAXED)

/* Returns whether it has lowered the value. */
INLINE bool atomic_lower(int64_t *address, int64_t value)
{
    for (int64_t seen = *(volatile int64_t *)address; seen > value;)
        if (__atomic_compare_exchange_n(address, &seen, value, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            return true;
    return false;
}

INLINE void atomic_set_bit(uint32_t *words, size_t bit)
{
    ATOMIC_OR(&words[bit / 32], 1U << bit % 32);
}

/* A count that every thread adds to. Those that run side by side would queue at a single word. */
typedef struct {
    uint64_t parts[32];
} Tally;

INLINE void tally_add(Tally *tally, size_t thread, uint64_t count)
{
    ATOMIC_ADD(&tally->parts[thread % COUNT_OF(tally->parts)], count);
}

static inline uint64_t tally_total(const Tally *tally)
{
    uint64_t total = 0;
    for (size_t k = 0; k < COUNT_OF(tally->parts); k++)
        total += tally->parts[k];
    return total;
}

#endif
