#include "backend/cpu/sleepers.h"

#include <omp.h>

#include "engine/pairs.h"
#include "engine/ticks.h"

/* `j` counts the local particles, and then those of the halo. */
static WakeRequest request_to_owner(const Neighborhood *neighborhood, size_t j, int64_t tick)
{
    int64_t leaf = neighborhood->global_leaf.items[j / LEAF_SIZE];
    const Segment *segment = domain_segment_of(neighborhood->domain, leaf);
    size_t index = segment_local_index(segment, leaf * LEAF_SIZE + (int64_t)(j % LEAF_SIZE));
    return (WakeRequest){tick, (uint32_t)index, segment->rank};
}

void LANES_NAME(list_sleepers)(const void *context, const Group *group)
{
    const SleeperSweep *sweep = context;
    const Neighborhood *neighborhood = sweep->neighborhood;
    const State *state = neighborhood->state;
    WakeRequests *requests = &sweep->requests[omp_get_thread_num()];
    const Targets targets = targets_of(state, group);
    uint32_t stride = (uint32_t)neighborhood->record->floats / GATHER_UNIT;
    int64_t ticks[LANES];
    for (int l = 0; l < LANES; l++)
        ticks[l] = wake_tick(state, group->target[l], sweep->ratio);

    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        FOR_EACH_BIT (l, mask_bits(are_neighbors(&targets, &pair)) & ((1U << group->count) - 1)) {
            uint32_t j = candidates_of(group, round)[l] / stride;
            /* Only its owner knows when the step of a particle of the halo ends. */
            if (j >= state->particles.count)
                LIST_APPEND(requests, request_to_owner(neighborhood, j, ticks[l]));
            else if (state->particles.step_end[j] > ticks[l])
                LIST_APPEND(requests,
                            (WakeRequest){ticks[l], j, neighborhood->domain->exchange.rank});
        }
    }
}
