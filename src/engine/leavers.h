/* What kernels need of engine/population.h. */
#ifndef ASPHODEL_ENGINE_LEAVERS_H
#define ASPHODEL_ENGINE_LEAVERS_H

#include "engine/pass.h"

/* In the stage after the kick. A sleeper's flags are stale. */
static inline bool is_leaving(const State *state, size_t i)
{
    return is_active(state, i) && state->particles.flags[i] & FLAG_REMOVE;
}

/* The forces just found go on pushing the neighbors of a gas particle for half of their next step.
 * To match that, one that leaves counts as it would be so many ticks later. */
static inline int64_t leaver_lead_ticks(const Particles *particles, size_t i)
{
    return particles->type[i] == TYPE_GAS ? particles->ended_ticks[i] / 2 : 0;
}

/* The same in internal units of time. */
static inline double leaver_lead(const State *state, size_t i)
{
    return (double)leaver_lead_ticks(&state->particles, i) * state->clock.tick;
}

#endif
