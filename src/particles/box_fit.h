/* Chooses the box and the internal units for a set of particles, and keeps the box around them. */
#ifndef ASPHODEL_PARTICLES_BOX_FIT_H
#define ASPHODEL_PARTICLES_BOX_FIT_H

#include "base/comm.h"
#include "particles/occupied.h"
#include "particles/particle_set.h"

/* Collective. `least_extent` and `duration` are in the user's units, and `gravity_constant` is 0
 * without self-gravity. */
Box box_fit(MPI_Comm comm, const ParticleSet *set, double least_extent, double duration,
            double gravity_constant);

/* Raises the unit of speed, if need be, to suit a sound speed that box_fit could not know. */
void box_allow_speed(Box *box, double speed);

void box_double_range(Box *box, Particles *particles);

/* Of the range of the open axes, about a middle in steps of a position. */
typedef struct {
    int halvings;
    double middle[3];
} Shrinking;

/* Collective. None, unless the particles take up little of the range. */
Shrinking box_plan_shrinking(MPI_Comm comm, const Box *box, const Params *params,
                             const Occupied *mine);

/* A sort has to follow. */
void box_shrink(State *state, const Shrinking *shrinking);

/* The faces whose WallKind has its bit set in `kinds`. They hold until the box changes. */
Faces box_faces(const Box *box, const Params *params, unsigned kinds);

#endif
