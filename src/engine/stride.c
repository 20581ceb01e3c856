#include "engine/stride.h"

static bool takes_strides(const Simulation *sim)
{
    return (sim->plan.dial.rate_at || sim->plan.longest_stride) && !stepping_is_global(sim->params);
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

void stride_choose(Simulation *sim)
{
    History *history = &sim->history;
    int64_t now = sim->state.clock.now;
    if (!takes_strides(sim) || (now > 0 && now < history->stride_end))
        return;
    int64_t length = power_of_two_within(MIN(longest_now(sim), now == 0 ? NEVER : now & -now));
    history->stride_begin = now;
    history->stride_end = MIN(now + length, history->epoch.stop);
}

int64_t stride_longest_step(const Simulation *sim)
{
    return takes_strides(sim) ? sim->history.stride_end - sim->history.stride_begin
                              : longest_now(sim);
}
