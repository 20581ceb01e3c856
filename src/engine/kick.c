#include "engine/kick.h"

#include "engine/launch.h"
#include "engine/stride.h"

/* A particle without a support moves at most half this share of the setup in a step. */
static const float least_scale_in_extents = 1.0F / 16;

/* A move of half a periodic axis would overflow the integers of positions and of the tree. */
static float least_scale(const Box *box)
{
    return MIN(least_scale_in_extents * (float)box_extent(box), (float)box_periodic_limit(box));
}

static bool follows_volume(Field field)
{
    return field.evolution == EVOLUTION_PER_VOLUME;
}

static KickedFields fields_where(const Plan *plan, bool (*is_wanted)(Field))
{
    KickedFields found = {0};
    for (size_t k = 0; k < plan->fields.count; k++) {
        if (!is_wanted(plan->fields.items[k].field))
            continue;
        if (found.count == MOST_KICKED_FIELDS)
            error_abort("internal error: the fields exceed MOST_KICKED_FIELDS");
        found.items[found.count++] = plan->fields.items[k].field;
    }
    return found;
}

void kick_prepare(Simulation *sim)
{
    const KickedFields fields = fields_where(&sim->plan, follows_volume);
    launch(sim, &(Pass){.runs = KERNEL(predict_active), .constants = CONSTANTS(fields)});
}

void kick_prepare_more(Simulation *sim, const IndexList *woken)
{
    const KickedFields fields = fields_where(&sim->plan, follows_volume);
    launch_on(sim, &(Pass){.runs = KERNEL(predict_active), .constants = CONSTANTS(fields)}, woken);
}

void kick(Simulation *sim)
{
    const State *state = &sim->state;
    const Box *box = &state->box;
    double fixed_step = sim->params->time.fixed_step / scales_unit(&box->scales, 0, 0, 1);
    const KickRules rules = {
        .resolution = {box_resolution(box, 0), box_resolution(box, 1), box_resolution(box, 2)},
        .least_scale = least_scale(box),
        .force_factor = (float)sim->params->time.force_factor,
        .fixed_step =
            isnan(fixed_step) ? 0 : MIN(fixed_step, state->clock.tick * (double)EPOCH_TICKS),
        .fields = fields_where(&sim->plan, field_has_rate)};
    launch(sim, &(Pass){.runs = KERNEL(finish_step), .constants = CONSTANTS(rules)});
}

static void clear_faulty(float *rates, size_t count)
{
    for (size_t i = 0; rates && i < count; i++)
        if (!isfinite(rates[i]))
            rates[i] = 0;
}

void kick_clear_faulty_rates(Simulation *sim)
{
    const Particles *particles = &sim->state.particles;
    fetch_all(sim, TO_CHANGE);
    for (int axis = 0; axis < 3; axis++)
        clear_faulty(particles->acceleration[axis], particles->count);
    clear_faulty(particles->expansion, particles->count);
    const KickedFields fields = fields_where(&sim->plan, field_has_rate);
    for (int f = 0; f < fields.count; f++)
        for (int k = 0; k < fields.items[f].components; k++)
            clear_faulty(rate_column(&sim->state, fields.items[f], k), particles->count);
}

static int64_t global_step(Simulation *sim, int64_t longest)
{
    const State *state = &sim->state;
    const Params *params = sim->params;
    const Epoch *epoch = &sim->history.epoch;
    int64_t left = epoch->stop - state->clock.now;
    if (!isnan(params->time.fixed_step)) {
        int64_t step = epoch_ticks_in(epoch, params->time.fixed_step);
        return left - step <= step >> 20 ? left : step;
    }
    float limit = sim->backend->least_step_limit(sim->backend);
    exchange_reduce(&sim->domain.exchange, &limit, 1, MPI_FLOAT, MPI_MIN);
    int64_t step = MIN(whole_ticks(limit / state->clock.tick), longest);
    /* Two equal steps before an output, in place of a full one and a sliver. */
    return left <= step ? left : MIN(step, (left + 1) / 2);
}

void begin_steps(Simulation *sim)
{
    const State *state = &sim->state;
    const Params *params = sim->params;
    const Epoch *epoch = &sim->history.epoch;
    int64_t now = state->clock.now;
    int64_t longest = stride_longest_step(sim);
    if (stepping_is_global(params)) {
        int64_t end = now + global_step(sim, longest);
        end = isnan(params->time.fixed_step) ? MIN(end, sim->appointment) : end;
        launch_on(sim, &(Pass){.runs = KERNEL(begin_global_step), .constants = CONSTANTS(end)},
                  NULL);
        return;
    }
    /* A step starts at a multiple of its length. */
    const StepRules rules = {now == 0 ? longest : MIN(longest, now & -now), epoch->stop,
                             params->time.limiter_ratio, 1 / state->clock.tick};
    launch(sim, &(Pass){.each = KERNEL(begin_step), .constants = CONSTANTS(rules)});
}
