#include "physics/gravity/walk.h"

#include "physics/gravity/walk_steps.h"

INLINE bool make_room(IndexList *list, size_t count)
{
    LIST_RESERVE(list, count);
    return true;
}

INLINE const MassNode *node_at(const Walker *walker, uint32_t node)
{
    return &walker->tree->nodes.items[node];
}

INLINE bool node_is_own(const Walker *walker, const MassNode *node)
{
    return node->owner == walker->tree->domain->exchange.rank;
}

INLINE void touch_node(Walker *walker, uint32_t node)
{
    mass_tree_touch(walker->tree, node);
}

INLINE void judge_nodes(Walker *walker, const TargetGroup *group, const IndexList *candidates,
                        bool pending)
{
    const TreeArrays arrays = mass_tree_arrays(walker->tree);
    walker->opening->judge(&arrays, group, candidates, pending, &walker->lists.verdicts);
}

INLINE void note_missing(Walker *walker, uint32_t node)
{
    LIST_APPEND(walker->missing, node);
}

void walker_free(Walker *walker)
{
    IndexList *all[WALK_LISTS];
    walk_lists_of(&walker->lists, all);
    for (int k = 0; k < WALK_LISTS; k++)
        LIST_FREE(all[k]);
}

void walk_for_imports(Walker *walker, const TargetGroup *group, const uint32_t *from, size_t count,
                      IndexList *missing)
{
    IndexList *opened = &walker->lists.verdicts.opened;
    LIST_RESIZE(opened, count);
    memcpy(opened->items, from, count * sizeof *from);
    walker->missing = missing;
    find_missing(walker, group);
}

Sources walk_for_sources(Walker *walker, const TargetGroup *group)
{
    IndexList *all[WALK_LISTS];
    walk_lists_of(&walker->lists, all);
    for (int k = 0; k < WALK_LISTS; k++) {
        LIST_RESERVE(all[k], LEAF_SIZE);
        all[k]->count = 0;
    }
    Sources sources;
    find_sources(walker, group, mass_tree_needs_ewald(walker->tree), &sources);
    return sources;
}
