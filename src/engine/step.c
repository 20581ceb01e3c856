#include "engine/step.h"

#include "domain/balance.h"
#include "engine/explain.h"
#include "engine/limiter.h"
#include "physics/gravity/external.h"

/* The particles are sorted again after this many updates each, on average. Orbits mix them
 * faster than flows do, and gravity's tree suffers more from it. */
enum { UPDATES_PER_SORT = 16, UPDATES_PER_SORT_WITH_GRAVITY = 2 };

/* The errors of gravity's tree follow the shape of its nodes. Along one curve they add up to a
 * steady force and torque, which its mirror images take back. */
enum { UPDATES_PER_TURN = 8 };

/* What a rebalancing costs per particle, in pair interactions. */
static const double work_of_balancing = 50;

/* Books the time since the last call; that spent on halos goes to its own phase. */
static void phase_done(Simulation *sim, Phase phase)
{
    double now = MPI_Wtime(), halo = sim->neighborhood.halo_seconds;
    sim->report.sum.seconds[phase] += now - sim->phase_start - halo;
    sim->report.sum.seconds[PHASE_HALO] += halo;
    sim->neighborhood.halo_seconds = 0;
    sim->phase_start = now;
}

static void start_steps(Simulation *sim)
{
    const Params *params = sim->params;
    begin_steps(&sim->state, params, &sim->history.epoch, &sim->active, &sim->domain.exchange);
    phase_done(sim, PHASE_KICK);
    neighborhood_refit(&sim->neighborhood, &sim->active.leaves);
    phase_done(sim, PHASE_TREE);
    if (simulation_has_gas(sim) && !stepping_is_global(params))
        limiter_wake_neighbors(&sim->neighborhood, &sim->state.particles, sim->isa, &sim->active,
                               params->time.limiter_ratio);
    phase_done(sim, PHASE_LIMITER);
}

static void move_clock(Simulation *sim)
{
    int64_t next = tree_next_tick(&sim->neighborhood.tree);
    exchange_reduce(&sim->domain.exchange, &next, 1, MPI_INT64_T, MPI_MIN);
    sim->state.clock.now = next;
    sim->history.step++;
    neighborhood_invalidate_all(&sim->neighborhood);
    phase_done(sim, PHASE_WAIT);
}

/* Both are built again afterwards. */
static void make_room_to_migrate(Simulation *sim)
{
    neighborhood_release(&sim->neighborhood);
    mass_tree_free(&sim->gravity.tree);
}

static uint64_t turn_of_curve(const Simulation *sim, int64_t updates)
{
    return sim->params->gravity.self ? (uint64_t)(updates / sim->domain.total / UPDATES_PER_TURN)
                                     : 0;
}

/* The order of the particles enters every sum, so only integers that all ranks share decide when to
 * sort. Where the order is cut changes no result. */
static void maintain_domain(Simulation *sim)
{
    Domain *domain = &sim->domain;
    History *history = &sim->history;
    int64_t updates = sim->params->gravity.self ? UPDATES_PER_SORT_WITH_GRAVITY : UPDATES_PER_SORT;
    bool moved = history->updates - history->updates_at_last_sort >= updates * domain->total;
    if (moved) {
        make_room_to_migrate(sim);
        uint64_t turn = turn_of_curve(sim, history->updates);
        domain_sort(domain, &sim->state, turn);
        /* The segments were cut for the work along the last curve. */
        if (turn != turn_of_curve(sim, history->updates_at_last_sort))
            sim->lost_work = INFINITY;
        history->updates_at_last_sort = history->updates;
    }
    if (domain->exchange.size > 1 &&
        sim->lost_work > work_of_balancing * (double)domain->total / domain->exchange.size) {
        Balance balance =
            balance_plan(domain, &sim->state.particles, sim->params->parallel.memory_imbalance,
                         MOST_PARTICLES_PER_RANK);
        sim->lost_work = 0;
        sim->expected_imbalance = balance.imbalance;
        if (balance.segments.count > 0) {
            make_room_to_migrate(sim);
            domain_adopt(domain, &sim->state.particles, balance.segments);
            moved = true;
        }
    }
    if (moved)
        neighborhood_rebuild(&sim->neighborhood);
    phase_done(sim, PHASE_DOMAIN);
}

void step_activate(Simulation *sim)
{
    tree_due_leaves(&sim->neighborhood.tree, sim->state.clock.now, &sim->active.leaves);
    active_collect(&sim->active, &sim->state);
    active_arrive(&sim->active, &sim->state);
    phase_done(sim, PHASE_KICK);
}

static void share_news(Simulation *sim, const KickResult *news)
{
    StepReport *report = &sim->report;
    Neighborhood *neighborhood = &sim->neighborhood;
    Exchange *exchange = &sim->domain.exchange;
    report->sum.active = (double)sim->active.all.count;
    report->sum.work = report->most.work = news->work;
    report->sum.pairs = report->most.pairs = (double)neighborhood->pairs;
    report->sum.interactions = (double)sim->gravity.interactions;
    report->sum.halo_particles = (double)neighborhood->halo_particles;
    report->sum.messages = (double)exchange->traffic.messages;
    report->sum.bytes = (double)exchange->traffic.bytes;
    report->most.collectives = (double)exchange->traffic.collectives;
    report->most.list_builds = (double)neighborhood->verlet.builds;
    report->most.fault = news->fault;
    report->most.box_is_outgrown = news->box_is_outgrown;
    report->most.stop_request = sim->stop_request;
    neighborhood->pairs = neighborhood->halo_particles = neighborhood->verlet.builds = 0;
    sim->gravity.interactions = 0;
    exchange->traffic = (Traffic){0};
    step_report_reduce(exchange, report);

    sim->history.updates += (int64_t)report->sum.active;
    double fair = sim->expected_imbalance * report->sum.work / exchange->size;
    sim->lost_work = MAX(sim->lost_work + report->most.work - fair, 0);
}

/* XSPH and the walls move particles only when their steps end, because the tree's boxes rely on
 * the predicted motion. */
static void displace_particles(Simulation *sim)
{
    IndexList bounced = {0};
    const IndexList *moved = &bounced;
    if (sim->params->liquid.xsph > 0) {
        liquid_shift(&sim->state, active_gas(&sim->active));
        moved = &sim->active.leaves;
    }
    if (sim->hydro.walls.count > 0)
        walls_reflect(&sim->hydro.walls, &sim->state.particles, &sim->active.all, &bounced);
    indices_sort_unique(&bounced);
    if (moved->count > 0 && simulation_has_gas(sim)) {
        neighborhood_invalidate(&sim->neighborhood, moved);
        neighborhood_refit(&sim->neighborhood, moved);
    }
    LIST_FREE(&bounced);
}

static bool end_steps(Simulation *sim, Error *error)
{
    KickResult news = finish_steps(&sim->state, sim->params, &sim->active);
    displace_particles(sim);
    phase_done(sim, PHASE_KICK);
    share_news(sim, &news);
    if (sim->report.most.fault != FAULT_NONE) {
        if (news.fault == sim->report.most.fault)
            fault_explain(&sim->state, &news, simulation_time(sim), error);
        fault_clear_rates(&sim->state);
        return error_agree(sim->comm, error);
    }
    if (sim->report.most.box_is_outgrown != 0) {
        box_double_range(&sim->state.box, &sim->state.particles);
        hydro_fit_box(&sim->hydro);
        neighborhood_rebuild(&sim->neighborhood);
    }
    return true;
}

bool step_update_active(Simulation *sim, Error *error)
{
    if (simulation_has_gas(sim)) {
        const IndexList *gas = active_gas(&sim->active);
        if (!hydro_find_densities(&sim->hydro, gas, &sim->active.leaves, error))
            return false;
        phase_done(sim, PHASE_DENSITY);
        hydro_accelerate(&sim->hydro, gas, &sim->active.leaves);
        phase_done(sim, PHASE_FORCES);
    }
    if (sim->params->gravity.self)
        self_gravity_accelerate(&sim->gravity, &sim->active.leaves, active_gas(&sim->active));
    external_accelerate(&sim->state, sim->params, &sim->active.all, simulation_time(sim));
    phase_done(sim, PHASE_GRAVITY);
    return end_steps(sim, error);
}

bool simulation_advance(Simulation *sim, double output, Error *error)
{
    sim->report = (StepReport){0};
    sim->phase_start = MPI_Wtime();
    if (simulation_is_at_output(sim)) {
        sim->history.epoch = epoch_begin(&sim->state, simulation_time(sim), output);
        neighborhood_rebuild(&sim->neighborhood);
    }
    start_steps(sim);
    move_clock(sim);
    maintain_domain(sim);
    step_activate(sim);
    if (!step_update_active(sim, error))
        return false;
    if (simulation_is_at_output(sim))
        simulation_warn_of_caps(sim);
    return true;
}
