#include <math.h>

#include "base/lanes.h"
#include "engine/kick_rules.h"

/* The work of an update besides its pairs, in pair interactions. */
static const float work_of_update = 40;

/* In one step a particle moves at most this share of its support, or of KickRules.least_scale. */
static const float longest_move = 0.5F;

/* Consecutive particles whose step ends now. */
typedef struct {
    size_t first, count;
    double elapsed[LONGEST_RUN];
    int32_t is_gas[LONGEST_RUN];
} Run;

INLINE void start_run(const State *state, size_t first, size_t count, Run *run)
{
    run->first = first;
    run->count = count;
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        run->elapsed[k] = time_since_update(state, first + k);
    for (size_t k = 0; k < count; k++)
        run->is_gas[k] = state->particles.type[first + k] == TYPE_GAS;
}

void LANES_NAME(predict_active)(const State *restrict state, const void *constants, size_t first,
                                size_t count)
{
    const KickedFields *fields = constants;
    const Particles *particles = &state->particles;
#pragma omp simd
    for (size_t i = first; i < first + count; i++) {
        particles->step_limit[i] = INFINITY;
        particles->work[i] = work_of_update;
    }
    if (!particles->support)
        return;
    Run run;
    start_run(state, first, count, &run);
    float *support = particles->support + first;
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        float predicted = predict_support(state, first + k, (float)run.elapsed[k]);
        support[k] = run.is_gas[k] ? predicted : support[k];
    }
    for (const Field *each = fields->items; each < fields->items + fields->count; each++)
        for (int component = 0; component < each->components; component++) {
            const Field field = *each;
            float *value = float_column(state, field, component) + first;
#pragma omp simd
            for (size_t k = 0; k < count; k++) {
                float predicted =
                    predict_per_volume(state, field, component, first + k, (float)run.elapsed[k]);
                value[k] = run.is_gas[k] ? predicted : value[k];
            }
        }
}

/* What the kick has found, for each particle of a Run. */
typedef struct {
    double speed_squared[LONGEST_RUN], acceleration_squared[LONGEST_RUN];
    double fields[LONGEST_RUN]; /* finite if all their values and rates are */
} Findings;

/* The trapezoidal rule. */
INLINE void kick_field(const State *restrict state, Field field, int component, const Run *run,
                       Findings *found)
{
    double *values = double_column(state, field, component) + run->first;
    float *rates = rate_column(state, field, component) + run->first;
    float *next_rates = next_rate_column(state, field, component) + run->first;
#pragma omp simd
    for (size_t k = 0; k < run->count; k++) {
        const double value = values[k], sum = (double)rates[k] + next_rates[k];
        const double change = sum * (run->elapsed[k] / 2);
        const double kicked = changed_by(state, field, value, run->elapsed[k] > 0 ? change : 0);
        const float rate = rates[k], next_rate = next_rates[k];
        found->fields[k] += run->is_gas[k] ? value + sum : 0;
        values[k] = run->is_gas[k] ? kicked : value;
        rates[k] = run->is_gas[k] ? next_rate : rate;
        next_rates[k] = run->is_gas[k] ? 0 : next_rate;
    }
}

INLINE void kick_fields(const State *state, const KickedFields *fields, const Run *run,
                        Findings *found)
{
    for (const Field *field = fields->items; field < fields->items + fields->count; field++)
        for (int component = 0; component < field->components; component++) {
            /* Once the compiler knows which it is, the loop has no branch. */
            Field positive = *field, plain = *field;
            positive.evolution = EVOLUTION_POSITIVE;
            plain.evolution = EVOLUTION_BY_RATE;
            if (field->evolution == EVOLUTION_POSITIVE)
                kick_field(state, positive, component, run, found);
            else
                kick_field(state, plain, component, run, found);
        }
}

INLINE void kick_axis(const State *restrict state, const KickRules *rules, int axis, const Run *run,
                      Findings *found)
{
    const Particles *particles = &state->particles;
    const size_t first = run->first, count = run->count;
    const double resolution = rules->resolution[axis];
    uint64_t *position = particles->position[axis] + first;
    double *velocity = particles->velocity[axis] + first;
    float *old = particles->acceleration[axis] + first;
    float *fresh = particles->next_acceleration[axis] + first;
    if (particles->jerk[axis]) {
        float *jerk = particles->jerk[axis] + first;
#pragma omp simd
        for (size_t k = 0; k < count; k++) {
            double rate = ((double)fresh[k] - old[k]) / run->elapsed[k];
            jerk[k] = (float)(run->elapsed[k] > 0 ? rate : 0);
        }
    }
    /* Along an axis that the run lacks, a velocity carries nothing anywhere. */
    const bool moves = axis < state->box.dimension;
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        const double elapsed = run->elapsed[k], acceleration = fresh[k];
        position[k] = predict_position(particles, axis, first + k, elapsed, resolution);
        const double kicked = velocity[k] + (old[k] + acceleration) * (elapsed / 2);
        velocity[k] = elapsed > 0 ? kicked : velocity[k];
        old[k] = fresh[k];
        fresh[k] = 0;
        found->acceleration_squared[k] += acceleration * acceleration;
    }
    for (size_t k = 0; moves && k < count; k++)
        found->speed_squared[k] += velocity[k] * velocity[k];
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

/* Both criteria first check without roots whether they can bind, as they seldom do. */
INLINE void limit_by_force(const Particles *particles, const KickRules *rules, size_t i,
                           double acceleration_squared)
{
    const double step = particles->step_limit[i], factor = rules->force_factor;
    const double length = factor * factor * particles->support[i];
    if (2 * acceleration_squared * (step * step) * (step * step) < length * length)
        return;
    limit_step(particles, i, (float)sqrt(length / sqrt(acceleration_squared)), CRITERION_FORCE);
}

/* Returns the time in which speed and acceleration together carry it at most `move`, or infinity
 * where that cannot matter. */
INLINE double limit_by_travel(const Particles *particles, const KickRules *rules, size_t i,
                              double move, double speed_squared, double acceleration_squared)
{
    const double step = MAX(particles->step_limit[i], rules->fixed_step), squared = step * step;
    if (4 * speed_squared * squared + 16 * acceleration_squared * squared * squared < move * move)
        return INFINITY;
    double time = move / sqrt(speed_squared + 2 * sqrt(acceleration_squared) * move);
    limit_step(particles, i, (float)time, CRITERION_SPEED);
    return time;
}

/* Applies the kick's own criteria, and returns the particle's flags. */
INLINE unsigned review(const State *state, const KickRules *rules, const Run *run,
                       const Findings *found, size_t k)
{
    const Particles *particles = &state->particles;
    const size_t i = run->first + k;
    float scale = rules->least_scale;
    if (run->is_gas[k]) {
        scale = MAX(scale, particles->support[i]);
        limit_by_force(particles, rules, i, found->acceleration_squared[k]);
    }
    double move = longest_move * scale;
    double travel_time = limit_by_travel(particles, rules, i, move, found->speed_squared[k],
                                         found->acceleration_squared[k]);
    bool outgrown = false;
    for (int axis = 0; axis < 3; axis++)
        outgrown |= box_is_outgrown(&state->box, axis, particles->position[axis][i]);
    return fault_of(state, rules, i, move, found->speed_squared[k], travel_time,
                    found->acceleration_squared[k] + found->fields[k]) |
           (outgrown ? FLAG_OUTGROWN : 0);
}

void LANES_NAME(finish_step)(const State *restrict state, const void *constants, size_t first,
                             size_t count)
{
    const KickRules *rules = constants;
    const Particles *particles = &state->particles;
    Run run;
    start_run(state, first, count, &run);
    Findings found;
    for (size_t k = 0; k < count; k++)
        found.speed_squared[k] = found.acceleration_squared[k] = found.fields[k] = 0;
    for (int axis = 0; axis < 3; axis++)
        kick_axis(state, rules, axis, &run, &found);
    kick_fields(state, &rules->fields, &run, &found);
    for (size_t i = first; i < first + count; i++) {
        if (particles->ended_ticks)
            particles->ended_ticks[i] = state->clock.now - particles->step_begin[i];
        particles->step_begin[i] = state->clock.now;
        particles->flags[i] = (uint16_t)review(state, rules, &run, &found, i - first);
    }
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

void LANES_NAME(begin_global_step)(const State *state, const void *constants, size_t first,
                                   size_t count)
{
    const int64_t end = *(const int64_t *)constants;
    for (size_t i = first; i < first + count; i++)
        state->particles.step_end[i] = state->particles.type[i] == TYPE_NONE ? NEVER : end;
}

void LANES_NAME(give_impulse)(const State *state, const void *constants, size_t first, size_t count)
{
    const double time = *(const double *)constants;
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = first; i < first + count; i++)
            state->particles.velocity[axis][i] +=
                float_column(state, state->slow.acceleration, axis)[i] * time;
}

void LANES_NAME(add_slow_force)(const State *state, const void *constants, size_t first,
                                size_t count)
{
    (void)constants;
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = first; i < first + count; i++)
            state->particles.next_acceleration[axis][i] +=
                float_column(state, state->slow.acceleration, axis)[i];
}
