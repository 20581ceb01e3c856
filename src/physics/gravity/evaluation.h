/* Walks the tree for some leaves, and gives their particles what follows from the sums. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_EVALUATION_H
#define ASPHODEL_PHYSICS_GRAVITY_EVALUATION_H

#include "physics/gravity/self_gravity.h"

/* All set the potential. The first two set the length of the acceleration too, for the active
 * particles, and only the second adds it to their forces and limits their steps. */
typedef enum { FOR_PULL, FOR_FORCES, FOR_POTENTIAL } Purpose;

/* Collective. The tree is up to date. Returns the number of interactions. */
size_t evaluate_gravity(SelfGravity *gravity, Simulation *sim, const IndexList *leaves,
                        Purpose purpose);

#endif
