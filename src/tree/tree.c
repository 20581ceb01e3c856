#include "tree/tree.h"

#include <math.h>

/* Stays negative whatever is added to it. */
static const float no_width = -0x1p100F;

Summary summary_empty(void)
{
    return (Summary){
        .bounds = {.half = {no_width, no_width, no_width}, .reach = {no_width, no_width, no_width}},
        .next = INT64_MAX};
}

/* Joins boxes along one axis. */
static void join_intervals(const uint32_t *centers, const float *halves, const float *reaches,
                           int count, Bounds *joined, int axis)
{
    int first = 0;
    while (first < count && halves[first] < 0)
        first++;
    if (first == count)
        return;
    float low = 0, high = 0, reach = 0;
    for (int k = first; k < count; k++) {
        float offset = cells_between(centers[first], centers[k]);
        low = MIN(low, offset - halves[k]);
        high = MAX(high, offset + halves[k]);
    }
    int64_t middle = (int64_t)((low + high) / 2);
    for (int k = first; k < count; k++) {
        float offset = cells_between(centers[first], centers[k]) - (float)middle;
        reach = MAX(reach, fabsf(offset) + reaches[k]);
    }
    joined->center[axis] = centers[first] + (uint32_t)middle;
    joined->half[axis] = padded_half((high - low) / 2);
    joined->reach[axis] = padded_half(reach);
}

Bounds bounds_join(const Bounds *a, const Bounds *b)
{
    Bounds joined = summary_empty().bounds;
    for (int axis = 0; axis < 3; axis++)
        join_intervals((uint32_t[]){a->center[axis], b->center[axis]},
                       (float[]){a->half[axis], b->half[axis]},
                       (float[]){a->reach[axis], b->reach[axis]}, 2, &joined, axis);
    return joined;
}

bool bounds_contain(const Bounds *outer, const Bounds *inner)
{
    const float all_around = 0x1p31F;
    for (int axis = 0; axis < 3 && inner->half[0] >= 0; axis++) {
        float offset = fabsf(cells_between(outer->center[axis], inner->center[axis]));
        if (MIN(padded_half(offset + inner->half[axis]), all_around) > outer->half[axis] ||
            MIN(padded_half(offset + inner->reach[axis]), all_around) > outer->reach[axis])
            return false;
    }
    return true;
}

static void set_child(Node *node, int child, const Summary *summary)
{
    for (int axis = 0; axis < 3; axis++) {
        node->center[axis][child] = summary->bounds.center[axis];
        node->half[axis][child] = summary->bounds.half[axis];
        node->reach[axis][child] = summary->bounds.reach[axis];
        node->velocity[axis][child] = summary->velocity[axis];
        node->spread[axis][child] = summary->spread[axis];
    }
    node->next[child] = summary->next;
}

INLINE void drift_interval(const Node *node, int axis, int child, float elapsed, uint32_t *center,
                           float *half, float *reach)
{
    float swelling = node->spread[axis][child] * elapsed;
    *center =
        node->center[axis][child] + (uint32_t)(int32_t)(node->velocity[axis][child] * elapsed);
    *half = padded_half(node->half[axis][child] + swelling);
    *reach = padded_half(node->reach[axis][child] + swelling);
}

static void drift_node(Node *node, int64_t now)
{
    if (node->tick == now)
        return;
    float elapsed = (float)(now - node->tick);
    for (int axis = 0; axis < 3; axis++)
        for (int child = 0; child < TREE_WIDTH; child++)
            drift_interval(node, axis, child, elapsed, &node->center[axis][child],
                           &node->half[axis][child], &node->reach[axis][child]);
    node->tick = now;
}

static int64_t node_next_tick(const Node *node)
{
    int64_t next = INT64_MAX;
    for (int child = 0; child < TREE_WIDTH; child++)
        next = MIN(next, node->next[child]);
    return next;
}

/* A LeafMeasure for the level above: `context` is the first node of a level. */
static Summary summarize_node(const void *context, size_t index)
{
    const Node *node = (const Node *)context + index;
    Summary summary = summary_empty();
    summary.next = node_next_tick(node);
    for (int axis = 0; axis < 3; axis++) {
        join_intervals(node->center[axis], node->half[axis], node->reach[axis], TREE_WIDTH,
                       &summary.bounds, axis);
        float low = INFINITY, high = -INFINITY;
        for (int child = 0; child < TREE_WIDTH; child++) {
            if (node->half[axis][child] < 0)
                continue;
            low = MIN(low, node->velocity[axis][child] - node->spread[axis][child]);
            high = MAX(high, node->velocity[axis][child] + node->spread[axis][child]);
        }
        if (low <= high)
            summary_set_velocities(&summary, axis, low, high);
    }
    return summary;
}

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
        drift_node(node, now);
        for (size_t k = starts.items[p]; k < starts.items[p + 1]; k++) {
            Summary summary = measure(context, children->items[k]);
            set_child(node, (int)(children->items[k] % TREE_WIDTH), &summary);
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
        measure = summarize_node;
        context = nodes;
    }
    LIST_FREE(&changed[0]);
    LIST_FREE(&changed[1]);
}

void tree_build(Tree *tree, size_t leaf_count, int64_t now, LeafMeasure *measure,
                const void *context)
{
    size_t total = 0, count = leaf_count;
    tree->leaf_count = leaf_count;
    tree->levels = 0;
    do {
        tree->level_start[tree->levels++] = total;
        count = MAX((count + TREE_WIDTH - 1) / TREE_WIDTH, 1);
        total += count;
    } while (count > 1);
    LIST_RESIZE(&tree->nodes, total);

    Node blank = {.tick = now};
    Summary empty = summary_empty();
    for (int child = 0; child < TREE_WIDTH; child++)
        set_child(&blank, child, &empty);
    for (size_t k = 0; k < total; k++)
        tree->nodes.items[k] = blank;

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
        drift_node(&tree->nodes.items[k], now);
}

void tree_free(Tree *tree)
{
    LIST_FREE(&tree->nodes);
    *tree = (Tree){0};
}

static Bounds child_bounds(const Tree *tree, int level, size_t index, int64_t now)
{
    const Node *node = tree_node(tree, level, index / TREE_WIDTH);
    Bounds bounds;
    for (int axis = 0; axis < 3; axis++)
        drift_interval(node, axis, (int)(index % TREE_WIDTH), (float)(now - node->tick),
                       &bounds.center[axis], &bounds.half[axis], &bounds.reach[axis]);
    return bounds;
}

Bounds tree_bounds(const Tree *tree, size_t first, size_t count, int64_t now)
{
    if (count == 1)
        return child_bounds(tree, 0, first, now);
    Bounds bounds = summary_empty().bounds;
    for (size_t leaf = first, size; leaf < first + count; leaf += size) {
        int level = 0;
        for (size = 1; level + 1 < tree->levels && leaf % (size * TREE_WIDTH) == 0 &&
                       leaf + size * TREE_WIDTH <= first + count;
             size *= TREE_WIDTH)
            level++;
        Bounds part = child_bounds(tree, level, leaf / size, now);
        bounds = bounds_join(&bounds, &part);
    }
    return bounds;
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
        Bounds bounds = child_bounds(tree, level, index, cube->now);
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
