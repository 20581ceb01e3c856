#include "engine/timeline.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double clock_at(const Dial *dial, double time)
{
    return dial->clock_at ? dial->clock_at(dial->self, time) : time;
}

Epoch epoch_begin(const Dial *dial, State *state, double start, double end)
{
    Particles *particles = &state->particles;
    memset(particles->step_begin, 0, particles->count * sizeof *particles->step_begin);
    for (size_t i = 0; i < particles->count; i++)
        particles->step_end[i] = particles->type[i] == TYPE_NONE ? NEVER : 0;
    double first = clock_at(dial, start), length = clock_at(dial, end) - first;
    state->clock =
        (Clock){0, length / (double)EPOCH_TICKS / scales_unit(&state->box.scales, 0, 0, 1)};
    return (Epoch){first, length, EPOCH_TICKS, end};
}

void epoch_shorten(const Dial *dial, Epoch *epoch, State *state, double time)
{
    int64_t tick =
        llrint((clock_at(dial, time) - epoch->start) / epoch->length * (double)EPOCH_TICKS);
    epoch_stop_at(epoch, state, MIN(MAX(tick, state->clock.now + 1), epoch->stop), time);
}

void epoch_stop_at(Epoch *epoch, State *state, int64_t tick, double time)
{
    epoch->stop = tick;
    epoch->stop_time = time;
    Particles *particles = &state->particles;
    for (size_t i = 0; i < particles->count; i++)
        if (particles->type[i] != TYPE_NONE)
            particles->step_end[i] = MIN(particles->step_end[i], epoch->stop);
}

double epoch_time(const Dial *dial, const Epoch *epoch, int64_t tick)
{
    if (tick == epoch->stop)
        return epoch->stop_time;
    double clock = epoch->start + epoch->length * ((double)tick / (double)EPOCH_TICKS);
    return dial->scale_at ? fmin(dial->scale_at(dial->self, clock), epoch->stop_time) : clock;
}

int64_t epoch_ticks_in(const Epoch *epoch, double step)
{
    return whole_ticks(step / epoch->length * (double)EPOCH_TICKS * (1 + 0x1p-40));
}

bool stepping_is_global(const Params *params)
{
    return params->time.stepping == STEPPING_GLOBAL || !isnan(params->time.fixed_step);
}

/* The time that the user would write: 0.3 for 3 * 0.1, and 0 for -0.3 + 3 * 0.1. */
static double as_decimal(double start, double elapsed)
{
    if (fabs(start + elapsed) < 1e-15 * elapsed)
        return 0;
    char text[32];
    snprintf(text, sizeof text, "%.15g", start + elapsed);
    return strtod(text, NULL);
}

double next_output_time(const Params *params, double time)
{
    double end = params->time.end, interval = params->output.snapshot_interval;
    if (!isnan(interval)) {
        /* An output this close to the last one, or to the end, differs only by rounding. */
        double slack = 1e-6 * interval, start = params->time.start, next = time;
        int64_t passed = (int64_t)((time - start) / interval);
        for (int64_t number = MAX(passed, 1); next <= time + slack; number++)
            next = as_decimal(start, (double)number * interval);
        return next < end - slack ? next : end;
    }
    double next = end;
    const double *times = params->output.snapshot_times.items;
    for (size_t k = 0; k < params->output.snapshot_times.count; k++)
        if (times[k] > time)
            next = fmin(next, times[k]);
    return next;
}
