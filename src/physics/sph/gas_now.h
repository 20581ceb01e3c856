/* The present energy and density of gas. Each row of statistics reads both of all particles, so
 * they also have vector loops. */
#ifndef ASPHODEL_PHYSICS_SPH_GAS_NOW_H
#define ASPHODEL_PHYSICS_SPH_GAS_NOW_H

#include "engine/motion_totals.h"
#include "physics/sph/hydro.h"

/* The field, which is the internal energy only of an ideal gas. */
INLINE double energy_now(const State *state, const Hydro *hydro, size_t i)
{
    return predict_by_rate(state, hydro->energy, 0, i, time_since_update(state, i));
}

INLINE float density_now(const State *state, const Hydro *hydro, size_t i)
{
    float summed = predict_per_volume(state, hydro->density, 0, i, time_asleep(state, i));
    return shepard_density(state, hydro, i, summed);
}

INLINE double internal_energy_now(const State *state, const Hydro *hydro, size_t i)
{
    return eos_internal_energy(&hydro->eos, density_now(state, hydro, i),
                               energy_now(state, hydro, i));
}

/* Writes one of the first two, times `unit`, for the particles [first, first + count) of any type.
 */
typedef void GasReader(const State *state, const Hydro *hydro, size_t first, size_t count,
                       double unit, double *values);

DECLARE_KERNEL(GasReader, read_energies);
DECLARE_KERNEL(GasReader, read_densities);

typedef struct {
    Hydro hydro;
    MotionUnits units;
    double unit; /* of the quantity */
} GasSurvey;

/* Of a leaf, for the statistics. */
DECLARE_DEVICE_KERNEL(LeafKernel, sum_thermal_energy);
DECLARE_DEVICE_KERNEL(LeafKernel, find_largest_density);

#endif
