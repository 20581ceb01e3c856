/* Where the initial particles may lie, given the faces of the box. */
#ifndef ASPHODEL_PHYSICS_WALLS_PLACEMENT_H
#define ASPHODEL_PHYSICS_WALLS_PLACEMENT_H

#include "base/comm.h"
#include "particles/particle_set.h"

/* Collective. Refuses particles behind a face, but moves onto it those that are within rounding. */
bool walls_check_particles(MPI_Comm comm, const Params *params, ParticleSet *set, Error *error);

/* Collective. A layer of gas on a solid reflecting wall would coincide with its images, so the gas
 * is moved to leave half the distance between its layers there. */
void walls_make_room(MPI_Comm comm, const Params *params, ParticleSet *set);

#endif
