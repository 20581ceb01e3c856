#include "physics/gravity/walk.h"

void walker_free(Walker *walker)
{
    LIST_FREE(&walker->candidates);
    LIST_FREE(&walker->pending);
    LIST_FREE(&walker->verdicts.accepted);
    LIST_FREE(&walker->verdicts.close);
    LIST_FREE(&walker->verdicts.distant);
    LIST_FREE(&walker->verdicts.opened);
    LIST_FREE(&walker->verdicts.imaged);
    LIST_FREE(&walker->verdicts.opened_for_images);
    LIST_FREE(&walker->leaves);
    LIST_FREE(&walker->imaged_leaves);
}

/* Fills the list's last vector with NODE_NONE. */
static void pad_nodes(IndexList *nodes)
{
    LIST_RESERVE(nodes, nodes->count + LEAF_SIZE);
    memset(nodes->items + nodes->count, NODE_NONE, LEAF_SIZE * sizeof *nodes->items);
}

static void judge(Walker *walker, const TargetGroup *group, IndexList *candidates, bool pending)
{
    Verdicts *verdicts = &walker->verdicts;
    pad_nodes(candidates);
    IndexList *lists[] = {&verdicts->accepted, &verdicts->close,  &verdicts->distant,
                          &verdicts->opened,   &verdicts->imaged, &verdicts->opened_for_images};
    for (size_t k = 0; k < COUNT_OF(lists); k++)
        LIST_RESERVE(lists[k], lists[k]->count + candidates->count + LEAF_SIZE);
    const TreeArrays arrays = mass_tree_arrays(walker->tree);
    walker->opening->judge(&arrays, group, candidates, pending, verdicts);
}

/* Sets `children` to those of the `opened` nodes, and empties that list. */
static void open_nodes(MassTree *tree, IndexList *opened, IndexList *children)
{
    LIST_RESERVE(children, opened->count * FAN_OUT);
    uint32_t *out = children->items;
    for (size_t k = 0; k < opened->count; k++) {
        mass_tree_touch(tree, opened->items[k]);
        const MassNode node = tree->nodes.items[opened->items[k]];
        for (uint32_t child = 0; child < FAN_OUT; child++)
            out[child] = node.content + child;
        out += node.children;
    }
    children->count = (size_t)(out - children->items);
    opened->count = 0;
}

/* The same for leaves, whose numbers are appended. */
static void open_leaves(const MassTree *tree, IndexList *opened, IndexList *points)
{
    LIST_RESERVE(points, points->count + opened->count);
    for (size_t k = 0; k < opened->count; k++)
        points->items[points->count++] = tree->nodes.items[opened->items[k]].content;
    opened->count = 0;
}

/* Leaves in `opened` only the nodes that have children here and may lead to another rank. */
static void sift_opened(const MassTree *tree, IndexList *opened, IndexList *missing)
{
    size_t kept = 0;
    for (size_t k = 0; k < opened->count; k++) {
        const MassNode *node = &tree->nodes.items[opened->items[k]];
        if (node->content == CONTENT_ABSENT)
            LIST_APPEND(missing, opened->items[k]);
        else if (node->owner != tree->domain->exchange.rank && node->name.level > 0)
            opened->items[kept++] = opened->items[k];
    }
    opened->count = kept;
}

void walk_for_imports(Walker *walker, const TargetGroup *group, const uint32_t *from, size_t count,
                      IndexList *missing)
{
    IndexList *opened = &walker->verdicts.opened;
    LIST_RESIZE(opened, count);
    memcpy(opened->items, from, count * sizeof *from);
    for (sift_opened(walker->tree, opened, missing); opened->count > 0;
         sift_opened(walker->tree, opened, missing)) {
        open_nodes(walker->tree, opened, &walker->candidates);
        walker->verdicts.accepted.count = walker->verdicts.close.count =
            walker->verdicts.distant.count = 0;
        judge(walker, group, &walker->candidates, false);
    }
}

Sources walk_for_sources(Walker *walker, const TargetGroup *group)
{
    MassTree *tree = walker->tree;
    Verdicts *verdicts = &walker->verdicts;
    verdicts->accepted.count = verdicts->close.count = verdicts->distant.count =
        verdicts->imaged.count = 0;
    walker->leaves.count = walker->imaged_leaves.count = 0;
    LIST_APPEND(mass_tree_needs_ewald(tree) ? &verdicts->opened_for_images : &verdicts->opened,
                NODE_ROOT);
    for (int level = tree->nodes.items[NODE_ROOT].name.level; level > 0; level--) {
        open_nodes(tree, &verdicts->opened, &walker->candidates);
        open_nodes(tree, &verdicts->opened_for_images, &walker->pending);
        if (walker->candidates.count > 0)
            judge(walker, group, &walker->candidates, false);
        if (walker->pending.count > 0)
            judge(walker, group, &walker->pending, true);
    }
    open_leaves(tree, &verdicts->opened_for_images, &walker->imaged_leaves);
    open_leaves(tree, &verdicts->opened, &walker->leaves);
    for (size_t k = 0; k < walker->imaged_leaves.count; k++)
        LIST_APPEND(&walker->leaves, walker->imaged_leaves.items[k]);
    pad_nodes(&verdicts->accepted);
    pad_nodes(&verdicts->close);
    pad_nodes(&verdicts->distant);
    pad_nodes(&verdicts->imaged);
    return (Sources){verdicts->accepted, verdicts->close,  walker->leaves,
                     verdicts->distant,  verdicts->imaged, walker->imaged_leaves};
}
