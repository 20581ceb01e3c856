#include "backend/gpu/tree_kernels.h"

#include "backend/gpu/walk.h"

void clear_nodes_device(const State *state, const void *constants, size_t thread)
{
    const NodeWork *work = constants;
    node_clear(&work->tree.nodes.items[selected(&work->nodes, thread)], state->clock.now);
}

void drift_nodes_device(const State *state, const void *constants, size_t thread)
{
    const NodeWork *work = constants;
    node_drift(&work->tree.nodes.items[selected(&work->nodes, thread)], state->clock.now);
}

void refit_children_device(const State *state, const void *constants, size_t thread)
{
    const Refit *refit = constants;
    const Tree *tree = &refit->tree;
    const uint32_t child = selected(&refit->children, thread);
    const Summary summary = refit->level == 0
                                ? measure_leaf(state, child)
                                : node_summarize(tree_node(tree, refit->level - 1, 0), child);
    node_set_child(&tree->nodes.items[tree->level_start[refit->level] + child / TREE_WIDTH],
                   (int)(child % TREE_WIDTH), &summary);
}

void mark_due_leaves_device(const State *state, const void *constants, size_t thread)
{
    const DueLeaves *due = constants;
    uint32_t bits = 0;
    for (size_t leaf = 32 * thread; leaf < MIN(32 * thread + 32, due->tree.leaf_count); leaf++) {
        const Node *node = tree_node(&due->tree, 0, leaf / TREE_WIDTH);
        bits |= (uint32_t)(node->next[leaf % TREE_WIDTH] <= state->clock.now) << leaf % 32;
    }
    due->bits[thread] = bits;
}

void bound_ranges_device(const State *state, const void *constants, size_t thread)
{
    const RangeBounds *work = constants;
    const LeafRange range = work->ranges[thread];
    work->bounds[thread] = tree_bounds(&work->tree, range.first, range.count, state->clock.now);
}

void mark_reached_leaves_device(const State *state, const void *constants, size_t thread)
{
    (void)state;
    const Inquiry *inquiry = constants;
    const Probe probe = inquiry->probes[thread];
    uint32_t *bits = inquiry->bits + inquiry->askers[thread] * words_for(inquiry->tree.leaf_count);
    Walk walk = walk_begin(&inquiry->tree);
    for (uint32_t leaf; (leaf = walk_on(&walk, &probe, &inquiry->rule)) != NO_LEAF;)
        atomic_set_bit(bits, leaf);
}
