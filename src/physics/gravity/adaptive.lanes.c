#include "physics/gravity/adaptive.h"

#include "engine/pairs.h"
#include "physics/sph/kernel_shape.h"

void LANES_NAME(adaptive_accelerate)(const State *state, const void *constants, const Group *group)
{
    const Kernel kernel = ((const Adaptive *)constants)->kernel;
    const Targets targets = targets_of(state, group);
    Lanes own[4], other[4];
    gather_fields(targets.records, group->own_offset, 0, own);
    Vector sum = {{0}, {0}, {0}};
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        gather_fields(targets.records, candidates_of(group, round), 0, other);
        Lanes push = own[0] * kernel_slope(&kernel, pair.distance, targets.place.inverse_support) +
                     other[0] * kernel_slope(&kernel, pair.distance, pair.inverse_support);
        sum = vector_add_scaled(sum, pair.mass * (push * inverse_distance(pair.distance)),
                                pair.separation);
    }
    add_acceleration(state, group, sum);
}
