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

INLINE Source source_of_nodes(const TreeArrays *tree, const uint32_t *nodes)
{
    enum { STRIDE = sizeof(Multipole) / sizeof(float) / GATHER_UNIT };
    const float *floats = (const float *)tree->multipoles;
    uint32_t offsets[LANES];
    lanes_store(offsets, (Lanes)(lanes_load_int(nodes) * STRIDE));
    Lanes f[8], g[8];
    lanes_gather8(floats, offsets, f);
    lanes_gather8(floats + 8, offsets, g);
    return (Source){.cell = {(IntLanes)f[0], (IntLanes)f[1], (IntLanes)f[2]},
                    .radius = f[3],
                    .trace = f[4],
                    .least_softening = f[5],
                    .most_softening = f[6],
                    .mass = f[7],
                    .fraction = {g[0], g[1], g[2]},
                    .second = {g[3], g[4], f[4] - g[3] - g[4], g[5], g[6], g[7]}};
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

/* 1 / sqrt(x) within 1e-6, by two Newton steps from a guess in the bits (with the constants of
 * Kadlec 2010). The divider would hold up the loops, and the processors' own estimates differ
 * between makers. */
INLINE Lanes inverse_root(Lanes x)
{
    const float scale = 0.703952253F;
    Lanes y = (Lanes)(0x5f1ffff9 - ((IntLanes)x >> 1));
    y *= 2.38924456F - x * y * y;
    return y * (1.5000003F * scale - 0.5F * scale * scale * scale * x * y * y);
}

/* The larger of the two; or, where they change, their mean, which has a derivative. */
INLINE Lanes pair_softening(float own, Lanes other, bool adaptive)
{
    return adaptive ? 0.5F * (own + other) : (Lanes)lanes_max(other, lanes_all(own));
}

#endif
