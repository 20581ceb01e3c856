#include "engine/kick.h"

#include <math.h>

/* Below this many particles, starting threads costs more than it saves. */
enum { WORTH_THREADS = 512 };

/* The work of an update besides its pairs, in pair interactions. */
static const float work_of_update = 40;

/* In one step a particle moves at most this share of its support, or of the least scale below. */
static const float longest_move = 0.5F;
static const float least_scale_in_extents = 1.0F / 16;

/* A move of half a periodic axis would overflow the integers of positions and of the tree. */
static float least_scale(const Box *box)
{
    return MIN(least_scale_in_extents * (float)box_extent(box), (float)box_periodic_limit(box));
}

static void arrive(State *state, size_t i)
{
    Particles *particles = &state->particles;
    particles->step_limit[i] = INFINITY;
    particles->work[i] = work_of_update;
    if (particles->type[i] != TYPE_GAS)
        return;
    float elapsed = (float)time_since_update(state, i);
    particles->support[i] = predict_support(state, i, elapsed);
    particles->density[i] = predict_density(particles, i, elapsed);
}

void active_collect(Active *active, const State *state)
{
    const Particles *particles = &state->particles;
    LIST_RESERVE(&active->all, active->leaves.count * LEAF_SIZE);
    uint32_t *all = active->all.items;
    size_t count = 0;
    for (size_t k = 0; k < active->leaves.count; k++) {
        uint32_t first = active->leaves.items[k] * LEAF_SIZE;
        for (uint32_t i = first; i < MIN(first + LEAF_SIZE, particles->count); i++) {
            all[count] = i;
            count += particles->step_end[i] == state->clock.now;
        }
    }
    active->all.count = count;
    active->some_gas.count = 0;
    for (size_t k = 0; k < count && !active->only_gas; k++)
        if (particles->type[all[k]] == TYPE_GAS)
            LIST_APPEND(&active->some_gas, all[k]);
}

void active_arrive(const Active *active, State *state)
{
#pragma omp parallel for if (active->all.count > WORTH_THREADS)
    for (size_t k = 0; k < active->all.count; k++)
        arrive(state, active->all.items[k]);
}

void active_free(Active *active)
{
    LIST_FREE(&active->all);
    LIST_FREE(&active->leaves);
    LIST_FREE(&active->some_gas);
}

/* The same for all particles. */
typedef struct {
    double resolution[3];
    float least_scale, force_factor;
    double shortest_step;
    double fixed_step; /* or 0 */
} KickRules;

/* Tells the particle that causes a fault from the neighbors that it drags along. */
static bool is_too_hot(const Particles *particles, const KickRules *rules, size_t i)
{
    return particles->type[i] == TYPE_GAS && isfinite(particles->energy[i]) &&
           sqrt(particles->energy[i]) * rules->shortest_step > particles->support[i];
}

INLINE FaultKind finish_step(State *state, const KickRules *rules, size_t i, bool *outgrown)
{
    Particles *particles = &state->particles;
    double elapsed = time_since_update(state, i);
    double speed_squared = 0, acceleration_squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double old = particles->acceleration[axis][i],
               fresh = particles->next_acceleration[axis][i];
        uint64_t position = predict_position(particles, axis, i, elapsed, rules->resolution[axis]);
        particles->position[axis][i] = position;
        *outgrown |= box_is_outgrown(&state->box, axis, position);
        if (elapsed > 0)
            particles->velocity[axis][i] += (old + fresh) * (elapsed / 2);
        if (particles->groups & FIELDS_JERK)
            particles->jerk[axis][i] = elapsed > 0 ? (float)((fresh - old) / elapsed) : 0;
        particles->acceleration[axis][i] = (float)fresh;
        particles->next_acceleration[axis][i] = 0;
        speed_squared += particles->velocity[axis][i] * particles->velocity[axis][i];
        acceleration_squared += fresh * fresh;
    }
    particles->step_begin[i] = state->clock.now;

    double acceleration = sqrt(acceleration_squared), energy = 0;
    float scale = rules->least_scale;
    if (particles->type[i] == TYPE_GAS) {
        double heating = (double)particles->heating[i] + particles->next_heating[i];
        energy = particles->energy[i] + heating;
        particles->energy[i] =
            limit_cooling(state, particles->energy[i], elapsed > 0 ? heating * (elapsed / 2) : 0);
        particles->heating[i] = particles->next_heating[i];
        particles->next_heating[i] = 0;
        scale = MAX(scale, particles->support[i]);
        limit_step(particles, i,
                   rules->force_factor * sqrtf(particles->support[i] / (float)acceleration),
                   CRITERION_FORCE);
    }
    /* Neither the speed nor what the acceleration adds may carry it farther. */
    double move = longest_move * scale;
    double travel_time = move / sqrt(speed_squared + 2 * acceleration * move);
    limit_step(particles, i, (float)travel_time, CRITERION_SPEED);

    double least = MAX(rules->shortest_step, rules->fixed_step);
    if (speed_squared * least * least > move * move && isfinite(speed_squared))
        return rules->fixed_step > 0 ? FAULT_TOO_FAST_FOR_FIXED_STEP : FAULT_TOO_FAST;
    if (!isfinite(speed_squared + acceleration + energy))
        return is_too_hot(particles, rules, i) ? FAULT_TOO_HOT : FAULT_NOT_FINITE;
    if (travel_time < rules->fixed_step)
        return FAULT_PUSHED_TOO_HARD_FOR_FIXED_STEP;
    if (particles->step_limit[i] < rules->shortest_step)
        return is_too_hot(particles, rules, i) ? FAULT_TOO_HOT : FAULT_UNDERFLOW;
    return FAULT_NONE;
}

KickResult finish_steps(State *state, const Params *params, const Active *active)
{
    const Box *box = &state->box;
    KickRules rules = {{box_resolution(box, 0), box_resolution(box, 1), box_resolution(box, 2)},
                       least_scale(box),
                       (float)params->time.force_factor,
                       state->clock.tick,
                       isnan(params->time.fixed_step)
                           ? 0
                           : MIN(params->time.fixed_step / scales_unit(&box->scales, 0, 0, 1),
                                 state->clock.tick * (double)EPOCH_TICKS)};
    /* The gravest fault in the upper half, and the first particle that has it in the lower. */
    uint64_t worst = 0;
    bool outgrown = false;
    double work = 0;
#pragma omp parallel for reduction(max : worst) reduction(|| : outgrown) reduction(+ : work)       \
    if (active->all.count > WORTH_THREADS)
    for (size_t k = 0; k < active->all.count; k++) {
        uint32_t i = active->all.items[k];
        FaultKind fault = finish_step(state, &rules, i, &outgrown);
        worst = MAX(worst, (uint64_t)fault << 32 | ~i);
        work += state->particles.work[i];
    }
    return (KickResult){(FaultKind)(worst >> 32), (uint32_t)~worst, outgrown, work};
}

void fault_clear_rates(State *state)
{
    Particles *particles = &state->particles;
    float *rates[] = {particles->acceleration[0], particles->acceleration[1],
                      particles->acceleration[2], particles->heating, particles->expansion};
    for (size_t k = 0; k < COUNT_OF(rates); k++)
        for (size_t i = 0; rates[k] && i < particles->count; i++)
            if (!isfinite(rates[k][i]))
                rates[k][i] = 0;
}

bool stepping_is_global(const Params *params)
{
    return params->time.stepping == STEPPING_GLOBAL || !isnan(params->time.fixed_step);
}

/* At least one tick, and at most an epoch. */
static int64_t whole_ticks(double ticks)
{
    return ticks < (double)EPOCH_TICKS ? MAX((int64_t)ticks, 1) : EPOCH_TICKS;
}

/* So that a step which divides the epoch is not lost to rounding. */
static double user_step_in_ticks(double step, const Epoch *epoch)
{
    return step / epoch->length * (double)EPOCH_TICKS * (1 + 0x1p-40);
}

static int64_t global_step(const State *state, const Params *params, const Epoch *epoch,
                           int64_t longest, Exchange *exchange)
{
    int64_t left = epoch->stop - state->clock.now;
    if (!isnan(params->time.fixed_step)) {
        int64_t step = whole_ticks(user_step_in_ticks(params->time.fixed_step, epoch));
        return left - step <= step >> 20 ? left : step;
    }
    float limit = INFINITY;
    for (size_t i = 0; i < state->particles.count; i++)
        limit = MIN(limit, state->particles.step_limit[i]);
    exchange_reduce(exchange, &limit, 1, MPI_FLOAT, MPI_MIN);
    int64_t step = MIN(whole_ticks(limit / state->clock.tick), longest);
    /* Two equal steps before an output, in place of a full one and a sliver. */
    return left <= step ? left : MIN(step, (left + 1) / 2);
}

void begin_steps(State *state, const Params *params, const Epoch *epoch, const Active *active,
                 Exchange *exchange)
{
    Particles *particles = &state->particles;
    int64_t now = state->clock.now;
    int64_t longest = whole_ticks(user_step_in_ticks(params->time.max_step, epoch));
    if (stepping_is_global(params)) {
        int64_t end = now + global_step(state, params, epoch, longest, exchange);
        for (size_t i = 0; i < particles->count; i++)
            particles->step_end[i] = end;
        return;
    }
    /* A step starts at a multiple of its length. */
    longest = now == 0 ? longest : MIN(longest, now & -now);
    double per_time = 1 / state->clock.tick;
#pragma omp parallel for if (active->all.count > WORTH_THREADS)
    for (size_t k = 0; k < active->all.count; k++) {
        size_t i = active->all.items[k];
        int64_t allowed = MIN(whole_ticks(particles->step_limit[i] * per_time), longest);
        int64_t step = INT64_C(1) << (63 - __builtin_clzll((uint64_t)allowed));
        particles->step_end[i] = MIN(now + step, epoch->stop);
    }
}
