#include "problems/magnetized.h"

#include <string.h>

#include "physics/sph/settings.h"

void magnetized_shape(const Params *params, MhdState state, ProblemParticle *particle)
{
    memcpy(particle->velocity, state.velocity, sizeof state.velocity);
    memcpy(particle->field, state.field, sizeof state.field);
    particle->internal_energy = gas_internal_energy((GasState){state.density, 0, state.pressure},
                                                    eos_settings(params)->gamma);
}
