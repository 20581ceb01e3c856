#include "backend/cpu/sleepers.h"

#include <omp.h>

#include "backend/cpu/halo.h"
#include "engine/pairs.h"
#include "engine/ticks.h"

/* Only its owner knows when the step of a particle of the halo ends. */
static void request(const Neighborhood *neighborhood, size_t record, int64_t tick,
                    WakeRequests *requests)
{
    const RecordPool *pool = &neighborhood->pool;
    if (record / LEAF_SIZE >= pool->slots) {
        LIST_APPEND(requests, wake_request_at(neighborhood->domain,
                                              halo_place_of(neighborhood, record), tick));
        return;
    }
    uint32_t j = pool->leaf_in_slot[record / LEAF_SIZE] * LEAF_SIZE + record % LEAF_SIZE;
    if (neighborhood->state->particles.step_end[j] > tick)
        LIST_APPEND(requests, (WakeRequest){tick, j, neighborhood->domain->exchange.rank});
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
        FOR_EACH_BIT (l, mask_bits(are_neighbors(&targets, &pair)) & ((1U << group->count) - 1))
            request(neighborhood, candidates_of(group, round)[l] / stride, ticks[l], requests);
    }
}
