/* Supernovae. The gas around one is woken when it is due, and gets its energy once that step has
 * ended, so that all which moves it afterwards starts from the new state. */
#include "physics/cooling/module.h"
#include "base/geometry.h"
#include "base/log.h"
#include "engine/fetch.h"
#include "engine/kick.h"
#include "engine/limiter.h"
#include "particles/indices.h"
#include "physics/cooling/settings.h"
#include "physics/sph/sph.h"
#include "physics/supernovae/deposit.h"
#include "physics/supernovae/settings.h"

/* The first step after a burst still starts with the forces from before it. So it is only this
 * share of what the Courant criterion allows. */
static const double FIRST_STEP_SHARE = 1. / 8;

typedef struct {
    Schedule schedule;
    ReceiverSearch search;
    double count, injected_energy; /* so far */
    IndexList hit;                 /* the local gas that has just got its injections */
    bool has_hit;                  /* on any rank */
    Field radiated;
    int criterion;
} Supernovae;

static bool wake(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Supernovae *supernovae = self;
    schedule_begin(&supernovae->schedule, sim);
    Bursts bursts = schedule_due(&supernovae->schedule, sim, false);
    if (bursts.count == 0)
        return true;
    Receivers gas = receivers_find(sim, &supernovae->search, &bursts);
    IndexList mine = {0};
    for (size_t k = 0; k < gas.count; k++)
        if (gas.items[k].rank == sim->domain.exchange.rank)
            LIST_APPEND(&mine, gas.items[k].index);
    indices_sort_unique(&mine);
    limiter_wake_now(sim, &mine);
    LIST_FREE(&mine);
    free(gas.items);
    LIST_FREE(&bursts);
    return true;
}

static void receive(Supernovae *supernovae, Simulation *sim, size_t i, const Injection *injection)
{
    const State *state = &sim->state;
    const Hydro *hydro = sph_of(&sim->plan)->scheme.hydro;
    double unit = state->box.scales.velocity, *energy = &double_column(state, hydro->energy, 0)[i];
    fetch_particles(sim, &(IndexList){&(uint32_t){(uint32_t)i}, 1, 1}, TO_CHANGE);
    LIST_APPEND(&supernovae->hit, (uint32_t)i);
    *energy += injection->heat / (unit * unit);
    if (supernovae->radiated.column)
        double_column(state, supernovae->radiated, 0)[i] += injection->radiated / (unit * unit);
    for (int axis = 0; axis < 3; axis++)
        state->particles.velocity[axis][i] += injection->velocity[axis] / unit;
    double signal = 2 * (eos_evaluate(&hydro->eos, 1, (float)*energy).sound_speed +
                         3 * vector_length(injection->velocity) / unit);
    limit_step(&state->particles, i,
               (float)(FIRST_STEP_SHARE * hydro->courant * state->particles.support[i] / signal),
               supernovae->criterion);
}

static int by_id_and_burst(const void *first, const void *second)
{
    const Receiver *a = *(Receiver *const *)first, *b = *(Receiver *const *)second;
    return a->id != b->id ? (a->id < b->id ? -1 : 1) : (a > b) - (a < b);
}

/* For each receiver, the same particle in the next burst that hits it, or NULL. The caller frees
 * them. */
static Receiver **link_repeats(const Receivers *gas)
{
    Receiver **sorted = NEW_ARRAY(Receiver *, gas->count),
             **next = NEW_ZEROED(Receiver *, gas->count);
    for (size_t k = 0; k < gas->count; k++)
        sorted[k] = &gas->items[k];
    qsort((void *)sorted, gas->count, sizeof *sorted, by_id_and_burst);
    for (size_t k = 1; k < gas->count; k++)
        if (sorted[k]->id == sorted[k - 1]->id)
            next[sorted[k - 1] - gas->items] = sorted[k];
    free((void *)sorted);
    return next;
}

static void pass_on(const Receiver *gas, const Injection *injection, Receiver *next)
{
    next->energy = gas->energy + injection->heat;
    for (int axis = 0; axis < 3; axis++)
        next->velocity[axis] = gas->velocity[axis] + injection->velocity[axis];
}

static void log_burst(const Simulation *sim, const Burst *burst, const Receiver *gas, size_t count)
{
    const double *x = burst->position;
    log_info(sim->comm,
             "At time %.6g, a supernova at (%.4g, %.4g, %.4g) hits the gas from %.3g to %.3g away",
             sim->state.time, x[0], x[1], x[2], gas[0].distance, gas[count - 1].distance);
}

/* One after the other, so that each finds the gas as the last has left it. */
static void set_off(Supernovae *supernovae, Simulation *sim, const Bursts *bursts)
{
    Receivers all = receivers_find(sim, &supernovae->search, bursts);
    Receiver **next = link_repeats(&all);
    for (size_t first = 0; first < all.count; first += all.each) {
        const Receiver *gas = &all.items[first];
        const Burst *burst = &bursts->items[gas->burst];
        Injection injections[RECEIVERS_PER_BURST];
        if (deposit(sim->params, burst, gas, all.each, injections)) {
            supernovae->count += burst->count;
            supernovae->injected_energy += burst->count * burst->energy;
        }
        for (size_t k = 0; k < all.each; k++) {
            if (gas[k].is_active && gas[k].rank == sim->domain.exchange.rank)
                receive(supernovae, sim, gas[k].index, &injections[k]);
            if (next[first + k])
                pass_on(&gas[k], &injections[k], next[first + k]);
        }
        if (burst->is_listed)
            log_burst(sim, burst, gas, all.each);
    }
    free((void *)next);
    free(all.items);
}

static bool explode(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Supernovae *supernovae = self;
    schedule_begin(&supernovae->schedule, sim);
    Bursts bursts = schedule_due(&supernovae->schedule, sim, true);
    supernovae->has_hit = bursts.count > 0;
    supernovae->hit.count = 0;
    if (supernovae->has_hit) {
        /* The search needs boxes that know of the last kick. */
        sim->backend->refit(sim->backend, &sim->active.leaves);
        set_off(supernovae, sim, &bursts);
    }
    LIST_FREE(&bursts);
    schedule_strike_off(&supernovae->schedule, sim);
    int64_t tick = schedule_next_tick(&supernovae->schedule, sim);
    sim->appointment = MIN(sim->appointment, tick);
    return true;
}

static bool match_steps(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Supernovae *supernovae = self;
    if (supernovae->has_hit) {
        indices_sort_unique(&supernovae->hit);
        limiter_match_steps(sim, &supernovae->hit);
    }
    return true;
}

static void plan_supernovae(void *self, Plan *plan)
{
    if (!supernovae_are_on(plan->params))
        return;
    Supernovae *supernovae = self;
    supernovae->search.metals = cooling_metallicity(plan);
    if (cooling_is_radiative(plan->params))
        supernovae->radiated = cooling_plan_radiated(plan);
    supernovae->criterion = plan_criterion(plan, "supernova");
    plan_saved(plan, "supernovae.has_begun", &supernovae->schedule.has_begun, 1);
    plan_saved(plan, "supernovae.listed_until", &supernovae->schedule.listed_until, 1);
    plan_saved(plan, "supernovae.last_random", &supernovae->schedule.last_random, 1);
    plan_saved(plan, "supernovae.rate", &supernovae->schedule.rate, 1);
    plan_saved(plan, "supernovae.seed", &supernovae->schedule.seed, 1);
    plan_saved(plan, "supernovae.count", &supernovae->count, 1);
    plan_saved(plan, "injected_energy", &supernovae->injected_energy, 1);
    plan_statistic(plan, "injected_energy", &supernovae->injected_energy);
    plan_statistic(plan, "supernovae", &supernovae->count);
    plan_fetching_task(plan, STAGE_BETWEEN, "supernovae", explode, supernovae);
    if (stepping_is_global(plan->params))
        return;
    plan_fetching_task(plan, STAGE_DUE, "supernovae", wake, supernovae);
    plan_fetching_task(plan, STAGE_BEGUN, "supernovae", match_steps, supernovae);
}

static void free_supernovae(void *self)
{
    LIST_FREE(&((Supernovae *)self)->hit);
}

const Module supernovae_module = {.keys = &supernova_keys,
                                  .resolve = supernovae_resolve,
                                  .prepare = supernovae_prepare,
                                  .size = sizeof(Supernovae),
                                  .plan = plan_supernovae,
                                  .free = free_supernovae};
