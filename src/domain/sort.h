#ifndef ASPHODEL_DOMAIN_SORT_H
#define ASPHODEL_DOMAIN_SORT_H

#include "domain/domain.h"
#include "tree/order.h"

/* Collective. Returns the place of each of this rank's sorted `keys` among the `total` of all
 * ranks, in a new block, and frees them. No two keys are equal. */
int64_t *sort_rank_keys(Exchange *exchange, int64_t total, OrderKey *keys, size_t count);

/* Collective. Given the sorted keys of order_key_of, returns each local particle's new place, in a
 * new block, and frees the keys. */
int64_t *sort_places(Domain *domain, OrderKey *keys, size_t count);

#endif
