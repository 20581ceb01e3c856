/* The global order of the particles: by Hilbert key, then ID, then their order before. Those
 * that have been removed come last. */
#ifndef ASPHODEL_TREE_ORDER_H
#define ASPHODEL_TREE_ORDER_H

#include "base/comm.h"
#include "particles/motion.h"

enum { ORDER_WORDS = 4 };

/* Compares as one number, most significant word first. */
typedef struct {
    uint64_t words[ORDER_WORDS];
} OrderKey;

enum { ORDER_PREVIOUS_PLACE = ORDER_WORDS - 1 };

static inline bool order_less(const OrderKey *a, const OrderKey *b)
{
    for (int w = 0; w < ORDER_WORDS; w++)
        if (a->words[w] != b->words[w])
            return a->words[w] < b->words[w];
    return false;
}

/* The keys of the local particles now, in a new block. `spans` are their places so far. `turn`
 * is that of the Hilbert curve. */
OrderKey *order_keys(const State *state, uint64_t turn, const Span *spans, size_t span_count);

/* Quick where the keys are nearly in order. */
void order_sort(OrderKey *keys, size_t count);

/* How many of the sorted `keys` are less than `bound`. */
size_t order_count_below(const OrderKey *keys, size_t count, const OrderKey *bound);

#endif
