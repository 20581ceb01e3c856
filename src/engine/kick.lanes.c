#include <math.h>

#include "base/lanes.h"
#include "engine/kick_rules.h"

/* The work of an update besides its pairs, in pair interactions. */
static const float work_of_update = 40;

/* In one step a particle moves at most this share of its support, or of KickRules.least_scale. */
static const float longest_move = 0.5F;

void LANES_NAME(predict_active)(const State *state, const void *constants, size_t i)
{
    const KickedFields *fields = constants;
    const Particles *particles = &state->particles;
    particles->step_limit[i] = INFINITY;
    particles->work[i] = work_of_update;
    if (particles->type[i] != TYPE_GAS)
        return;
    float elapsed = (float)time_since_update(state, i);
    particles->support[i] = predict_support(state, i, elapsed);
    for (const Field *field = fields->items; field < fields->items + fields->count; field++)
        for (int k = 0; k < field->components; k++)
            float_column(state, *field, k)[i] = predict_per_volume(state, *field, k, i, elapsed);
}

/* The trapezoidal rule. Returns a number that is finite if all values and rates are. */
INLINE double kick_fields(const State *state, const KickedFields *fields, size_t i, double elapsed)
{
    double all = 0;
    for (const Field *field = fields->items; field < fields->items + fields->count; field++)
        for (int k = 0; k < field->components; k++) {
            double *value = &double_column(state, *field, k)[i];
            float *rate = &rate_column(state, *field, k)[i];
            float *next_rate = &next_rate_column(state, *field, k)[i];
            double rates = (double)*rate + *next_rate;
            all += *value + rates;
            *value = changed_by(state, *field, *value, elapsed > 0 ? rates * (elapsed / 2) : 0);
            *rate = *next_rate;
            *next_rate = 0;
        }
    return all;
}

INLINE unsigned fault_of(const State *state, const KickRules *rules, size_t i, double move,
                         double speed_squared, double travel_time, double others)
{
    double least = MAX(state->clock.tick, rules->fixed_step);
    if (speed_squared * least * least > move * move && isfinite(speed_squared))
        return rules->fixed_step > 0 ? FAULT_TOO_FAST_FOR_FIXED_STEP : FAULT_TOO_FAST;
    if (!isfinite(speed_squared + others))
        return FAULT_NOT_FINITE;
    if (travel_time < rules->fixed_step)
        return FAULT_PUSHED_TOO_HARD_FOR_FIXED_STEP;
    return state->particles.step_limit[i] < state->clock.tick ? FAULT_UNDERFLOW : 0;
}

void LANES_NAME(finish_step)(const State *state, const void *constants, size_t i)
{
    const KickRules *rules = constants;
    const Particles *particles = &state->particles;
    double elapsed = time_since_update(state, i);
    double speed_squared = 0, acceleration_squared = 0;
    bool outgrown = false;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        double old = particles->acceleration[axis][i],
               fresh = particles->next_acceleration[axis][i];
        uint64_t position = predict_position(particles, axis, i, elapsed, rules->resolution[axis]);
        particles->position[axis][i] = position;
        outgrown |= box_is_outgrown(&state->box, axis, position);
        if (elapsed > 0)
            particles->velocity[axis][i] += (old + fresh) * (elapsed / 2);
        if (particles->jerk[axis])
            particles->jerk[axis][i] = elapsed > 0 ? (float)((fresh - old) / elapsed) : 0;
        particles->acceleration[axis][i] = (float)fresh;
        particles->next_acceleration[axis][i] = 0;
        /* Along an axis that the run lacks, a velocity carries nothing anywhere. */
        if (axis < state->box.dimension)
            speed_squared += particles->velocity[axis][i] * particles->velocity[axis][i];
        acceleration_squared += fresh * fresh;
    }
    if (particles->ended_ticks)
        particles->ended_ticks[i] = state->clock.now - particles->step_begin[i];
    particles->step_begin[i] = state->clock.now;

    double acceleration = sqrt(acceleration_squared), fields = 0;
    float scale = rules->least_scale;
    if (particles->type[i] == TYPE_GAS) {
        fields = kick_fields(state, &rules->fields, i, elapsed);
        scale = MAX(scale, particles->support[i]);
        limit_step(particles, i,
                   rules->force_factor * sqrtf(particles->support[i] / (float)acceleration),
                   CRITERION_FORCE);
    }
    /* The time in which speed and acceleration together carry it at most `move`. */
    double move = longest_move * scale;
    double travel_time = move / sqrt(speed_squared + 2 * acceleration * move);
    limit_step(particles, i, (float)travel_time, CRITERION_SPEED);
    particles->flags[i] = (uint16_t)(fault_of(state, rules, i, move, speed_squared, travel_time,
                                              acceleration + fields) |
                                     (outgrown ? FLAG_OUTGROWN : 0));
}

void LANES_NAME(begin_step)(const State *state, const void *constants, size_t i)
{
    const StepRules *rules = constants;
    int64_t allowed = whole_ticks(state->particles.step_limit[i] * rules->ticks_per_time);
    int64_t step = power_of_two_within(MIN(allowed, rules->longest));
    state->particles.step_end[i] = MIN(state->clock.now + step, rules->stop);
    if (state->particles.type[i] != TYPE_GAS)
        return;
    float left = state->particles.neighbor_ticks_left[i];
    bool wakes =
        left > 0 && left > (float)(wake_tick(state, i, rules->limiter_ratio) - state->clock.now);
    state->particles.flags[i] = wakes ? FLAG_WAKES : 0;
}
