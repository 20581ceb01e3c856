/* Walks the tree for some leaves, and gives their particles what follows from the sums. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_EVALUATION_H
#define ASPHODEL_PHYSICS_GRAVITY_EVALUATION_H

#include "physics/gravity/effects.h"
#include "physics/gravity/self_gravity.h"

/* Collective. The tree is up to date. Returns the number of interactions. */
size_t evaluate_gravity(SelfGravity *gravity, Simulation *sim, const IndexList *leaves,
                        Purpose purpose);

#endif
