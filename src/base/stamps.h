/* Which items of a shared cache are current. Threads fill the items as they first need them. */
#ifndef ASPHODEL_BASE_STAMPS_H
#define ASPHODEL_BASE_STAMPS_H

#include <stdatomic.h>

#include "base/memory.h"

/* Starts as {0}. An item is current if its stamp is `now`, which is even. The odd number above it
 * marks an item that some thread is filling. */
typedef struct {
    _Atomic uint64_t *of_item;
    uint64_t now;
} Stamps;

static inline void stamps_expire_all(Stamps *stamps)
{
    stamps->now += 2;
}

/* None is current. */
static inline void stamps_allocate(Stamps *stamps, size_t count)
{
    stamps->of_item = memory_zeroed(count, sizeof *stamps->of_item);
    stamps_expire_all(stamps);
}

static inline void stamps_free(Stamps *stamps)
{
    free((void *)stamps->of_item);
    stamps->of_item = NULL;
}

static inline void stamps_expire(Stamps *stamps, size_t item)
{
    atomic_store_explicit(&stamps->of_item[item], 0, memory_order_relaxed);
}

static inline bool stamps_is_current(const Stamps *stamps, size_t item)
{
    return atomic_load_explicit(&stamps->of_item[item], memory_order_acquire) == stamps->now;
}

/* True if the caller has to fill the item and then call stamps_publish. False once the item is
 * current, which may mean waiting for another thread. */
static inline bool stamps_claim(Stamps *stamps, size_t item)
{
    _Atomic uint64_t *stamp = &stamps->of_item[item];
    uint64_t now = stamps->now, busy = now + 1;
    for (uint64_t seen; (seen = atomic_load_explicit(stamp, memory_order_acquire)) != now;)
        if (seen != busy && atomic_compare_exchange_weak(stamp, &seen, busy))
            return true;
    return false;
}

static inline void stamps_publish(Stamps *stamps, size_t item)
{
    atomic_store_explicit(&stamps->of_item[item], stamps->now, memory_order_release);
}

#endif
