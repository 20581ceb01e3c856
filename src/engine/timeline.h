/* Integer time. The stretch from one output to the next is an epoch of 2^51 ticks, so that every
 * step is a power of two of it and every output falls exactly on the end of all steps. */
#ifndef ASPHODEL_ENGINE_TIMELINE_H
#define ASPHODEL_ENGINE_TIMELINE_H

#include "engine/ticks.h"
#include "params/params.h"

/* More steps than a run can take: at a millisecond each, they last four months. */
static const double MOST_STEPS = 1e10;

/* In a Frame that expands, the user's time is its scale, and this links that to the clock's time,
 * in the user's units. Otherwise it is {0}, and the two are the same. */
typedef struct {
    double (*clock_at)(const void *self, double scale);
    double (*scale_at)(const void *self, double clock);
    double (*rate_at)(const void *self, double scale); /* as in Frame */
    const void *self;
} Dial;

typedef struct {
    double start, length; /* in the clock's time; all other times are the user's */
    /* Where all steps end: at EPOCH_TICKS, unless a restart has asked for an earlier output. */
    int64_t stop;
    double stop_time;
} Epoch;

/* Every particle's step must have ended. Sets the clock, and all steps, to tick 0. */
Epoch epoch_begin(const Dial *dial, State *state, double start, double end);

/* Ends the epoch at `time`, which is after the present and before its stop, and every step with it.
 */
void epoch_shorten(const Dial *dial, Epoch *epoch, State *state, double time);

/* The same at a `tick`, which stands for `time`. */
void epoch_stop_at(Epoch *epoch, State *state, int64_t tick, double time);

double epoch_time(const Dial *dial, const Epoch *epoch, int64_t tick);

/* In a step of the clock's time. One that divides the epoch is not lost to rounding. */
int64_t epoch_ticks_in(const Epoch *epoch, double step);

/* Whether every step updates all particles. */
bool stepping_is_global(const Params *params);

/* The first output time after `time`, which is the end of the run at the latest. */
double next_output_time(const Params *params, double time);

#endif
