#include "base/memory.h"
#include "tree/boxes.h"

/* A probe is split while it would gather more than this many times the candidates of its most
 * compact target. A leaf of uniform gas gathers about five times as many. */
static const float most_waste = 14;

static void probe_targets(Batch *batch, const SearchRule *rule, int first, int count)
{
    Probe probe = {.targets = ((1U << count) - 1) << first};
    probe.radius = rule->margin * largest_of(batch->targets.reach, 1, probe.targets);
    float shortest = -rule->margin * largest_of(batch->targets.reach, -1, probe.targets);
    float waste = 1;
    for (int axis = 0; axis < 3; axis++) {
        float offsets[LEAF_SIZE];
        enclose(batch->targets.cell[axis], probe.targets, &probe.center[axis], &probe.half[axis],
                offsets);
        if (rule->cell[axis] > 0)
            waste *= (probe.half[axis] * rule->cell[axis] + probe.radius) / shortest;
    }
    if (count > 1 && waste > most_waste) {
        probe_targets(batch, rule, first, count / 2);
        probe_targets(batch, rule, first + count / 2, count - count / 2);
    } else {
        batch->probes[batch->probe_count++] = probe;
    }
}

static void make_probes(Batch *batch, const SearchRule *rule)
{
    batch->probe_count = 0;
    batch->lists.count = 0;
    probe_targets(batch, rule, 0, batch->count);
}

/* Replaces the nodes of one level, which stand in `found` from `first` on, by their children in
 * range. Unlike those of a recursion, the tests of one level do not wait for each other. */
INLINE void descend(const Node *level, const Probe *probe, const SearchRule *rule, bool mutual,
                    size_t first, IndexList *found)
{
    const size_t count = found->count - first;
    LIST_RESERVE(found, first + (count + 1) * TREE_WIDTH + 2 * count);
    uint32_t *out = found->items + first, *nodes = out + (count + 1) * TREE_WIDTH;
    uint32_t *children = nodes + count;
    for (size_t k = 0; k < count; k++) {
        const Node *node = &level[nodes[k] = out[k]];
        children[k] = node->tick == rule->now ? children_in_range(node, probe, rule, mutual, false)
                                              : children_in_range(node, probe, rule, mutual, true);
    }
    for (size_t k = 0; k < count; k++) {
        const uint32_t node = nodes[k], all = children[k];
        for (uint32_t l = 0; l < TREE_WIDTH; l += LANES) {
            unsigned bits = all >> l & ALL_LANES;
            lanes_store(out, (Lanes)(lanes_numbers(bits) + (node * TREE_WIDTH + l)));
            out += __builtin_popcount(bits);
        }
    }
    found->count = (size_t)(out - found->items);
}

static void walk(const Tree *tree, const Probe *given, const SearchRule *given_rule,
                 IndexList *found)
{
    if (tree->leaf_count == 0)
        return;
    /* In locals, which no store can change. */
    const Probe probe = *given;
    const SearchRule rule = *given_rule;
    const size_t first = found->count;
    LIST_APPEND(found, 0);
    for (int level = tree->levels - 1; level >= 0; level--)
        if (rule.mutual)
            descend(tree_node(tree, level, 0), &probe, &rule, true, first, found);
        else
            descend(tree_node(tree, level, 0), &probe, &rule, false, first, found);
}

const Search LANES_NAME(search) = {measure_leaf, make_probes, walk};
