#include "physics/sinks/creation.h"

#include <inttypes.h>

#include "base/geometry.h"
#include "base/log.h"
#include "engine/kick.h"
#include "engine/launch.h"
#include "engine/limiter.h"
#include "engine/population.h"
#include "engine/view.h"
#include "params/read.h"
#include "physics/sinks/prospects.h"

/* A peak with this many times the creation density would soon stall the run. It becomes a sink even
 * if it is not bound; or else even beside another sink. */
static const double urgent_density = 100;

/* Bound gas has more than this many times the density of a sink's mass spread out to it (Hill). */
static const double tidal_contrast = 3;

typedef struct {
    double distance, mass, thermal_energy;
    double offset[3], velocity[3];
} Member;

typedef LIST_OF(Member) Members;

static double density_unit(const Simulation *sim)
{
    return simulation_unit(sim, &quantity_table[QUANTITY_DENSITY]);
}

static double distance_from(const Box *box, const double from[3], const double to[3],
                            double offset[3])
{
    box_separation(box, from, to, offset);
    return vector_length(offset);
}

static bool is_beside_sink(const Sinks *sinks, const Box *box, const Seed *seed)
{
    for (size_t k = 0; k < sinks->all.count; k++) {
        const Sink *sink = sink_at(sinks, k);
        if (distance_from(box, sink->body.position, seed->position, (double[3]){0}) <
            sink_reach(sink) + seed->radius)
            return true;
    }
    return false;
}

/* For gas of that `mass` within the seed's radius. A sink that is being born has all gas around it.
 */
static bool resists_tides(const Sinks *sinks, const Box *box, const Seed *seed, double mass)
{
    for (size_t k = 0; k < sinks->all.count; k++) {
        const Sink *sink = sink_at(sinks, k);
        double distance = distance_from(box, sink->body.position, seed->position, (double[3]){0});
        double share = seed->radius / distance;
        if (distance < sink->birth_radius ||
            mass < tidal_contrast * sink->body.mass * share * share * share)
            return false;
    }
    return true;
}

static bool is_urgent(const Sinks *sinks, const Seed *seed)
{
    return seed->density >= urgent_density * sinks->settings->creation_density;
}

static Seed seed_of(const Sinks *sinks, const Simulation *sim, uint32_t i)
{
    const State *state = &sim->state;
    const Particles *particles = &state->particles;
    Seed seed = {
        .density = float_column(state, sinks->density, 0)[i] * density_unit(sim),
        .radius = MAX(sinks->settings->accretion_radius,
                      particles->support[i] * state->box.scales.length),
        .id = particles->id[i],
        .place = {particles->position[0][i], particles->position[1][i], particles->position[2][i]},
        .step = power_of_two_within(whole_ticks(particles->step_limit[i] / state->clock.tick)),
        .index = i,
        .rank = sim->domain.exchange.rank};
    predict_for_user(state, i, seed.position, (double[3]){0});
    seed.is_beside_sink = is_beside_sink(sinks, &state->box, &seed);
    if (seed.is_beside_sink)
        seed.radius = particles->support[i] * state->box.scales.length;
    return seed;
}

void sinks_flag_prospects(const Sinks *sinks, Simulation *sim)
{
    const Prospects prospects = {sinks->all.count > 0 ? sinks->contact : (Field){0}, sinks->density,
                                 sinks->settings->creation_density / density_unit(sim)};
    launch(sim, &(Pass){.runs = KERNEL(flag_prospects),
                        .constants = CONSTANTS(prospects),
                        .only_gas = true});
}

static Seeds dense_gas(const Sinks *sinks, Simulation *sim)
{
    IndexList gas = select_flagged(sim, active_gas(&sim->active), FLAG_DENSE);
    fetch_particles(sim, &gas, TO_READ);
    Seeds seeds = {0};
    for (size_t k = 0; k < gas.count; k++) {
        uint32_t i = gas.items[k];
        if (sim->state.particles.flags[i] & FLAG_REMOVE)
            continue;
        Seed seed = seed_of(sinks, sim, i);
        double most_mass = 4 * M_PI / 3 * seed.density * seed.radius * seed.radius * seed.radius;
        if ((!seed.is_beside_sink || is_urgent(sinks, &seed)) &&
            resists_tides(sinks, &sim->state.box, &seed, most_mass))
            LIST_APPEND(&seeds, seed);
    }
    LIST_FREE(&gas);
    return seeds;
}

static int densest_first(const void *first, const void *second)
{
    const Seed *a = first, *b = second;
    if (a->density != b->density)
        return a->density > b->density ? -1 : 1;
    return a->id != b->id ? (a->id < b->id ? -1 : 1) : memcmp(a->place, b->place, sizeof a->place);
}

/* Only spares work: is_peak would refuse the same seeds. */
static void keep_peaks(const Box *box, Seeds *seeds)
{
    if (seeds->count == 0)
        return;
    qsort(seeds->items, seeds->count, sizeof(Seed), densest_first);
    bool *is_outdone = NEW_ZEROED(bool, seeds->count);
    for (size_t k = 0; k < seeds->count; k++) {
        const Seed *seed = &seeds->items[k];
        for (const Seed *other = seeds->items; other->density > seed->density && !is_outdone[k];
             other++)
            is_outdone[k] =
                distance_from(box, seed->position, other->position, (double[3]){0}) < seed->radius;
    }
    size_t kept = 0;
    for (size_t k = 0; k < seeds->count; k++)
        if (!is_outdone[k])
            seeds->items[kept++] = seeds->items[k];
    free(is_outdone);
    seeds->count = kept;
}

/* The local gas within the seed's radius, asleep or not. */
static IndexList gas_around(Simulation *sim, const Seed *seed)
{
    const State *state = &sim->state;
    IndexList leaves = {0}, gas = {0};
    sim->backend->leaves_near(sim->backend, seed->place, seed->radius / state->box.scales.length,
                              &leaves);
    fetch_leaves(sim, &leaves, TO_READ);
    for (size_t k = 0; k < leaves.count; k++)
        FOR_EACH_BIT (bit, gas_in_leaf(&state->particles, leaves.items[k])) {
            uint32_t i = leaves.items[k] * LEAF_SIZE + bit;
            double position[3];
            predict_for_user(state, i, position, (double[3]){0});
            if (!is_leaving(state, i) &&
                distance_from(&state->box, seed->position, position, (double[3]){0}) < seed->radius)
                LIST_APPEND(&gas, i);
        }
    LIST_FREE(&leaves);
    return gas;
}

/* Collective. */
static bool is_peak(const Sinks *sinks, const Simulation *sim, const Seed *seed,
                    const IndexList *gas)
{
    double densest = 0;
    for (size_t k = 0; k < gas->count; k++)
        densest = fmax(densest, predict_field(&sim->state, sinks->density, 0, gas->items[k]));
    return comm_max(sim->comm, densest) * density_unit(sim) <= seed->density;
}

static int from_the_center(const void *first, const void *second)
{
    const Member *a = first, *b = second;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return memcmp(first, second, sizeof(Member));
}

/* Collective. All ranks' `gas`, from the center outward. */
static Members gather_members(const Simulation *sim, const Seed *seed, const IndexList *gas)
{
    Member *mine = NEW_ARRAY(Member, gas->count);
    for (size_t k = 0; k < gas->count; k++) {
        Member *member = &mine[k];
        double position[3], pressure, density;
        predict_for_user(&sim->state, gas->items[k], position, member->velocity);
        simulation_read(sim, QUANTITY_MASS, gas->items[k], 1, &member->mass);
        simulation_read(sim, QUANTITY_PRESSURE, gas->items[k], 1, &pressure);
        simulation_read(sim, QUANTITY_DENSITY, gas->items[k], 1, &density);
        member->distance = distance_from(&sim->state.box, seed->position, position, member->offset);
        member->thermal_energy = 1.5 * pressure / density;
    }
    Members members = {.count = gas->count};
    members.items = comm_gather(sim->comm, mine, sizeof *mine, &members.count);
    qsort(members.items, members.count, sizeof(Member), from_the_center);
    free(mine);
    return members;
}

/* Each particle is taken to be pulled by the mass within its own distance from the peak. */
static bool collapses(const Sinks *sinks, const Box *box, const Seed *seed, const Members *members)
{
    const Member *first = members->items, *end = first + members->count;
    double mass = 0, mean[3] = {0}, energy = 0, spreading = 0;
    for (const Member *member = first; member < end; member++) {
        energy -=
            member->distance > 0 ? sinks->constant * mass / member->distance * member->mass : 0;
        mass += member->mass;
        for (int axis = 0; axis < 3; axis++)
            mean[axis] += member->mass / mass * (member->velocity[axis] - mean[axis]);
    }
    for (const Member *member = first; member < end; member++) {
        double relative[3];
        for (int axis = 0; axis < 3; axis++)
            relative[axis] = member->velocity[axis] - mean[axis];
        energy += member->mass * (vector_dot(relative, relative) / 2 + member->thermal_energy);
        spreading += member->mass * vector_dot(relative, member->offset);
    }
    return energy < 0 && spreading < 0 && resists_tides(sinks, box, seed, mass);
}

/* Collective. Wakes the gas around a seed that passes. */
static bool passes(const Sinks *sinks, Simulation *sim, Seed *seed)
{
    IndexList gas = gas_around(sim, seed);
    bool forms = is_peak(sinks, sim, seed, &gas);
    if (forms && (seed->is_beside_sink || !is_urgent(sinks, seed))) {
        Members members = gather_members(sim, seed, &gas);
        forms = collapses(sinks, &sim->state.box, seed, &members);
        LIST_FREE(&members);
    }
    if (forms) {
        const Epoch *epoch = &sim->history.epoch;
        int64_t tick = next_multiple(sim->state.clock.now, seed->step);
        seed->birth_end = epoch_time(&sim->plan.dial, epoch, tick);
        if (!stepping_is_global(sim->params))
            limiter_wake(sim, &gas, tick);
    }
    LIST_FREE(&gas);
    return forms;
}

Seeds sinks_find_seeds(const Sinks *sinks, Simulation *sim)
{
    if (isnan(sinks->settings->creation_density))
        return (Seeds){0};
    const Box *box = &sim->state.box;
    Seeds mine = dense_gas(sinks, sim), all = {0};
    keep_peaks(box, &mine);
    if (exchange_any(&sim->domain.exchange, mine.count > 0)) {
        all.count = mine.count;
        all.items = comm_gather(sim->comm, mine.items, sizeof(Seed), &all.count);
        keep_peaks(box, &all);
    }
    LIST_FREE(&mine);
    size_t kept = 0;
    for (Seed *seed = all.items; seed < all.items + all.count; seed++) {
        bool is_clear = true;
        for (const Seed *other = all.items; other < all.items + kept; other++)
            is_clear &= distance_from(box, seed->position, other->position, (double[3]){0}) >
                        seed->radius + other->radius;
        if (is_clear && passes(sinks, sim, seed))
            all.items[kept++] = *seed;
    }
    all.count = kept;
    return all;
}

void sinks_create(Sinks *sinks, const Simulation *sim, const Body *gas, const Seed *seed)
{
    double time = sim->state.time;
    Sink *sink = rows_append(&sinks->all);
    *sink = (Sink){.body = *gas,
                   .radius = sinks->settings->accretion_radius,
                   .formation_time = time,
                   .birth_radius = seed->radius,
                   .birth_end = seed->birth_end,
                   .time_of_row = NAN};
    sink->body.step = seed->birth_end - time;
    sinks_give_slot(sinks, &sim->state.box, sinks->all.count - 1);
    log_info(sim->comm,
             "At time %.6g, sink %" PRIu64 " forms at (%.4g, %.4g, %.4g), from gas of density %.4g",
             time, gas->id, gas->position[0], gas->position[1], gas->position[2], seed->density);
}

bool sinks_check_creation_density(const Sinks *sinks, Simulation *sim, Error *error)
{
    /* A snapshot of a collapse may well have a core that is ripe. */
    const int64_t most_ripe_in = 4;
    if (isnan(sinks->settings->creation_density))
        return true;
    sinks_flag_prospects(sinks, sim);
    Seeds seeds = dense_gas(sinks, sim);
    int64_t ripe = comm_sum(sim->comm, (int64_t)seeds.count), gas = sim->counts[TYPE_GAS];
    double densest = 0;
    for (size_t k = 0; k < seeds.count; k++)
        densest = fmax(densest, seeds.items[k].density);
    LIST_FREE(&seeds);
    densest = comm_max(sim->comm, densest);
    return ripe * most_ripe_in <= gas ||
           params_refuse(sim->params, "sinks.creation_density", error,
                         "sinks.creation_density = %.4g is below the initial density of %" PRId64
                         " of the %" PRId64
                         " gas particles, which reaches %.4g; raise it, or check its units",
                         sinks->settings->creation_density, ripe, gas, densest);
}
