/* Between engine/kick.c and its kernels. */
#ifndef ASPHODEL_ENGINE_KICK_RULES_H
#define ASPHODEL_ENGINE_KICK_RULES_H

#include "engine/pass.h"
#include "engine/ticks.h"

/* The criteria that the kick applies itself. */
enum { CRITERION_FORCE, CRITERION_SPEED };

/* The flags by which the kick says that a run cannot go on. The later ones are more likely to be
 * the cause than a consequence. */
enum {
    FAULT_NOT_FINITE = 1 << 3,
    FAULT_UNDERFLOW = 1 << 4,
    FAULT_PUSHED_TOO_HARD_FOR_FIXED_STEP = 1 << 5,
    FAULT_TOO_FAST_FOR_FIXED_STEP = 1 << 6,
    FAULT_TOO_FAST = 1 << 7
};

/* Set when a step begins: the last forces saw a neighbor that sleeps too long for this step. */
enum { FLAG_WAKES = 1 << 0 };

static inline unsigned gravest_fault(unsigned flags)
{
    unsigned faults = flags & (2 * FAULT_TOO_FAST - FAULT_NOT_FINITE);
    return faults ? 1U << (31 - __builtin_clz(faults)) : 0;
}

enum { MOST_KICKED_FIELDS = 16 };

typedef struct {
    int count;
    Field items[MOST_KICKED_FIELDS];
} KickedFields;

typedef struct {
    double resolution[3];
    float least_scale, force_factor;
    double fixed_step;   /* or 0 */
    KickedFields fields; /* those with a rate */
} KickRules;

typedef struct {
    int64_t longest, stop, limiter_ratio;
    double ticks_per_time;
} StepRules;

/* Their constants are the fields that follow the volume, KickRules, StepRules and the last tick of
 * the step. */
DECLARE_KERNEL(RunKernel, predict_active);
DECLARE_KERNEL(RunKernel, finish_step);
DECLARE_KERNEL(ParticleKernel, begin_step);
DECLARE_KERNEL(RunKernel, begin_global_step);

/* Let the slow force act for the time in their constants, or add it to the other forces. */
DECLARE_KERNEL(RunKernel, give_impulse);
DECLARE_KERNEL(RunKernel, add_slow_force);

#endif
