#include "engine/motion_totals.h"

void sum_motion_device(const State *state, const void *constants, size_t index, double *values)
{
    LeafSample leaf;
    sample_leaf_on_device(state, constants, index, &leaf, values);
}
