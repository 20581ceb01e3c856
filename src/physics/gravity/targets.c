#include "physics/gravity/targets.h"

#include <omp.h>

void targets_load(const TargetSet *targets, uint32_t leaf, TargetGroup *group)
{
    const MassTree *tree = targets->tree;
    const PointSupply supply = mass_tree_points(tree);
    group_load(&targets->rules, tree->state, leaf, points_of_leaf(&supply, leaf),
               &tree->moments[tree->leaf_nodes.items[leaf]], group);
}

/* Where the walks of some groups have stopped for want of imports. */
typedef struct {
    uint32_t leaf;
    size_t first, count; /* among the nodes */
} Halt;

typedef struct {
    LIST_OF(Halt) halts;
    IndexList nodes;
} Frontier;

static void frontier_take(Frontier *frontier, Frontier *more)
{
    for (size_t k = 0; k < more->halts.count; k++) {
        more->halts.items[k].first += frontier->nodes.count;
        LIST_APPEND(&frontier->halts, more->halts.items[k]);
    }
    for (size_t k = 0; k < more->nodes.count; k++)
        LIST_APPEND(&frontier->nodes, more->nodes.items[k]);
    LIST_FREE(&more->halts);
    LIST_FREE(&more->nodes);
}

/* Frees `from`. */
static Frontier push_frontier(const TargetSet *targets, Walker *walkers, Frontier from)
{
    Frontier next = {0};
#pragma omp parallel if (from.halts.count > 8)
    {
        Frontier mine = {0};
#pragma omp for schedule(dynamic, 8) nowait
        for (size_t k = 0; k < from.halts.count; k++) {
            const Halt *halt = &from.halts.items[k];
            TargetGroup group;
            targets_load(targets, halt->leaf, &group);
            if (group.count == 0)
                continue;
            size_t first = mine.nodes.count;
            walk_for_imports(&walkers[omp_get_thread_num()], &group, from.nodes.items + halt->first,
                             halt->count, &mine.nodes);
            if (mine.nodes.count > first)
                LIST_APPEND(&mine.halts, (Halt){halt->leaf, first, mine.nodes.count - first});
        }
#pragma omp critical
        frontier_take(&next, &mine);
    }
    LIST_FREE(&from.halts);
    LIST_FREE(&from.nodes);
    return next;
}

void targets_import_sources(const TargetSet *targets, Walker *walkers)
{
    if (targets->tree->nodes.items[NODE_ROOT].owner != OWNER_SHARED)
        return;
    Frontier frontier = {0};
    LIST_APPEND(&frontier.nodes, NODE_ROOT);
    for (size_t k = 0; k < targets->leaves->count; k++)
        LIST_APPEND(&frontier.halts, (Halt){targets->leaves->items[k], 0, 1});
    do
        frontier = push_frontier(targets, walkers, frontier);
    while (mass_tree_import(targets->tree, &frontier.nodes));
}
