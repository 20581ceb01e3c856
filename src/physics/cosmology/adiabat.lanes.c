#include "physics/cosmology/adiabat.h"

#include "base/lanes.h"

void LANES_NAME(follow_adiabat)(const State *state, const void *constants, size_t i)
{
    const Adiabat *adiabat = constants;
    double energy = predict_field(state, adiabat->energy, 0, i);
    next_rate_column(state, adiabat->energy, 0)[i] +=
        (float)((5 - 3 * adiabat->gamma) * state->frame.rate * energy);
}
