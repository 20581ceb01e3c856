#include "engine/step.h"

#include "domain/balance.h"
#include "engine/bodies.h"
#include "engine/explain.h"
#include "engine/kick.h"
#include "engine/launch.h"
#include "engine/limiter.h"
#include "engine/population.h"
#include "engine/stride.h"
#include "particles/box_fit.h"

/* What a rebalancing costs per particle, in pair interactions. */
static const double work_of_balancing = 50;

static void start_steps(Simulation *sim)
{
    begin_steps(sim);
    timer_book(sim, TIMER_KICK);
    sim->backend->refit(sim->backend, &sim->active.leaves);
    timer_book(sim, TIMER_TREE);
    if (sim->plan.has_gas && !stepping_is_global(sim->params))
        limiter_wake_neighbors(sim);
    timer_book(sim, TIMER_LIMITER);
    launch_stage_or_abort(sim, STAGE_BEGUN);
}

static void move_clock(Simulation *sim)
{
    /* The epoch ends even if no particle is left. */
    int64_t next = MIN(sim->backend->next_tick(sim->backend), sim->history.epoch.stop);
    exchange_reduce(&sim->domain.exchange, &next, 1, MPI_INT64_T, MPI_MIN);
    next = MIN(next, bodies_next_tick(sim));
    next = stepping_is_global(sim->params) ? next : MIN(next, sim->appointment);
    Epoch *epoch = &sim->history.epoch;
    sim->history.ending = sim->history.ending == ENDING_ASKED ? ENDING_REACHED : ENDING_NONE;
    double time = epoch_time(&sim->plan.dial, epoch, next);
    if (sim->history.ending == ENDING_REACHED || sim->history.meets_next) {
        sim->history.meets_next = false;
        fetch_all(sim, TO_CHANGE);
        epoch_stop_at(epoch, &sim->state, next, time);
        rebuild_tree(sim);
    }
    sim->step_length =
        epoch->length * ((double)(next - sim->state.clock.now) / (double)EPOCH_TICKS);
    sim->state.clock.now = next;
    simulation_set_time(sim, time);
    sim->history.step++;
    sim->backend->invalidate(sim->backend, NULL);
    timer_book(sim, sim->wait_timer);
}

static uint64_t turn_of_curve(const Simulation *sim, int64_t updates)
{
    int each = sim->plan.updates_per_turn;
    return each > 0 ? (uint64_t)(updates / sim->domain.total / each) : 0;
}

static void sort_again(Simulation *sim)
{
    History *history = &sim->history;
    uint64_t turn = turn_of_curve(sim, history->updates);
    /* The segments were cut for the work along the last curve, and for the particles then. */
    if (turn != turn_of_curve(sim, history->updates_at_last_sort) ||
        simulation_removed_places(sim) != 0 || sim->report.sum.spawned > 0)
        sim->lost_work = INFINITY;
    sort_particles(sim, turn);
    history->updates_at_last_sort = history->updates;
}

/* Returns whether any particles have moved. */
static bool rebalance(Simulation *sim)
{
    Domain *domain = &sim->domain;
    int ranks = domain->exchange.size;
    if (ranks == 1 || sim->lost_work <= work_of_balancing * (double)domain->total / ranks)
        return false;
    fetch_all(sim, TO_READ);
    Balance balance = balance_plan(domain, &sim->state.particles,
                                   sim->params->parallel.memory_imbalance, MOST_PARTICLES_PER_RANK);
    sim->lost_work = 0;
    sim->expected_imbalance = balance.imbalance;
    if (balance.segments.count == 0)
        return false;
    release_memory(sim);
    fetch_all(sim, TO_CHANGE);
    domain_adopt(domain, &sim->state.particles, balance.segments);
    return true;
}

/* Searches resolve a share of the range, which escapers may have widened. */
static void shrink_box(Simulation *sim)
{
    const Occupied occupied = sim->backend->occupied(sim->backend);
    const Shrinking shrinking =
        box_plan_shrinking(sim->comm, &sim->state.box, sim->params, &occupied);
    if (shrinking.halvings == 0)
        return;
    fetch_all(sim, TO_CHANGE);
    box_shrink(&sim->state, &shrinking);
    launch_stage_or_abort(sim, STAGE_FIT);
}

/* The order of the particles enters every sum, so only integers that all ranks share decide when to
 * sort. Where the order is cut changes no result. */
static void maintain_domain(Simulation *sim)
{
    const History *history = &sim->history;
    bool sorts = total_count(sim->counts) > 0 && history->updates - history->updates_at_last_sort >=
                                                     sim->plan.updates_per_sort * sim->domain.total;
    if (sorts && simulation_removed_places(sim) != 0)
        shrink_box(sim);
    if (sorts)
        sort_again(sim);
    if (rebalance(sim) || sorts)
        rebuild_tree(sim);
    timer_book(sim, TIMER_DOMAIN);
}

/* Collective. Completes the report with what the active particles are flagged for. */
static void share_report(Simulation *sim)
{
    StepReport *report = &sim->report;
    Backend *backend = sim->backend;
    const IndexList *active = &sim->active.all;
    IndexList flagged = {0};
    unsigned flags = backend->select(backend, active, FLAG_REMOVE, &flagged);
    report->sum.removed = (double)flagged.count;
    if (flags & FLAG_SPAWN) {
        backend->select(backend, active, FLAG_SPAWN, &flagged);
        report->sum.spawned = (double)flagged.count;
    }
    LIST_FREE(&flagged);
    report->most.fault = gravest_fault(flags);
    report->most.box_is_outgrown = (flags & FLAG_OUTGROWN) != 0;
    report->most.finishes = (flags & FLAG_FINISH) != 0;
    report->most.stop_request = sim->stop_request;

    BackendCounters *counters = &backend->counters;
    Exchange *exchange = &sim->domain.exchange;
    report->sum.active = (double)active->count;
    report->sum.work = report->most.work = backend->sum_work(backend, active);
    report->sum.pairs = report->most.pairs = (double)counters->pairs;
    report->sum.pair_lanes = (double)counters->pair_lanes;
    report->sum.halo_particles = (double)counters->halo_particles;
    const Traffic *traffic = comm_traffic();
    report->sum.messages = (double)traffic->messages;
    /* With the reduction of this report. */
    report->sum.bytes = report->most.bytes =
        (double)traffic->bytes + (exchange->size > 1 ? sizeof *report : 0);
    report->most.collectives = (double)traffic->collectives + 1;
    report->most.list_builds = (double)counters->list_builds;
    *counters = (BackendCounters){0};
    timer_book(sim, TIMER_KICK);
    step_report_reduce(exchange, report);

    if (report->most.finishes != 0 && sim->history.ending == ENDING_NONE)
        sim->history.ending = ENDING_ASKED;
    sim->history.updates += (int64_t)report->sum.active;
    double fair = sim->expected_imbalance * report->sum.work / exchange->size;
    sim->lost_work = MAX(sim->lost_work + report->most.work - fair, 0);
}

/* New particles join the order at once, so a step that has any ends with a sort. */
static bool change_population(Simulation *sim, Error *error)
{
    bool spawns = sim->report.sum.spawned > 0;
    if (spawns && !population_spawn(sim, error))
        return false;
    if (sim->report.sum.removed > 0 || (spawns && plan_loses_particles(&sim->plan)))
        population_remove(sim);
    if (spawns) {
        sort_again(sim);
        rebuild_tree(sim);
        find_active(sim);
    }
    return true;
}

static void grow_box(Simulation *sim)
{
    fetch_all(sim, TO_CHANGE);
    box_double_range(&sim->state.box, &sim->state.particles);
    launch_stage_or_abort(sim, STAGE_FIT);
    rebuild_tree(sim);
}

bool step_update_active(Simulation *sim, Error *error)
{
    kick_prepare(sim);
    timer_book(sim, TIMER_KICK);
    launch_stage_or_abort(sim, STAGE_DUE);
    if (!launch_stage(sim, STAGE_SUPPORTS, error) || !launch_stage(sim, STAGE_GRADIENTS, error) ||
        !launch_stage(sim, STAGE_FORCES, error))
        return false;
    stride_add_force(sim);
    kick(sim);
    stride_finish(sim);
    timer_book(sim, TIMER_KICK);
    if (!launch_stage(sim, STAGE_KICKED, error))
        return false;
    share_report(sim);
    if (sim->report.most.fault != 0) {
        fault_explain(sim, error);
        kick_clear_faulty_rates(sim);
        return false;
    }
    if (!change_population(sim, error))
        return false;
    if (sim->report.most.box_is_outgrown != 0)
        grow_box(sim);
    return true;
}

bool simulation_advance(Simulation *sim, double output, Error *error)
{
    sim->report = (StepReport){0};
    *comm_traffic() = (Traffic){0};
    sim->timer_start = MPI_Wtime();
    sim->is_measured = false;
    if (simulation_is_at_output(sim)) {
        fetch_all(sim, TO_CHANGE);
        sim->history.epoch =
            epoch_begin(&sim->plan.dial, &sim->state, simulation_time(sim), output);
        rebuild_tree(sim);
    }
    sim->appointment = NEVER;
    launch_stage_or_abort(sim, STAGE_BETWEEN);
    stride_begin(sim);
    start_steps(sim);
    move_clock(sim);
    maintain_domain(sim);
    find_active(sim);
    if (!step_update_active(sim, error))
        return false;
    if (simulation_is_at_output(sim))
        launch_stage_or_abort(sim, STAGE_SYNCHRONIZED);
    return true;
}
