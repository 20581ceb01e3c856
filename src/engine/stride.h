/* A stride is a stretch of time at whose end all steps end, though no output is due. A run takes
 * them if its frame expands, or if a module sets Plan.longest_stride, for work that needs all
 * particles at once. Each is a power of two of ticks, and starts at a multiple of its length. With
 * global steps, each step is one. */
#ifndef ASPHODEL_ENGINE_STRIDE_H
#define ASPHODEL_ENGINE_STRIDE_H

#include "engine/simulation.h"

/* Whether the present step ends one, so that all particles are active. An epoch that is cut short
 * ends it before History.stride_end. */
bool stride_ends(const Simulation *sim);

/* Whether STAGE_BETWEEN begins one of individual steps. */
static inline bool stride_begins(const Simulation *sim)
{
    return !stepping_is_global(sim->params) && sim->history.stride_begin == sim->state.clock.now;
}

/* Before STAGE_BETWEEN: sets the next one, if the last has ended. */
void stride_choose(Simulation *sim);

/* In ticks, of any particle. */
int64_t stride_longest_step(const Simulation *sim);

#endif
