/* The limiter of Saitoh & Makino (2009): no particle sleeps through more than a few steps of a
 * neighbor, or a blast would run through cold gas before that gas has noticed. */
#ifndef ASPHODEL_ENGINE_LIMITER_H
#define ASPHODEL_ENGINE_LIMITER_H

#include "backend/cpu/neighborhood.h"
#include "engine/kick.h"

/* Collective, after begin_steps. Brings forward the ends of the steps around the active gas, and
 * refits the tree there. */
void limiter_wake_neighbors(Neighborhood *neighborhood, Particles *particles, Isa isa,
                            const Active *active, int64_t ratio);

/* The rest is between limiter.c and its pair loop. */

/* The particle at `index` among the local and halo ones has to be updated by `tick`. */
typedef struct {
    int64_t index, tick;
} Alarm;

typedef LIST_OF(Alarm) Alarms;

typedef struct {
    const Neighborhood *neighborhood;
    int64_t ratio;
    Alarms *alarms; /* one list per thread */
} Waking;

/* When the neighbors of an active particle have to be updated at the latest. */
static inline int64_t wake_tick(const State *state, size_t i, int64_t ratio)
{
    int64_t longest = ratio * (state->particles.step_end[i] - state->clock.now);
    return (state->clock.now | (longest - 1)) + 1;
}

typedef struct {
    GroupWork *set_alarms; /* its context is a Waking */
} LimiterLoop;

ISA_DECLARE(LimiterLoop, limiter_loop);

#endif
