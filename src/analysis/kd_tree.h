/* A k-d tree (Bentley 1975) over some of a rank's particles. It halves their number at each level,
 * so it stays shallow however they cluster. */
#ifndef ASPHODEL_ANALYSIS_KD_TREE_H
#define ASPHODEL_ANALYSIS_KD_TREE_H

#include "analysis/matter.h"

typedef struct {
    double position[3];
    size_t member; /* its index in the Matter */
} KdPoint;

/* Those of no points have low > high. */
typedef struct {
    double low[3], high[3];
} Bounds;

typedef struct {
    Bounds bounds;
    size_t first, count; /* its points */
} KdNode;

/* The children of node k are 2 k and 2 k + 1, and all leaves are at the same depth. */
enum { KD_ROOT = 1 };

/* Fewer points than this are not worth a thread's task. */
enum { KD_TASK_POINTS = 4096 };

typedef struct {
    double period[3];
    KdPoint *points;
    KdNode *nodes;
    size_t first_leaf; /* there are twice as many nodes, with the unused node 0 */
} KdTree;

KdTree kd_tree_build(const Matter *matter, int type);
void kd_tree_free(KdTree *tree);

static inline bool kd_is_leaf(const KdTree *tree, size_t node)
{
    return node >= tree->first_leaf;
}

static inline Bounds bounds_of_point(const double position[3])
{
    return (Bounds){{position[0], position[1], position[2]},
                    {position[0], position[1], position[2]}};
}

static inline void bounds_include(Bounds *bounds, const double position[3])
{
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = MIN(bounds->low[axis], position[axis]);
        bounds->high[axis] = MAX(bounds->high[axis], position[axis]);
    }
}

/* Of the nearest images; INFINITY if one is empty. Rounding is monotonic, so no two points within
 * the bounds come out nearer, and the shape of a tree cannot decide a link. */
INLINE double squared_gap(const double period[3], const Bounds *a, const Bounds *b)
{
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double direct = MAX(a->low[axis] - b->high[axis], b->low[axis] - a->high[axis]);
        double across = MAX(a->high[axis] - b->low[axis], b->high[axis] - a->low[axis]);
        double gap = MAX(MIN(direct, period[axis] - across), 0);
        sum += gap * gap;
    }
    return sum;
}

INLINE double squared_distance(const double period[3], const double a[3], const double b[3])
{
    const Bounds first = bounds_of_point(a), second = bounds_of_point(b);
    return squared_gap(period, &first, &second);
}

/* From a position to a node. */
INLINE double kd_squared_gap(const KdTree *tree, size_t node, const double position[3])
{
    const Bounds point = bounds_of_point(position);
    return squared_gap(tree->period, &point, &tree->nodes[node].bounds);
}

static inline int bounds_longest_axis(const Bounds *bounds)
{
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (bounds->high[axis] - bounds->low[axis] > bounds->high[longest] - bounds->low[longest])
            longest = axis;
    return longest;
}

#define FOR_EACH_POINT(point, tree, node)                                                          \
    for (const KdPoint *point = (tree)->points + (tree)->nodes[node].first,                        \
                       *point##_end = (point) + (tree)->nodes[node].count;                         \
         (point) < point##_end; (point)++)

#endif
