#include "tree/tree.h"

#include "base/memory.h"

/* Measures `children` into their nodes on `level`, and lists those nodes in `parents`. */
static void refit_level(Node *level, const IndexList *children, int64_t now, LeafMeasure *measure,
                        const void *context, IndexList *parents)
{
    IndexList starts = {0};
    parents->count = 0;
    for (size_t k = 0; k < children->count; k++) {
        uint32_t parent = children->items[k] / TREE_WIDTH;
        if (k == 0 || parent != children->items[k - 1] / TREE_WIDTH) {
            LIST_APPEND(parents, parent);
            LIST_APPEND(&starts, (uint32_t)k);
        }
    }
    LIST_APPEND(&starts, (uint32_t)children->count);
#pragma omp parallel for if (children->count > 64)
    for (size_t p = 0; p < parents->count; p++) {
        Node *node = &level[parents->items[p]];
        node_drift(node, now);
        for (size_t k = starts.items[p]; k < starts.items[p + 1]; k++) {
            Summary summary = measure(context, children->items[k]);
            node_set_child(node, (int)(children->items[k] % TREE_WIDTH), &summary);
        }
    }
    LIST_FREE(&starts);
}

void tree_refit(Tree *tree, const IndexList *leaves, int64_t now, LeafMeasure *measure,
                const void *context)
{
    IndexList changed[2] = {{0}};
    const IndexList *children = leaves;
    for (int level = 0; level < tree->levels; level++) {
        Node *nodes = &tree->nodes.items[tree->level_start[level]];
        refit_level(nodes, children, now, measure, context, &changed[level % 2]);
        children = &changed[level % 2];
        measure = node_summarize;
        context = nodes;
    }
    LIST_FREE(&changed[0]);
    LIST_FREE(&changed[1]);
}

size_t tree_lay_out(Tree *tree, size_t leaf_count)
{
    size_t total = 0, count = leaf_count;
    tree->leaf_count = leaf_count;
    tree->levels = 0;
    do {
        tree->level_start[tree->levels++] = total;
        count = MAX((count + TREE_WIDTH - 1) / TREE_WIDTH, 1);
        total += count;
    } while (count > 1);
    return total;
}

void tree_build(Tree *tree, size_t leaf_count, int64_t now, LeafMeasure *measure,
                const void *context)
{
    const size_t total = tree_lay_out(tree, leaf_count);
    LIST_RESIZE(&tree->nodes, total);
    for (size_t k = 0; k < total; k++)
        node_clear(&tree->nodes.items[k], now);

    IndexList all = {0};
    LIST_RESIZE(&all, leaf_count);
    for (size_t leaf = 0; leaf < leaf_count; leaf++)
        all.items[leaf] = (uint32_t)leaf;
    tree_refit(tree, &all, now, measure, context);
    LIST_FREE(&all);
}

void tree_drift(Tree *tree, int64_t now)
{
#pragma omp parallel for if (tree->nodes.count > 256)
    for (size_t k = 0; k < tree->nodes.count; k++)
        node_drift(&tree->nodes.items[k], now);
}

void tree_free(Tree *tree)
{
    LIST_FREE(&tree->nodes);
    *tree = (Tree){0};
}

int64_t tree_next_tick(const Tree *tree)
{
    return node_next_tick(tree_node(tree, tree->levels - 1, 0));
}

static void collect_due(const Tree *tree, int level, size_t index, int64_t now, IndexList *leaves)
{
    const Node *node = tree_node(tree, level, index);
    for (size_t child = 0; child < TREE_WIDTH; child++) {
        if (node->next[child] > now)
            continue;
        if (level == 0)
            LIST_APPEND(leaves, (uint32_t)(index * TREE_WIDTH + child));
        else
            collect_due(tree, level - 1, index * TREE_WIDTH + child, now, leaves);
    }
}

void tree_due_leaves(const Tree *tree, int64_t now, IndexList *leaves)
{
    leaves->count = 0;
    collect_due(tree, tree->levels - 1, 0, now, leaves);
}

typedef struct {
    const uint32_t *center;
    const float *half;
    int64_t now;
} Cube;

static void collect_near(const Tree *tree, int level, size_t node, const Cube *cube,
                         IndexList *leaves)
{
    for (size_t index = node * TREE_WIDTH; index < (node + 1) * TREE_WIDTH; index++) {
        Bounds bounds = tree_child_bounds(tree, level, index, cube->now);
        bool touches = true;
        for (int axis = 0; axis < 3; axis++)
            touches &= fabsf(cells_between(cube->center[axis], bounds.center[axis])) <=
                       padded_half(cube->half[axis] + bounds.half[axis]);
        if (touches && level == 0)
            LIST_APPEND(leaves, (uint32_t)index);
        else if (touches)
            collect_near(tree, level - 1, index, cube, leaves);
    }
}

void tree_leaves_near(const Tree *tree, const uint32_t center[3], const float half[3], int64_t now,
                      IndexList *leaves)
{
    collect_near(tree, tree->levels - 1, 0, &(Cube){center, half, now}, leaves);
}
