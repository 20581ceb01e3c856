/* What the module of star formation offers to later code. */
#ifndef ASPHODEL_PHYSICS_STAR_FORMATION_MODULE_H
#define ASPHODEL_PHYSICS_STAR_FORMATION_MODULE_H

#include "engine/simulation.h"
#include "physics/star_formation/settings.h"

/* With feedback: the local active stars whose supernovae are due. The caller frees the list. */
IndexList stars_exploding(const Simulation *sim);

/* How many supernovae each star has yet to set off. Whoever does that sets it to zero. */
float *stars_pending_supernovae(const Simulation *sim);

#endif
