/* What the engine does for the bodies of a plan. */
#ifndef ASPHODEL_ENGINE_BODIES_H
#define ASPHODEL_ENGINE_BODIES_H

#include "engine/simulation.h"

/* Collective. Gives every rank the particles of `set` that are to be bodies, in their order. */
void bodies_take(Simulation *sim, const ParticleSet *set);

/* That which asks for the shortest step; NULL if there is none. */
const Body *bodies_most_urgent(const Simulation *sim);

/* The tick by which they want the next step, even if no particle is active in it. */
int64_t bodies_next_tick(const Simulation *sim);

#endif
