/* Nodes and particles in lanes; for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_SOURCE_H
#define ASPHODEL_PHYSICS_GRAVITY_SOURCE_H

#include "base/lanes.h"
#include "physics/gravity/loops.h"

typedef struct {
    IntLanes cell[3];
    Lanes fraction[3];
    Lanes mass, least_softening, most_softening;
    Lanes radius, trace, second[SYMMETRIC];
} Source;

/* Loops over nodes are split into stages, each of which runs over a block of this many. A stage is
 * then short enough for the processor to overlap the roots and divisions of several vectors. */
enum { NODE_BLOCK = ON_DEVICE ? 1 : 8 * LEAF_SIZE };

/* The targets [first, end) of a group. */
typedef struct {
    int first, end;
} TargetRange;

enum { MOST_TARGETS_SERVED = ON_DEVICE ? 1 : LEAF_SIZE };

/* By one call of the loops. */
INLINE TargetRange targets_served(const TreeArrays *tree, const TargetGroup *group)
{
    return ON_DEVICE ? (TargetRange){tree->target, tree->target + 1}
                     : (TargetRange){0, group->count};
}

/* A GPU has those of all leaves at hand. */
INLINE const MassPoints *points_in(const TreeArrays *tree, uint32_t leaf)
{
    return ON_DEVICE ? &tree->points.imported[leaf] : points_of_leaf(&tree->points, leaf);
}

/* The halves of their Multipoles. */
INLINE void gather_nodes(const TreeArrays *tree, const uint32_t *nodes, int half, Lanes out[8])
{
    enum { STRIDE = sizeof(Multipole) / sizeof(float) / GATHER_UNIT };
    uint32_t offsets[LANES];
#pragma GCC unroll 16
    for (int l = 0; l < LANES; l++)
        offsets[l] = nodes[l] * STRIDE;
    lanes_gather8((const float *)tree->multipoles + 8 * half, offsets, out);
}

/* Without fractions and second moments. */
INLINE Source outline_of_nodes(const TreeArrays *tree, const uint32_t *nodes)
{
    Lanes f[8];
    gather_nodes(tree, nodes, 0, f);
    return (Source){.cell = {(IntLanes)f[0], (IntLanes)f[1], (IntLanes)f[2]},
                    .radius = f[3],
                    .trace = f[4],
                    .least_softening = f[5],
                    .most_softening = f[6],
                    .mass = f[7]};
}

INLINE Source source_of_nodes(const TreeArrays *tree, const uint32_t *nodes)
{
    Source source = outline_of_nodes(tree, nodes);
    Lanes g[8];
    gather_nodes(tree, nodes, 1, g);
    source.fraction[0] = g[0], source.fraction[1] = g[1], source.fraction[2] = g[2];
    Lanes *q = source.second;
    q[XX] = g[3], q[YY] = g[4], q[ZZ] = source.trace - g[3] - g[4];
    q[XY] = g[5], q[XZ] = g[6], q[YZ] = g[7];
    return source;
}

INLINE Source source_of_points(const MassPoints *points, int first)
{
    Source source = {.mass = lanes_load(points->mass + first),
                     .most_softening = lanes_load(points->softening + first)};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        source.cell[axis] = lanes_load_int(points->cell[axis] + first);
        source.fraction[axis] = lanes_load(points->fraction[axis] + first);
    }
    return source;
}

INLINE Vector cell_lengths(const TreeArrays *tree)
{
    const Box *box = tree->box;
    return (Vector){lanes_all(box_cell(box, 0)), lanes_all(box_cell(box, 1)),
                    lanes_all(box_cell(box, 2))};
}

/* From target t to the nearest image of the source, to within a cell unless `exact`. */
INLINE Vector separation_from(const TargetGroup *group, int t, const Source *source, Vector cell,
                              bool exact)
{
    Lanes apart[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        apart[axis] = lanes_from_int(source->cell[axis] - group->points.cell[axis][t]);
        if (exact)
            apart[axis] += source->fraction[axis] - group->points.fraction[axis][t];
    }
    return (Vector){apart[0] * cell.x, apart[1] * cell.y, apart[2] * cell.z};
}

/* The same for a compact group, in fewer operations, given the separation from its first target. */
INLINE Vector quick_separation(const TargetGroup *group, int t, Vector from_first)
{
    return (Vector){from_first.x - group->offset[0][t], from_first.y - group->offset[1][t],
                    from_first.z - group->offset[2][t]};
}

/* From the middle of the group. */
INLINE Vector separation_from_middle(const TargetGroup *group, Vector from_first)
{
    return (Vector){from_first.x - group->middle[0], from_first.y - group->middle[1],
                    from_first.z - group->middle[2]};
}

/* 1 / r and its square. */
typedef struct {
    Lanes inverse, squared;
} Nearness;

/* The divider works beside the other units, and beats Newton's iteration on them. The processors'
 * own estimates differ between makers. */
INLINE Nearness nearness_at(Lanes distance_squared)
{
    Lanes squared = 1 / distance_squared;
    return (Nearness){lanes_sqrt(squared), squared};
}

/* The larger of the two; or, where they change, their mean, which has a derivative. */
INLINE Lanes pair_softening(float own, Lanes other, bool adaptive)
{
    return adaptive ? 0.5F * (own + other) : (Lanes)lanes_max(other, lanes_all(own));
}

#endif
