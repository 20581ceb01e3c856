/* What the sweeps on a device share: the tree, the records, and the halo of the last sweep. */
#ifndef ASPHODEL_BACKEND_GPU_NEIGHBORHOOD_H
#define ASPHODEL_BACKEND_GPU_NEIGHBORHOOD_H

#include "backend/borders.h"
#include "backend/gpu/carriers.h"
#include "backend/gpu/sweep_kernels.h"
#include "backend/gpu/tree.h"

/* All but the first members start as zero. */
typedef struct {
    Device *device;
    BackendCounters *counters;
    const Search *search; /* the host's, for the territories */
    size_t long_entries;  /* about how many candidates the long lists of one launch hold */

    const Record *record; /* of the last sweep */
    bool has_packed;      /* any leaf, since all were stale */
    SearchRule rule;      /* of the last sweep */
    Borders borders;
    LIST_OF(int64_t) halo; /* the numbers of its leaves in the global order */

    /* On the device; see SearchSpace and PairJob. */
    Tree tree, halo_tree, territory_tree;
    LIST_OF(uint8_t) status;
    LIST_OF(Leaf) leaves;
    LIST_OF(float) records, scratch;
    IndexList leaves_before, offsets;
    LIST_OF(Probe) probes;
    LIST_OF(LongList) deferred;
    LIST_OF(Mirror) mirrors;
    LIST_OF(Sleeper) sleepers;
    LIST_OF(PairResult) result;
} DeviceNeighborhood;

/* These do what the members of Backend with the same names promise. */
void device_neighborhood_release(DeviceNeighborhood *near);
void device_neighborhood_rebuild(DeviceNeighborhood *near);
void device_neighborhood_invalidate(DeviceNeighborhood *near, const IndexList *leaves);

SearchSpace device_search_space(const DeviceNeighborhood *near);

/* Records of one kind are kept at a time. */
void device_records_use(DeviceNeighborhood *near, const Record *record);

/* Makes room for so many records in all, and keeps the first `kept`. */
void device_records_reserve(DeviceNeighborhood *near, size_t count, size_t kept);

/* Packs the stale leaves: all of them, or the wanted ones. */
void device_records_pack(DeviceNeighborhood *near, bool all);

/* Collective. Gets the leaves of other ranks that the targets may reach, and serves theirs. */
void device_halo_exchange(DeviceNeighborhood *near, Selection targets);

#endif
