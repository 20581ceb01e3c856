#include "engine/stride.h"

#include "engine/kick_rules.h"
#include "engine/launch.h"

static bool takes_strides(const Simulation *sim)
{
    return (sim->plan.dial.rate_at || sim->plan.slow_acceleration.column) &&
           !stepping_is_global(sim->params);
}

bool stride_ends(const Simulation *sim)
{
    return stepping_is_global(sim->params) || simulation_is_at_output(sim) ||
           sim->state.clock.now >= sim->history.stride_end;
}

/* In a frame that expands, time.max_step counts e-foldings of the scale. */
static int64_t longest_now(const Simulation *sim)
{
    double unit = scales_unit(&sim->state.box.scales, 0, 0, 1), step = sim->params->time.max_step;
    if (sim->plan.dial.rate_at)
        step *= unit / sim->state.frame.rate;
    if (sim->plan.longest_stride)
        step = fmin(step, *sim->plan.longest_stride * unit);
    return epoch_ticks_in(&sim->history.epoch, step);
}

/* Between strides, their beginning and end are the same. An epoch may be cut short of the end. */
double stride_arrears(const Simulation *sim)
{
    const History *history = &sim->history;
    int64_t length = history->stride_end - history->stride_begin;
    if (length == 0 || !sim->plan.slow_acceleration.column)
        return 0;
    return ((double)(sim->state.clock.now - history->stride_begin) - (double)length / 2) *
           sim->state.clock.tick;
}

/* Lets the slow force act on the active particles for that long. */
static void push(Simulation *sim, double time)
{
    sim->state.slow.arrears -= time;
    if (time != 0)
        launch_on(sim, &(Pass){.runs = KERNEL(give_impulse), .constants = CONSTANTS(time)},
                  &sim->active.all);
}

void stride_begin(Simulation *sim)
{
    History *history = &sim->history;
    int64_t now = sim->state.clock.now;
    if (!takes_strides(sim) || history->stride_begin != history->stride_end)
        return;
    int64_t length = power_of_two_within(MIN(longest_now(sim), now == 0 ? NEVER : now & -now));
    history->stride_begin = now;
    history->stride_end = MIN(now + length, history->epoch.stop);
    push(sim, -stride_arrears(sim));
}

int64_t stride_longest_step(const Simulation *sim)
{
    return takes_strides(sim) ? sim->history.stride_end - sim->history.stride_begin
                              : longest_now(sim);
}

void stride_add_force(Simulation *sim)
{
    if (sim->state.slow.acceleration.column && stepping_is_global(sim->params))
        launch(sim, &(Pass){.runs = KERNEL(add_slow_force)});
}

void stride_finish(Simulation *sim)
{
    if (!stride_ends(sim))
        return;
    push(sim, sim->state.slow.arrears);
    sim->history.stride_begin = sim->history.stride_end = 0;
}
