#include "physics/sph/gas_now.h"

#include "base/lanes.h"

void LANES_NAME(read_energies)(const State *restrict state, const Hydro *restrict hydro,
                               size_t first, size_t count, double unit, double *restrict values)
{
    for (size_t k = 0; k < count; k++)
        values[k] = energy_now(state, hydro, first + k) * unit;
}

void LANES_NAME(read_densities)(const State *restrict state, const Hydro *restrict hydro,
                                size_t first, size_t count, double unit, double *restrict values)
{
    for (size_t k = 0; k < count; k++)
        values[k] = density_now(state, hydro, first + k) * unit;
}
