#include "particles/quantity.h"

#include "base/memory.h"

const QuantityRow quantity_table[QUANTITY_COUNT] = {
    [QUANTITY_POSITION] = {"Coordinates", 3, .length = 1, .usual = true},
    [QUANTITY_VELOCITY] = {"Velocities", 3, .length = 1, .time = -1, .usual = true},
    [QUANTITY_MASS] = {"Masses", 1, .mass = 1, .usual = true},
    [QUANTITY_INTERNAL_ENERGY] = {"InternalEnergy", 1, .length = 2, .time = -2, .gas_only = true,
                                  .usual = true},
    [QUANTITY_DENSITY] = {"Density", 1, .length = -3, .mass = 1, .gas_only = true, .usual = true},
    [QUANTITY_SUPPORT_RADIUS] = {"SmoothingLength", 1, .length = 1, .gas_only = true,
                                 .usual = true},
    [QUANTITY_PRESSURE] = {"Pressure", 1, .length = -1, .mass = 1, .time = -2, .gas_only = true,
                           .usual = true},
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

QuantitySet quantities_of_type(QuantitySet set, int type)
{
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (quantity_table[q].gas_only && type != TYPE_GAS)
            set &= ~QUANTITY_BIT(q);
    return set;
}

char *quantity_names(QuantitySet set)
{
    char *names = memory_format("%s", "");
    for (Quantity q = 0; q < QUANTITY_COUNT; q++) {
        if (!(set & QUANTITY_BIT(q)))
            continue;
        char *longer = memory_format("%s%s%s", names, *names ? ", " : "", quantity_table[q].name);
        free(names);
        names = longer;
    }
    return names;
}
