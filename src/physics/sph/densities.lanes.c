#include "base/lanes.h"
#include "physics/sph/hydro.h"

void LANES_NAME(adopt_density)(const State *state, const void *constants, size_t first,
                               size_t count)
{
    const Hydro *hydro = constants;
    memcpy(float_column(state, hydro->density, 0) + first,
           float_column(state, hydro->summed_density, 0) + first, count * sizeof(float));
}
