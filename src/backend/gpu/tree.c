#include "backend/gpu/tree.h"

static void work_on_all_nodes(Device *device, const Tree *tree, ThreadKernel *kernel)
{
    const NodeWork work = {*tree, {.count = tree->nodes.count}};
    device_run(device, kernel, CONSTANTS(work), work.nodes.count);
}

static void refit_level(Device *device, const Tree *tree, int level, Selection children)
{
    const Refit refit = {*tree, level, children};
    device_run(device, refit_children_device, CONSTANTS(refit), children.count);
}

static void refit_all(Device *device, const Tree *tree)
{
    size_t count = tree->leaf_count;
    for (int level = 0; level < tree->levels; level++) {
        refit_level(device, tree, level, (Selection){.count = count});
        count = (count + TREE_WIDTH - 1) / TREE_WIDTH;
    }
}

void device_tree_build(Device *device, Tree *tree)
{
    const size_t nodes = tree_lay_out(tree, leaves_for(device->particles.count));
    DEVICE_RESIZE(device, &tree->nodes, nodes);
    work_on_all_nodes(device, tree, clear_nodes_device);
    refit_all(device, tree);
}

void device_tree_drift(Device *device, const Tree *tree)
{
    work_on_all_nodes(device, tree, drift_nodes_device);
}

void device_tree_refit(Device *device, const Tree *tree, const IndexList *leaves)
{
    _Static_assert((int)TREE_WIDTH == LEAF_SIZE, "leaves_of gives the parents too");
    IndexList changed[TREE_LEVELS + 1] = {*leaves}, nodes = {0};
    for (int level = 0; level < tree->levels; level++) {
        leaves_of(&changed[level], &changed[level + 1]);
        for (size_t k = 0; k < changed[level + 1].count; k++)
            LIST_APPEND(&nodes, (uint32_t)tree->level_start[level] + changed[level + 1].items[k]);
    }
    const NodeWork work = {*tree, device_select(device, &nodes, &device->indices)};
    device_run(device, drift_nodes_device, CONSTANTS(work), nodes.count);
    LIST_FREE(&nodes);
    for (int level = 0; level < tree->levels; level++)
        refit_level(device, tree, level, device_select(device, &changed[level], &device->indices));
    for (int level = 1; level <= tree->levels; level++)
        LIST_FREE(&changed[level]);
}

void device_tree_free(Device *device, Tree *tree)
{
    DEVICE_FREE(device, &tree->nodes);
    *tree = (Tree){0};
}

int64_t device_tree_next_tick(Device *device, const Tree *tree)
{
    Node root;
    device_get(device, &root, tree_node(tree, tree->levels - 1, 0), sizeof root);
    return node_next_tick(&root);
}

void device_tree_due_leaves(Device *device, const Tree *tree, IndexList *leaves)
{
    const size_t words = words_for(tree->leaf_count);
    const DueLeaves due = {*tree, device_result(device, words * sizeof(uint32_t))};
    device_run(device, mark_due_leaves_device, CONSTANTS(due), words);
    leaves->count = 0;
    device_list_bits(device, due.bits, tree->leaf_count, leaves);
}

static void list_ranges(const void *constants, ConstantArray arrays[MOST_CONSTANT_ARRAYS])
{
    const RangeBounds *work = constants;
    arrays[0] = (ConstantArray){&work->ranges, work->count * sizeof *work->ranges};
}

Bounds *device_tree_bounds(Device *device, const Tree *tree, const LeafRange *ranges, size_t count)
{
    const RangeBounds work = {*tree, ranges, count, device_result(device, count * sizeof(Bounds))};
    device_run(device, bound_ranges_device, CONSTANTS_WITH_ARRAYS(work, list_ranges), count);
    Bounds *bounds = NEW_ARRAY(Bounds, count);
    device_get(device, bounds, work.bounds, count * sizeof *bounds);
    return bounds;
}

static void list_probes(const void *constants, ConstantArray arrays[MOST_CONSTANT_ARRAYS])
{
    const Inquiry *inquiry = constants;
    arrays[0] = (ConstantArray){&inquiry->probes, inquiry->count * sizeof *inquiry->probes};
    arrays[1] = (ConstantArray){&inquiry->askers, inquiry->count * sizeof *inquiry->askers};
}

void device_tree_reach(Device *device, const Tree *tree, const SearchRule *rule,
                       const Probe *probes, const MessageRanges *askers, IndexList *reached)
{
    IndexList of_probe = {0};
    for (uint32_t a = 0; a < askers->count; a++)
        for (size_t k = 0; k < askers->items[a].count; k++)
            LIST_APPEND(&of_probe, a);
    const size_t words = words_for(tree->leaf_count);
    const Inquiry inquiry = {
        *tree,          *rule,
        probes,         of_probe.items,
        of_probe.count, device_result(device, askers->count * words * sizeof(uint32_t))};
    device_run(device, mark_reached_leaves_device, CONSTANTS_WITH_ARRAYS(inquiry, list_probes),
               inquiry.count);
    for (size_t a = 0; a < askers->count; a++)
        device_list_bits(device, inquiry.bits + a * words, tree->leaf_count, &reached[a]);
    LIST_FREE(&of_probe);
}

void device_tree_assign(Device *device, Tree *tree, const Tree *of_host)
{
    tree_lay_out(tree, of_host->leaf_count);
    DEVICE_ASSIGN(device, &tree->nodes, of_host->nodes.items, of_host->nodes.count);
}
