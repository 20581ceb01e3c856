/* Plane walls at 0 and at the box size. To the Box, a walled axis is an open one. */
#ifndef ASPHODEL_PHYSICS_WALLS_WALLS_H
#define ASPHODEL_PHYSICS_WALLS_WALLS_H

#include "particles/motion.h"

typedef struct {
    WallKind kind;
    bool solid; /* it mirrors the gas */
    int axis;
    int inward; /* 1 at the low end of the axis, -1 at the high end */
    uint64_t position;
} Wall;

/* Ordered by axis, the low wall first. */
typedef struct {
    int count;
    Wall items[3 * WALL_SIDES];
    bool solid; /* whether any of them is */
    double restitution;
} Walls;

/* Suggests box.wall_pressure, and refuses keys for walls that the run does not have. */
bool walls_resolve_params(Params *params, Error *error);

/* Again whenever the box changes. */
Walls walls_create(const Params *params, const Box *box);

/* The narrowest gap between two solid walls, in the user's units; infinite if there is none. A
 * wider support would reach images of images. */
double walls_narrowest_gap(const Params *params);

/* In steps of a position; negative behind the wall. */
static inline int64_t wall_clearance(const Wall *wall, uint64_t position)
{
    return wall->inward * (int64_t)(position - wall->position);
}

/* Brings back those of the `active` particles that have ended their step behind a wall, and
 * appends their leaves to `moved`, in any order. */
void walls_reflect(const Walls *walls, Particles *particles, const IndexList *active,
                   IndexList *moved);

/* Collective. Refuses particles behind a wall, but moves onto it those that are within rounding. */
bool walls_check_particles(MPI_Comm comm, const Params *params, ParticleSet *set, Error *error);

/* Collective. A layer of gas on a solid reflecting wall would coincide with its images, so the gas
 * is moved to leave half the distance between its layers there. */
void walls_make_room(MPI_Comm comm, const Params *params, ParticleSet *set);

#endif
