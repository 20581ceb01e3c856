/* The walks of physics/gravity/walk.h, for the CPU and for a thread of a GPU. The file that
 * includes this defines a Walker, with WalkLists called `lists`, and the functions below. Each walk
 * returns false if a list has had no room. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_WALK_STEPS_H
#define ASPHODEL_PHYSICS_GRAVITY_WALK_STEPS_H

#include "physics/gravity/mass_node.h"
#include "physics/gravity/walk_lists.h"

INLINE bool make_room(IndexList *list, size_t count);
INLINE const MassNode *node_at(const Walker *walker, uint32_t node);
INLINE bool node_is_own(const Walker *walker, const MassNode *node);
/* Before the multipoles of its children are read. */
INLINE void touch_node(Walker *walker, uint32_t node);
/* As Opening.judge. */
INLINE void judge_nodes(Walker *walker, const TargetGroup *group, const IndexList *candidates,
                        bool pending);
INLINE void note_missing(Walker *walker, uint32_t node);

/* Fills the list's last vector with NODE_NONE. */
static inline bool pad_nodes(IndexList *nodes)
{
    if (!make_room(nodes, nodes->count + LEAF_SIZE))
        return false;
    memset(nodes->items + nodes->count, NODE_NONE, LEAF_SIZE * sizeof *nodes->items);
    return true;
}

INLINE bool has_room_for(IndexList *list, const IndexList *candidates)
{
    return make_room(list, list->count + candidates->count + LEAF_SIZE);
}

static inline bool judge(Walker *walker, const TargetGroup *group, IndexList *candidates,
                         bool pending)
{
    Verdicts *lists = &walker->lists.verdicts;
    if (candidates->count == 0)
        return true;
    if (!pad_nodes(candidates) || !has_room_for(&lists->accepted, candidates) ||
        !has_room_for(&lists->close, candidates) || !has_room_for(&lists->distant, candidates) ||
        !has_room_for(&lists->opened, candidates))
        return false;
    if (pending && (!has_room_for(&lists->imaged, candidates) ||
                    !has_room_for(&lists->opened_for_images, candidates)))
        return false;
    judge_nodes(walker, group, candidates, pending);
    return true;
}

/* Sets `children` to those of the `opened` nodes, and empties that list. */
static inline bool open_nodes(Walker *walker, IndexList *opened, IndexList *children)
{
    if (!make_room(children, opened->count * FAN_OUT))
        return false;
    uint32_t *out = children->items;
    for (size_t k = 0; k < opened->count; k++) {
        touch_node(walker, opened->items[k]);
        const MassNode node = *node_at(walker, opened->items[k]);
        for (uint32_t child = 0; child < FAN_OUT; child++)
            out[child] = node.content + child;
        out += node.children;
    }
    children->count = (size_t)(out - children->items);
    opened->count = 0;
    return true;
}

/* The same for leaves, whose numbers are appended. */
static inline bool open_leaves(const Walker *walker, const IndexList *opened, IndexList *points)
{
    if (!make_room(points, points->count + opened->count))
        return false;
    for (size_t k = 0; k < opened->count; k++)
        points->items[points->count++] = node_at(walker, opened->items[k])->content;
    return true;
}

/* Leaves in `opened` only the nodes that have children here and may lead to another rank. */
static inline void sift_opened(Walker *walker, IndexList *opened)
{
    size_t kept = 0;
    for (size_t k = 0; k < opened->count; k++) {
        const MassNode *node = node_at(walker, opened->items[k]);
        if (node->content == CONTENT_ABSENT)
            note_missing(walker, opened->items[k]);
        else if (!node_is_own(walker, node) && node->name.level > 0)
            opened->items[kept++] = opened->items[k];
    }
    opened->count = kept;
}

/* From the nodes in the list `opened`. */
static inline bool find_missing(Walker *walker, const TargetGroup *group)
{
    WalkLists *lists = &walker->lists;
    Verdicts *verdicts = &lists->verdicts;
    for (sift_opened(walker, &verdicts->opened); verdicts->opened.count > 0;
         sift_opened(walker, &verdicts->opened)) {
        verdicts->accepted.count = verdicts->close.count = verdicts->distant.count = 0;
        if (!open_nodes(walker, &verdicts->opened, &lists->candidates) ||
            !judge(walker, group, &lists->candidates, false))
            return false;
    }
    return true;
}

/* The lists start empty, and each has room for LEAF_SIZE items. */
static inline bool find_sources(Walker *walker, const TargetGroup *group, bool with_images,
                                Sources *sources)
{
    WalkLists *lists = &walker->lists;
    Verdicts *verdicts = &lists->verdicts;
    IndexList *first = with_images ? &verdicts->opened_for_images : &verdicts->opened;
    first->items[first->count++] = NODE_ROOT;
    for (int level = node_at(walker, NODE_ROOT)->name.level; level > 0; level--)
        if (!open_nodes(walker, &verdicts->opened, &lists->candidates) ||
            !open_nodes(walker, &verdicts->opened_for_images, &lists->pending) ||
            !judge(walker, group, &lists->candidates, false) ||
            !judge(walker, group, &lists->pending, true))
            return false;
    if (!open_leaves(walker, &verdicts->opened_for_images, &lists->imaged_leaves) ||
        !open_leaves(walker, &verdicts->opened, &lists->leaves) ||
        !open_leaves(walker, &verdicts->opened_for_images, &lists->leaves) ||
        !pad_nodes(&verdicts->accepted) || !pad_nodes(&verdicts->close) ||
        !pad_nodes(&verdicts->distant) || !pad_nodes(&verdicts->imaged))
        return false;
    *sources = (Sources){verdicts->accepted, verdicts->close,  lists->leaves,
                         verdicts->distant,  verdicts->imaged, lists->imaged_leaves};
    return true;
}

#endif
