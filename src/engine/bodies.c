#include "engine/bodies.h"

#include "engine/kick.h"

/* Without particles, the bodies take at least so many steps between outputs, for the tables. */
enum { LEAST_STEPS_IN_EPOCH = 256 };

static void take_inputs(const Plan *plan, const ParticleSet *set, size_t i, char *row)
{
    for (size_t k = 0; k < plan->extras.count; k++) {
        const Dataset *dataset = &plan->of_extra[k];
        if (!dataset->in_body || !dataset->is_input)
            continue;
        const double *values = particle_set_dataset(set, plan->extras.rows[k].name);
        size_t components = (size_t)plan->extras.rows[k].components;
        for (size_t c = 0; c < components; c++)
            ((double *)(row + dataset->in_body))[c] =
                values ? values[i * components + c] : VALUE_ABSENT;
    }
}

void bodies_take(Simulation *sim, const ParticleSet *set)
{
    const Bodies *bodies = &sim->plan.bodies;
    Rows mine = {.row_size = bodies->rows->row_size};
    for (size_t i = 0; i < set->count; i++) {
        if (set->type[i] != bodies->type)
            continue;
        Body *body = rows_append(&mine);
        *body = (Body){.id = set->id[i], .mass = set->mass[i]};
        memcpy(body->position, set->position[i], sizeof body->position);
        memcpy(body->velocity, set->velocity[i], sizeof body->velocity);
        take_inputs(&sim->plan, set, i, (char *)body);
    }
    Rows *all = bodies->rows;
    all->items = comm_gather(sim->comm, mine.items, mine.row_size, &mine.count);
    all->count = all->capacity = mine.count;
    LIST_FREE(&mine);
}

const Body *bodies_most_urgent(const Simulation *sim)
{
    const Body *urgent = NULL;
    for (size_t k = 0; k < simulation_body_count(sim); k++)
        if (!urgent || simulation_body(sim, k)->step < urgent->step)
            urgent = simulation_body(sim, k);
    return urgent;
}

int64_t bodies_next_tick(const Simulation *sim)
{
    const Body *urgent = bodies_most_urgent(sim);
    bool are_alone = total_count(sim->counts) == 0;
    if (!urgent || (stepping_is_global(sim->params) && !are_alone))
        return NEVER;
    double step =
        fmin(urgent->step, fmin(sim->params->time.max_step, sim->params->time.fixed_step));
    int64_t ticks = whole_ticks(step / sim->history.epoch.length * (double)EPOCH_TICKS);
    ticks = are_alone ? MIN(ticks, EPOCH_TICKS / LEAST_STEPS_IN_EPOCH) : ticks;
    return next_multiple(sim->state.clock.now, power_of_two_within(ticks));
}
