#include "physics/gravity/potential.h"

void sum_potential_energy_device(const State *state, const void *constants, size_t index,
                                 double *values)
{
    const PotentialSurvey *survey = constants;
    LeafSample leaf;
    double unused[MOTION_TOTALS], per_mass[LEAF_SIZE] = {0};
    sample_leaf_on_device(state, &survey->units, index, &leaf, unused);
    for (size_t k = 0; k < leaf.count; k++)
        per_mass[k] = potential_of_fields(&survey->external, state, leaf.first + k,
                                          leaf.position[k], share_of_pairs(&leaf));
    *values = mass_weighted_sum(&leaf, per_mass);
}
