/* Where the gas of other ranks may be. A rank knows the segments near its own one by one, and the
 * others in groups that grow with their distance, so it keeps little of a large run. */
#ifndef ASPHODEL_BACKEND_TERRITORIES_H
#define ASPHODEL_BACKEND_TERRITORIES_H

#include "domain/domain.h"
#include "tree/tree.h"

/* Around the gas of the segments [first, end). */
typedef struct {
    Bounds bounds;
    uint32_t first, end;
} Territory;

typedef LIST_OF(Territory) Territories;

/* Collective. Given those of this rank's segments in ascending order, appends territories that
 * cover all other segments. */
void territories_complete(Domain *domain, Territories *territories);

#endif
