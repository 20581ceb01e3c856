#ifndef ASPHODEL_RUN_DUPLICATE_IDS_H
#define ASPHODEL_RUN_DUPLICATE_IDS_H

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t count;     /* particles whose ID an earlier one has */
    uint64_t smallest; /* of the IDs that repeat */
} DuplicateIds;

/* Collective. No rank holds much more than its share, even if all IDs are equal. */
DuplicateIds duplicate_ids_find(MPI_Comm comm, const uint64_t *ids, size_t count);

#endif
