#include "physics/gravity/device_tree.h"

#include "backend/gpu/device.h"
#include "physics/gravity/kernels.h"

void device_mass_tree_build(MassTree *tree)
{
    Device *device = tree->device;
    DeviceMassTree *copy = &tree->on_device;
    DEVICE_ASSIGN(device, &copy->nodes, tree->nodes.items, tree->resident);
    DEVICE_ASSIGN(device, &copy->leaf_nodes, tree->leaf_nodes.items, tree->leaf_nodes.count);
    DEVICE_RESIZE(device, &copy->moments, tree->resident);
    /* No one measures the first node. */
    device_fill(device, copy->moments.items, 0, tree->resident * sizeof(Moments));
}

void device_mass_tree_free(MassTree *tree)
{
    DeviceMassTree *copy = &tree->on_device;
    DEVICE_FREE(tree->device, &copy->nodes);
    DEVICE_FREE(tree->device, &copy->moments);
    DEVICE_FREE(tree->device, &copy->multipoles);
    DEVICE_FREE(tree->device, &copy->points);
    DEVICE_FREE(tree->device, &copy->leaf_nodes);
}

static TreeWork work_on(const MassTree *tree)
{
    const DeviceMassTree *copy = &tree->on_device;
    return (TreeWork){copy->nodes.items,  copy->moments.items, copy->multipoles.items,
                      copy->points.items, tree->softening,     {0}};
}

void device_mass_tree_measure(MassTree *tree, const IndexList *nodes)
{
    TreeWork work = work_on(tree);
    work.chosen = device_select(tree->device, nodes, &tree->device->indices);
    device_run(tree->device, measure_masses_device, CONSTANTS(work), nodes->count);
}

void device_mass_tree_get_moments(MassTree *tree, const IndexList *nodes)
{
    Moments *moments = NEW_ARRAY(Moments, nodes->count);
    device_get_rows(tree->device, moments, tree->on_device.moments.items, sizeof *moments, nodes);
    for (size_t k = 0; k < nodes->count; k++)
        tree->moments[nodes->items[k]] = moments[k];
    free(moments);
}

/* Some rows of one of the host's arrays, to the same places in the device's. */
static void send_rows(Device *device, void *to, const void *from, size_t size,
                      const IndexList *rows)
{
    char *packed = memory_allocate(rows->count, size);
    for (size_t k = 0; k < rows->count; k++)
        memcpy(packed + k * size, (const char *)from + rows->items[k] * size, size);
    device_put_rows(device, to, packed, size, rows);
    free(packed);
}

void device_mass_tree_put_moments(MassTree *tree, const IndexList *nodes)
{
    send_rows(tree->device, tree->on_device.moments.items, tree->moments, sizeof(Moments), nodes);
}

void device_mass_tree_predict(MassTree *tree)
{
    Device *device = tree->device;
    DEVICE_RESIZE(device, &tree->on_device.multipoles, tree->resident);
    DEVICE_RESIZE(device, &tree->on_device.points, tree->leaf_nodes.count);
    const TreeWork work = work_on(tree);
    device_run(device, predict_multipoles_device, CONSTANTS(work), tree->resident);
    device_run(device, place_points_device, CONSTANTS(work), tree->leaf_nodes.count);
}

/* Appends `n` items of the host to a list on the device. */
#define EXTEND(device, list, from, n)                                                              \
    do {                                                                                           \
        const size_t more = (n), before = (list)->count;                                           \
        const void *source = (from);                                                               \
        DEVICE_GROW(device, list, before + more, before);                                          \
        device_put(device, (list)->items + before, source, more * sizeof *(list)->items);          \
    } while (0)

void device_mass_tree_follow(MassTree *tree, const IndexList *changed)
{
    Device *device = tree->device;
    DeviceMassTree *copy = &tree->on_device;
    const size_t known = MIN(copy->nodes.count, tree->nodes.count),
                 added = tree->nodes.count - known;
    copy->nodes.count = known;
    if (added > 0) {
        EXTEND(device, &copy->nodes, tree->nodes.items + known, added);
        EXTEND(device, &copy->multipoles, tree->multipoles.items + known, added);
    }
    const size_t leaves = tree->leaf_nodes.count;
    if (tree->points.count > 0)
        EXTEND(device, &copy->points, tree->points.items + (copy->points.count - leaves),
               leaves + tree->points.count - copy->points.count);
    send_rows(device, copy->nodes.items, tree->nodes.items, sizeof(MassNode), changed);
}
