/* The force that keeps the energy when the softening of gas follows its support (Price & Monaghan
 * 2007). The potential energy then depends on each density, which acts like a pressure. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_ADAPTIVE_H
#define ASPHODEL_PHYSICS_GRAVITY_ADAPTIVE_H

#include "physics/sph/hydro.h"

/* Sets a gas particle's softening_term. `slope` is the derivative of its potential by the softening
 * of its pairs. */
void adaptive_set_term(State *state, size_t i, double slope);

/* Collective. Adds to next_acceleration of the active `gas`. */
void adaptive_accelerate(Hydro *hydro, Isa isa, const IndexList *gas);

/* The context of both is the Hydro. */
typedef struct {
    LeafDescriber *describe;
    GroupWork *accelerate;
} AdaptiveLoop;

ISA_DECLARE(AdaptiveLoop, adaptive_loop);

#endif
