#include "physics/sph/gas_now.h"

void sum_thermal_energy_device(const State *state, const void *constants, size_t index,
                               double *values)
{
    const GasSurvey *survey = constants;
    LeafSample leaf;
    double unused[MOTION_TOTALS], per_mass[LEAF_SIZE] = {0};
    sample_leaf_on_device(state, &survey->units, index, &leaf, unused);
    FOR_EACH_BIT (k, gas_in_leaf(&state->particles, index))
        per_mass[k] = internal_energy_now(state, &survey->hydro, leaf.first + k) * survey->unit;
    *values = mass_weighted_sum(&leaf, per_mass);
}

void find_largest_density_device(const State *state, const void *constants, size_t index,
                                 double *values)
{
    const GasSurvey *survey = constants;
    double largest = 0;
    FOR_EACH_BIT (k, gas_in_leaf(&state->particles, index)) {
        const double density =
            density_now(state, &survey->hydro, index * LEAF_SIZE + k) * survey->unit;
        largest = MAX(largest, density);
    }
    *values = largest;
}
