#include "analysis/kd_tree.h"

#include "base/random.h"

enum { MOST_IN_LEAF = 12 };

static Bounds bounds_of(const KdTree *tree, size_t node)
{
    Bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    FOR_EACH_POINT (point, tree, node)
        bounds_include(&bounds, point->position);
    return bounds;
}

/* Hoare's FIND: leaves the lower half of the points first. Equal ones go to either side, and the
 * pivots are random, so no arrangement makes it slow. */
static void split_at_median(KdPoint *points, int64_t count, int axis)
{
    Random stream = {.id = (uint64_t)count};
    for (int64_t low = 0, high = count - 1; low < high;) {
        uint64_t pick = random_bits(&stream) % (uint64_t)(high - low + 1);
        double pivot = points[low + (int64_t)pick].position[axis];
        int64_t up = low, down = high;
        while (up <= down) {
            while (points[up].position[axis] < pivot)
                up++;
            while (points[down].position[axis] > pivot)
                down--;
            if (up <= down) {
                KdPoint other = points[up];
                points[up++] = points[down];
                points[down--] = other;
            }
        }
        low = down < count / 2 ? up : low;
        high = up > count / 2 ? down : high;
    }
}

static void build(KdTree *tree, size_t node, size_t first, size_t count)
{
    KdNode *own = &tree->nodes[node];
    *own = (KdNode){.first = first, .count = count};
    own->bounds = bounds_of(tree, node);
    if (kd_is_leaf(tree, node))
        return;
    split_at_median(tree->points + first, (int64_t)count, bounds_longest_axis(&own->bounds));
#pragma omp task if (count > KD_TASK_POINTS)
    build(tree, 2 * node, first, count / 2);
    build(tree, 2 * node + 1, first + count / 2, count - count / 2);
}

KdTree kd_tree_build(const Matter *matter, int type)
{
    size_t count = 0;
    for (size_t i = 0; i < matter->count; i++)
        count += matter->members[i].type == type;
    KdTree tree = {.points = NEW_ARRAY(KdPoint, count), .first_leaf = KD_ROOT};
    memcpy(tree.period, matter->period, sizeof tree.period);
    KdPoint *point = tree.points;
    for (size_t i = 0; i < matter->count; i++) {
        const double *position = matter->members[i].position;
        if (matter->members[i].type == type)
            *point++ = (KdPoint){{position[0], position[1], position[2]}, i};
    }
    while (tree.first_leaf * MOST_IN_LEAF < count)
        tree.first_leaf *= 2;
    tree.nodes = NEW_ARRAY(KdNode, 2 * tree.first_leaf);
#pragma omp parallel
#pragma omp single
    build(&tree, KD_ROOT, 0, count);
    return tree;
}

void kd_tree_free(KdTree *tree)
{
    free(tree->points);
    free(tree->nodes);
}
