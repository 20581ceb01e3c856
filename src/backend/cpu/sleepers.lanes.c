#include "engine/limiter.h"

#include <omp.h>

#include "physics/sph/record.h"

static void set_alarms(const void *context, const Group *group)
{
    const Waking *waking = context;
    const Neighborhood *neighborhood = waking->neighborhood;
    const State *state = neighborhood->state;
    Alarms *alarms = &waking->alarms[omp_get_thread_num()];
    const Targets targets = targets_of(neighborhood, group);
    uint32_t stride = (uint32_t)neighborhood->record_floats / GATHER_UNIT;
    int64_t ticks[LANES];
    for (int l = 0; l < LANES; l++)
        ticks[l] = wake_tick(state, group->target[l], waking->ratio);

    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        FOR_EACH_BIT (l, mask_bits(are_neighbors(&targets, &pair)) & ((1U << group->count) - 1)) {
            size_t j = candidates_of(group, round)[l] / stride;
            /* A halo record may date from before its particle's new step, so its owner decides. */
            if (j >= state->particles.count || state->particles.step_end[j] > ticks[l])
                LIST_APPEND(alarms, (Alarm){(int64_t)j, ticks[l]});
        }
    }
}

const LimiterLoop LANES_NAME(limiter_loop) = {set_alarms};
