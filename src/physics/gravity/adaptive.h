/* The force that keeps the energy when the softening of gas follows its support (Price & Monaghan
 * 2007). The potential energy then depends on each density, which acts like a pressure. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_ADAPTIVE_H
#define ASPHODEL_PHYSICS_GRAVITY_ADAPTIVE_H

#include "engine/pass.h"
#include "physics/sph/kernel.h"

typedef struct {
    Kernel kernel;
    Field density, grad_h;
    Field term; /* what takes the place of f P / rho^2 */
} Adaptive;

/* `slope` is the derivative of a gas particle's potential by the softening of its pairs. */
static inline void adaptive_set_term(const State *state, const Adaptive *adaptive, size_t i,
                                     double slope)
{
    /* A pair's softening takes half of the change in either support. */
    double support = state->particles.support[i];
    float density = float_column(state, adaptive->density, 0)[i];
    double by_density = support < state->support_law.largest
                            ? -state->support_law.exponent * support / density / 2
                            : 0;
    float_column(state, adaptive->term, 0)[i] =
        (float)(slope * by_density * float_column(state, adaptive->grad_h, 0)[i]);
}

/* Reads a record of the term. */
DECLARE_KERNEL(PairKernel, adaptive_accelerate);

#endif
