#include "engine/population.h"

#include "engine/launch.h"
#include "engine/statistics.h"

/* It keeps its position, so that the box around its leaf stays small. */
static void mark_removed(Simulation *sim, size_t i)
{
    Particles *particles = &sim->state.particles;
    const uint64_t position[3] = {particles->position[0][i], particles->position[1][i],
                                  particles->position[2][i]};
    FOR_EACH_COLUMN (column, &sim->plan.columns) {
        size_t size = column_item_size(column);
        memset((char *)*column_address(particles, column) + i * size, 0, size);
    }
    for (int axis = 0; axis < 3; axis++)
        particles->position[axis][i] = position[axis];
    particles->type[i] = TYPE_NONE;
    particles->step_end[i] = NEVER;
    particles->step_limit[i] = INFINITY;
}

/* A body that takes a particle over sees to this itself. */
static void look_half_a_step_ahead(const Particles *particles, const IndexList *leaving)
{
    for (size_t k = 0; k < leaving->count; k++) {
        size_t i = leaving->items[k];
        if (!(particles->flags[i] & FLAG_JOINED))
            particles->step_begin[i] -= leaver_lead_ticks(particles, i);
    }
}

void population_remove(Simulation *sim)
{
    if (!plan_loses_particles(&sim->plan))
        error_abort("internal error: FLAG_REMOVE needs Plan.removes_particles");
    IndexList leaving = select_flagged(sim, &sim->active.all, FLAG_REMOVE);
    fetch_particles(sim, &leaving, TO_CHANGE);
    look_half_a_step_ahead(&sim->state.particles, &leaving);
    statistics_book_removal(sim, &leaving);
    int64_t counts[PARTICLE_TYPES] = {0};
    for (size_t k = 0; k < leaving.count; k++) {
        counts[sim->state.particles.type[leaving.items[k]]]++;
        mark_removed(sim, leaving.items[k]);
    }
    exchange_reduce(&sim->domain.exchange, counts, PARTICLE_TYPES, MPI_INT64_T, MPI_SUM);
    for (int type = 0; type < PARTICLE_TYPES; type++)
        sim->counts[type] -= counts[type];
    LIST_FREE(&leaving);
    list_active(sim);
}

/* Only gas has its fields kicked, so a rate that was left would go on being predicted. */
static void stop_fields(Simulation *sim, size_t i)
{
    for (size_t f = 0; f < sim->plan.fields.count; f++) {
        const Field field = sim->plan.fields.items[f].field;
        for (int k = 0; k < field.components && field_has_rate(field); k++)
            rate_column(&sim->state, field, k)[i] = 0;
    }
}

void population_convert(Simulation *sim, const IndexList *chosen, int type)
{
    fetch_particles(sim, chosen, TO_CHANGE);
    for (size_t k = 0; k < chosen->count; k++) {
        sim->state.particles.type[chosen->items[k]] = (uint8_t)type;
        stop_fields(sim, chosen->items[k]);
    }
    int64_t count = (int64_t)chosen->count;
    exchange_reduce(&sim->domain.exchange, &count, 1, MPI_INT64_T, MPI_SUM);
    sim->counts[TYPE_GAS] -= count;
    sim->counts[type] += count;
    list_active(sim);
}

void population_drop_type(Simulation *sim, int type)
{
    for (size_t i = 0; i < sim->state.particles.count; i++)
        if (sim->state.particles.type[i] == type)
            mark_removed(sim, i);
    sim->counts[type] = 0;
}

static void count_types(Simulation *sim)
{
    int64_t counts[TYPE_NONE + 1] = {0};
    for (size_t i = 0; i < sim->state.particles.count; i++)
        counts[sim->state.particles.type[i]]++;
    exchange_reduce(&sim->domain.exchange, counts, PARTICLE_TYPES, MPI_INT64_T, MPI_SUM);
    memcpy(sim->counts, counts, sizeof sim->counts);
}

/* Makes the copies active, as their originals are. */
static void append_offspring(Simulation *sim, const IndexList *parents)
{
    Particles *particles = &sim->state.particles;
    int64_t *numbers = domain_enumerate(&sim->domain, parents);
    size_t first = particles->count;
    particles_append_copies(particles, &sim->plan.columns, parents);
    domain_extend(&sim->domain, parents->count);
    for (size_t k = 0; k < parents->count; k++) {
        particles->id[first + k] = sim->history.largest_id + 1 + (uint64_t)numbers[k];
        particles->flags[first + k] = FLAG_OFFSPRING;
        LIST_APPEND(&sim->active.all, (uint32_t)(first + k));
    }
    free(numbers);
    leaves_of(&sim->active.all, &sim->active.leaves);
    list_active(sim);
}

bool population_spawn(Simulation *sim, Error *error)
{
    uint64_t count = (uint64_t)sim->report.sum.spawned;
    if (count > UINT64_MAX - sim->history.largest_id)
        return error_set(error, STATUS_FAILED,
                         "at time %.4g, no IDs are left for new particles; start with smaller ones",
                         simulation_time(sim));
    release_memory(sim);
    IndexList parents = select_flagged(sim, &sim->active.all, FLAG_SPAWN);
    bool before = host_work_begin(sim);
    append_offspring(sim, &parents);
    LIST_FREE(&parents);
    sim->history.largest_id += count;
    bool ok = launch_stage(sim, STAGE_SPAWNED, error);
    count_types(sim);
    host_work_end(sim, before);
    return ok;
}
