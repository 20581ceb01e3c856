#include "physics/gravity/adaptive.h"

void adaptive_set_term(State *state, size_t i, double slope)
{
    Particles *particles = &state->particles;
    /* A pair's softening takes half of the change in either support. */
    double support = particles->support[i];
    double by_density = support < state->support_law.largest
                            ? -state->support_law.exponent * support / particles->density[i] / 2
                            : 0;
    particles->softening_term[i] = (float)(slope * by_density * particles->grad_h[i]);
}

/* Borrows the neighborhood, with records of its own. */
void adaptive_accelerate(Hydro *hydro, Isa isa, const IndexList *gas)
{
    const AdaptiveLoop *loop = ISA_PICK(isa, adaptive_loop);
    Neighborhood *neighborhood = hydro->neighborhood;
    LeafDescriber *of_scheme = neighborhood->describe;
    neighborhood->describe = loop->describe;
    neighborhood_invalidate_all(neighborhood);
    neighborhood_sweep(neighborhood, gas, 1, true, loop->accelerate, hydro);
    neighborhood->describe = of_scheme;
    neighborhood_invalidate_all(neighborhood);
}
