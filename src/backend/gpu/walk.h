/* A thread's walk through a tree; for *.device.c files. */
#ifndef ASPHODEL_BACKEND_GPU_WALK_H
#define ASPHODEL_BACKEND_GPU_WALK_H

#include "backend/gpu/space.h"
#include "tree/boxes.h"

#define NO_LEAF UINT32_MAX

/* Depth first, which gives the leaves in ascending order and needs no list. */
typedef struct {
    const Tree *tree;
    int level;
    uint32_t node;
    unsigned children;       /* that are in range and still to come */
    unsigned __int128 above; /* the same for each higher level, the next in the lowest bits */
} Walk;

_Static_assert(TREE_LEVELS *TREE_WIDTH <= 128, "the children of all levels");

/* From above the root. */
INLINE Walk walk_begin(const Tree *tree)
{
    return (Walk){tree, tree->levels, 0, tree->leaf_count > 0, 0};
}

/* Without branches, and with its alignment known, a node is read four children at a time. */
INLINE unsigned children_near(const Node *given, const Probe *probe, const SearchRule *rule)
{
    const Node *node = __builtin_assume_aligned(given, CACHE_LINE);
    if (node->tick == rule->now)
        return rule->mutual ? children_in_range(node, probe, rule, true, false)
                            : children_in_range(node, probe, rule, false, false);
    return rule->mutual ? children_in_range(node, probe, rule, true, true)
                        : children_in_range(node, probe, rule, false, true);
}

/* The next leaf that may hold a neighbor of the probe's targets, or NO_LEAF. */
INLINE uint32_t walk_on(Walk *walk, const Probe *probe, const SearchRule *rule)
{
    for (;;) {
        for (; !walk->children;
             walk->level++, walk->node /= TREE_WIDTH, walk->above >>= TREE_WIDTH) {
            if (!walk->above)
                return NO_LEAF;
            walk->children = (unsigned)walk->above & ((1U << TREE_WIDTH) - 1);
        }
        const uint32_t child = walk->node * TREE_WIDTH + (uint32_t)__builtin_ctz(walk->children);
        walk->children &= walk->children - 1;
        if (walk->level == 0)
            return child;
        walk->above = walk->above << TREE_WIDTH | walk->children;
        walk->node = child;
        walk->children = children_near(tree_node(walk->tree, --walk->level, child), probe, rule);
    }
}

/* From the particle itself, as its leaf may not be packed yet. */
INLINE Probe probe_of_target(const State *state, const SearchRule *rule, size_t i)
{
    const float support = predict_support(state, i, time_asleep(state, i));
    Probe probe = {.radius = rule->margin * reach_of_support(&state->box, support)};
    for (int axis = 0; axis < 3; axis++) {
        probe.center[axis] =
            predict_position(&state->particles, axis, i, time_since_update(state, i),
                             box_resolution(&state->box, axis)) >>
            32;
        probe.half[axis] = padded_half(0);
    }
    return probe;
}

#endif
