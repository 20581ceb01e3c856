/* A tree of boxes over a sequence of leaves, sixteen children to a node.
 *
 * Boxes move and swell with the velocities of what they hold, so a node stays true until one of its
 * particles is updated. The tree only narrows searches down, and its shape changes no result. All
 * lengths are in cells and wrap around; times are in ticks. */
#ifndef ASPHODEL_TREE_TREE_H
#define ASPHODEL_TREE_TREE_H

#include <math.h>

#include "base/isa.h"
#include "particles/particles.h"

enum { TREE_WIDTH = 16, TREE_LEVELS = 8 };

/* Two boxes about one center: around the positions of gas, and around its support spheres. */
typedef struct {
    uint32_t center[3];
    float half[3], reach[3]; /* half widths; negative without gas */
} Bounds;

typedef struct {
    Bounds bounds;
    float velocity[3], spread[3]; /* every particle keeps within `spread` of `velocity` */
    int64_t next;                 /* the earliest end of a step, of any type of particle */
} Summary;

typedef struct {
    _Alignas(CACHE_LINE) uint32_t center[3][TREE_WIDTH];
    float half[3][TREE_WIDTH], reach[3][TREE_WIDTH];
    float velocity[3][TREE_WIDTH], spread[3][TREE_WIDTH];
    int64_t next[TREE_WIDTH];
    int64_t tick; /* at which the boxes hold as they stand */
} Node;

/* Starts as {0}. Level 0 holds the leaves' boxes, and the last level has one node. */
typedef struct {
    LIST_OF(Node) nodes;
    size_t level_start[TREE_LEVELS];
    int levels;
    size_t leaf_count;
} Tree;

typedef Summary LeafMeasure(const void *context, size_t leaf);

static inline float cells_between(uint32_t from, uint32_t to)
{
    return (float)(int32_t)(to - from);
}

/* Of no particles at all. */
Summary summary_empty(void);

static inline Summary summary_at_rest(const Bounds *bounds)
{
    return (Summary){.bounds = *bounds, .next = INT64_MAX};
}

Bounds bounds_join(const Bounds *a, const Bounds *b);
bool bounds_contain(const Bounds *outer, const Bounds *inner);
/* A half width that allows for the rounding of centers and of single precision. */
static inline float padded_half(float half)
{
    return half * 1.000001F + 2;
}

static inline void summary_set_velocities(Summary *summary, int axis, float low, float high)
{
    summary->velocity[axis] = (low + high) / 2;
    summary->spread[axis] = (high - low) / 2 + 1e-6F * (fabsf(low) + fabsf(high));
}

void node_clear(Node *node, int64_t now);
void node_set_child(Node *node, int child, const Summary *summary);
/* Moves its boxes to `now`. */
void node_drift(Node *node, int64_t now);
int64_t node_next_tick(const Node *node);
/* A LeafMeasure for the level above: `context` is the first node of a level. */
Summary node_summarize(const void *context, size_t index);

/* Sets all but the nodes, and returns how many of those it needs. */
size_t tree_lay_out(Tree *tree, size_t leaf_count);
void tree_build(Tree *tree, size_t leaf_count, int64_t now, LeafMeasure *measure,
                const void *context);
/* Measures `leaves` again. Its cost follows their number. */
void tree_refit(Tree *tree, const IndexList *leaves, int64_t now, LeafMeasure *measure,
                const void *context);
/* Moves all boxes to `now`, which spares the walks of a large step that work. */
void tree_drift(Tree *tree, int64_t now);
void tree_free(Tree *tree);

static inline const Node *tree_node(const Tree *tree, int level, size_t index)
{
    return &tree->nodes.items[tree->level_start[level] + index];
}

/* Of the `index`-th of all children on a level. */
Bounds tree_child_bounds(const Tree *tree, int level, size_t index, int64_t now);
/* Around the leaves [first, first + count). */
Bounds tree_bounds(const Tree *tree, size_t first, size_t count, int64_t now);

int64_t tree_next_tick(const Tree *tree);
/* The leaves in which a step ends at or before `now`. */
void tree_due_leaves(const Tree *tree, int64_t now, IndexList *leaves);
/* Appends the leaves whose gas may be within `half` of `center` along every axis. */
void tree_leaves_near(const Tree *tree, const uint32_t center[3], const float half[3], int64_t now,
                      IndexList *leaves);

#endif
