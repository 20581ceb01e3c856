#include "particles/quantity.h"

#include "base/memory.h"

const QuantityRow quantity_table[QUANTITY_COUNT] = {
    [QUANTITY_POSITION] = {"Coordinates", 3, .length = 1, .usual = true},
    [QUANTITY_VELOCITY] = {"Velocities", 3, .length = 1, .time = -1, .usual = true},
    [QUANTITY_MASS] = {"Masses", 1, .mass = 1, .usual = true},
    [QUANTITY_INTERNAL_ENERGY] = {"InternalEnergy", 1, .length = 2, .time = -2, .gas_only = true,
                                  .usual = true},
    [QUANTITY_DENSITY] = {"Density", 1, .length = -3, .mass = 1, .per_volume = true,
                          .gas_only = true, .usual = true},
    [QUANTITY_SUPPORT_RADIUS] = {"SmoothingLength", 1, .length = 1, .gas_only = true,
                                 .usual = true},
    [QUANTITY_PRESSURE] = {"Pressure", 1, .length = -1, .mass = 1, .time = -2, .per_volume = true,
                           .gas_only = true, .usual = true},
    [QUANTITY_TEMPERATURE] = {"Temperature", 1, .temperature = 1, .gas_only = true, .usual = true},
    [QUANTITY_POTENTIAL] = {"Potential", 1, .length = 2, .time = -2, .usual = true},
    [QUANTITY_ACCELERATION] = {"Acceleration", 3, .length = 1, .time = -2},
    [QUANTITY_HEATING_RATE] = {"RateOfChangeOfInternalEnergy", 1, .length = 2, .time = -3,
                               .gas_only = true},
    [QUANTITY_TIME_STEP] = {"TimeStep", 1, .time = 1},
    [QUANTITY_PARTITION] = {"PartitionOfUnity", 1, .gas_only = true, .usual = true},
    [QUANTITY_UNIT_GRADIENT] = {"GradientOfUnity", 1, .gas_only = true, .usual = true},
    [QUANTITY_NEIGHBORS] = {"Neighbors", 1, .gas_only = true, .usual = true},
    [QUANTITY_EXPECTED_NEIGHBORS] = {"ExpectedNeighbors", 1, .gas_only = true, .usual = true},
    [QUANTITY_REGION] = {"KernelRegion", 1, .gas_only = true, .usual = true},
};

const double *particle_set_dataset(const ParticleSet *set, const char *name)
{
    const double *const usual[QUANTITY_COUNT] = {
        [QUANTITY_POSITION] = (const double *)set->position,
        [QUANTITY_VELOCITY] = (const double *)set->velocity,
        [QUANTITY_MASS] = set->mass,
        [QUANTITY_INTERNAL_ENERGY] = set->internal_energy,
        [QUANTITY_DENSITY] = set->density,
    };
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (strcmp(name, quantity_table[q].name) == 0)
            return usual[q];
    for (size_t k = 0; k < set->extras.count; k++)
        if (strcmp(name, set->extras.rows[k].name) == 0)
            return set->extra_values[k];
    return NULL;
}
