/* The default softening of a cosmological run. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_SOFTENING_H
#define ASPHODEL_PHYSICS_GRAVITY_SOFTENING_H

#include "engine/module.h"

/* The Module's `prepare`. */
bool softening_suggest(MPI_Comm comm, Params *params, ParticleSet *set, Error *error);

#endif
