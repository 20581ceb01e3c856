/* Tells particles that fill a periodic box from a cloud whose file merely has a box size. */
#ifndef ASPHODEL_SETUP_FILLING_H
#define ASPHODEL_SETUP_FILLING_H

#include "base/error.h"
#include "particles/particle_set.h"

/* Collective. Refuses particles that form a cloud in their periodic box, and else says that it is
 * periodic. It looks at counts and extremes alone, so the answer is the same on any ranks. */
bool setup_check_filling(MPI_Comm comm, const Params *params, const ParticleSet *set, Error *error);

#endif
