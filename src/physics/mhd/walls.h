/* Which walls conduct. */
#ifndef ASPHODEL_PHYSICS_MHD_WALLS_H
#define ASPHODEL_PHYSICS_MHD_WALLS_H

#include "particles/particle_set.h"
#include "physics/mhd/magnetic.h"
#include "physics/mhd/settings.h"

/* Collective. Suggests mhd.walls from the first field. */
void magnetic_walls_suggest(MPI_Comm comm, Params *params, const ParticleSet *set);

MagneticWalls magnetic_walls(const Params *params);

#endif
