#ifndef ASPHODEL_DOMAIN_SPLIT_H
#define ASPHODEL_DOMAIN_SPLIT_H

#include "base/exchange.h"
#include "tree/order.h"

/* Collective. The route that gives each rank a nearly equal stretch of the `total` keys of all
 * ranks, in the order of the ranks. This rank's `keys` are sorted, and no two keys are equal. */
Route split_keys(Exchange *exchange, int64_t total, const OrderKey *keys, size_t count);

#endif
