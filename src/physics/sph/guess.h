#ifndef ASPHODEL_PHYSICS_SPH_GUESS_H
#define ASPHODEL_PHYSICS_SPH_GUESS_H

#include "particles/motion.h"

/* First values of the support, from the spacing within each leaf. */
void guess_supports(State *state, double neighbors, int64_t total_particles);

#endif
