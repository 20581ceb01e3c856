/* The global order of the particles: by Hilbert key, then ID, then their order before. Those
 * that have been removed come last. */
#ifndef ASPHODEL_TREE_ORDER_H
#define ASPHODEL_TREE_ORDER_H

#include "tree/order_key.h"

/* `turn` is that of the Hilbert curve. */
OrderRule order_rule(const Box *box, uint64_t turn);

/* Those of order_key_of for all local particles, in a new block. */
OrderKey *order_keys(const State *state, uint64_t turn);

/* Quick where the keys are nearly in order. */
void order_sort(OrderKey *keys, size_t count);

/* How many of the sorted `keys` are less than `bound`. */
size_t order_count_below(const OrderKey *keys, size_t count, const OrderKey *bound);

#endif
