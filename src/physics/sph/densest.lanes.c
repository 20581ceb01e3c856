#include "base/lanes.h"
#include "physics/sph/densest_rule.h"

void LANES_NAME(flag_end_density)(const State *state, const void *constants, size_t i)
{
    const DensityLimit *limit = constants;
    if (float_column(state, limit->density, 0)[i] >= limit->end_density)
        state->particles.flags[i] |= FLAG_FINISH;
}
