/* The boxes in the nodes of a tree. This is compiled for the GPU too. */
#include "tree/tree.h"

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

void node_set_child(Node *node, int child, const Summary *summary)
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

void node_drift(Node *node, int64_t now)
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

int64_t node_next_tick(const Node *node)
{
    int64_t next = INT64_MAX;
    for (int child = 0; child < TREE_WIDTH; child++)
        next = MIN(next, node->next[child]);
    return next;
}

Summary node_summarize(const void *context, size_t index)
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

void node_clear(Node *node, int64_t now)
{
    const Summary empty = summary_empty();
    for (int child = 0; child < TREE_WIDTH; child++)
        node_set_child(node, child, &empty);
    node->tick = now;
}

Bounds tree_child_bounds(const Tree *tree, int level, size_t index, int64_t now)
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
        return tree_child_bounds(tree, 0, first, now);
    Bounds bounds = summary_empty().bounds;
    for (size_t leaf = first, size; leaf < first + count; leaf += size) {
        int level = 0;
        for (size = 1; level + 1 < tree->levels && leaf % (size * TREE_WIDTH) == 0 &&
                       leaf + size * TREE_WIDTH <= first + count;
             size *= TREE_WIDTH)
            level++;
        Bounds part = tree_child_bounds(tree, level, leaf / size, now);
        bounds = bounds_join(&bounds, &part);
    }
    return bounds;
}
