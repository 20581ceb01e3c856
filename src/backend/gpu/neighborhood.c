#include "backend/gpu/neighborhood.h"

void device_neighborhood_release(DeviceNeighborhood *near)
{
    Device *device = near->device;
    borders_free(&near->borders);
    LIST_FREE(&near->halo);
    device_tree_free(device, &near->tree);
    device_tree_free(device, &near->halo_tree);
    device_tree_free(device, &near->territory_tree);
    DEVICE_FREE(device, &near->status);
    DEVICE_FREE(device, &near->leaves);
    DEVICE_FREE(device, &near->records);
    DEVICE_FREE(device, &near->scratch);
    DEVICE_FREE(device, &near->offsets);
    DEVICE_FREE(device, &near->probes);
    DEVICE_FREE(device, &near->deferred);
    DEVICE_FREE(device, &near->mirrors);
    DEVICE_FREE(device, &near->sleepers);
    near->record = NULL;
    near->has_packed = false;
}

static void expire_all(DeviceNeighborhood *near)
{
    device_fill(near->device, near->status.items, LEAF_STALE, near->status.count);
    near->has_packed = false;
}

void device_neighborhood_rebuild(DeviceNeighborhood *near)
{
    borders_free(&near->borders);
    device_tree_build(near->device, &near->tree);
    DEVICE_RESIZE(near->device, &near->status, near->tree.leaf_count);
    DEVICE_RESIZE(near->device, &near->leaves, near->tree.leaf_count);
    near->record = NULL;
    expire_all(near);
}

void device_neighborhood_invalidate(DeviceNeighborhood *near, const IndexList *leaves)
{
    Device *device = near->device;
    if (!near->has_packed)
        return;
    if (!leaves || leaves->count == near->tree.leaf_count) {
        expire_all(near);
        return;
    }
    const LeafMarks marks = {near->status.items, device_select(device, leaves, &device->indices)};
    device_run(device, expire_leaves_device, CONSTANTS(marks), leaves->count);
}

SearchSpace device_search_space(const DeviceNeighborhood *near)
{
    return (SearchSpace){near->tree,           near->halo_tree,    near->leaves_before.items,
                         near->status.items,   near->leaves.items, near->records.items,
                         near->record->floats, near->rule};
}

void device_records_use(DeviceNeighborhood *near, const Record *record)
{
    if (near->record == record)
        return;
    device_neighborhood_invalidate(near, NULL);
    near->record = record;
    device_records_reserve(near, near->tree.leaf_count * LEAF_SIZE, 0);
}

void device_records_reserve(DeviceNeighborhood *near, size_t count, size_t kept)
{
    const size_t floats = near->record->floats;
    records_check_count(count, floats);
    DEVICE_GROW(near->device, &near->records, count * floats, kept * floats);
}

void device_records_pack(DeviceNeighborhood *near, bool all)
{
    const PackJob job = {device_search_space(near), all};
    device_launch(near->device, carry_PackKernel, (AnyKernel *)near->record->pack[ISA_DEVICE],
                  near->record->constants, CONSTANTS(job), near->tree.leaf_count);
    near->has_packed = true;
}
