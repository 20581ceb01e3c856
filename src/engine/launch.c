#include "engine/launch.h"

static const IndexList *active_targets(const Simulation *sim, const Pass *pass)
{
    return pass->record || pass->only_gas ? active_gas(&sim->active) : &sim->active.all;
}

void launch(Simulation *sim, const Pass *pass)
{
    sim->backend->run(sim->backend, pass, active_targets(sim, pass));
    sim->backend->invalidate(sim->backend, &sim->active.leaves);
    host_work_resume(sim);
}

void launch_on(Simulation *sim, const Pass *pass, const IndexList *targets)
{
    sim->backend->run(sim->backend, pass, targets);
    sim->backend->invalidate(sim->backend, NULL);
    host_work_resume(sim);
}

unsigned launch_until_done(Simulation *sim, const Pass *pass, const Pass *after_each)
{
    Backend *backend = sim->backend;
    IndexList again[2] = {{0}}, leaves = {0};
    const IndexList *targets = active_targets(sim, pass);
    unsigned all_flags = 0;
    for (unsigned flags = FLAG_REPEAT, round = 0; flags & FLAG_REPEAT; round++) {
        backend->run(backend, pass, targets);
        if (after_each)
            backend->run(backend, after_each, targets);
        backend->invalidate(backend, round == 0 ? &sim->active.leaves : &leaves);
        flags = backend->select(backend, targets, FLAG_REPEAT, &again[round % 2]);
        targets = &again[round % 2];
        leaves_of(targets, &leaves);
        backend->refit(backend, &leaves);
        exchange_reduce(&sim->domain.exchange, &flags, 1, MPI_UNSIGNED, MPI_BOR);
        all_flags |= flags;
    }
    LIST_FREE(&again[0]);
    LIST_FREE(&again[1]);
    LIST_FREE(&leaves);
    host_work_resume(sim);
    return all_flags;
}

IndexList select_flagged(Simulation *sim, const IndexList *targets, unsigned flags)
{
    IndexList flagged = {0};
    sim->backend->select(sim->backend, targets, flags, &flagged);
    return flagged;
}

static bool run_task(Simulation *sim, const Task *task, Error *error)
{
    bool before = task->fetches ? sim->works_on_host : host_work_begin(sim);
    bool ok = task->run(task->self, sim, error);
    host_work_end(sim, before);
    host_work_resume(sim);
    return ok;
}

bool launch_stage(Simulation *sim, Stage stage, Error *error)
{
    for (size_t k = 0; k < sim->plan.tasks.count; k++) {
        const Task *task = &sim->plan.tasks.items[k];
        if (task->stage != stage)
            continue;
        if (!task->run)
            launch(sim, &task->pass);
        else if (!run_task(sim, task, error))
            return false;
        if (task->timer >= 0)
            timer_book(sim, task->timer);
    }
    return true;
}

void launch_stage_or_abort(Simulation *sim, Stage stage)
{
    Error error = {0};
    if (!launch_stage(sim, stage, &error))
        error_abort("%s", error.message);
}

void rebuild_tree(Simulation *sim)
{
    sim->rebuilds++;
    fetch_end_changes(sim);
    sim->backend->rebuild(sim->backend);
}

void release_memory(Simulation *sim)
{
    sim->backend->release(sim->backend);
    launch_stage_or_abort(sim, STAGE_RELEASE);
    memory_return_unused();
}

void sort_particles(Simulation *sim, uint64_t turn)
{
    LIST_FREE(&sim->active.all);
    release_memory(sim);
    sim->backend->sort(sim->backend, turn);
    host_work_resume(sim);
}

void find_active(Simulation *sim)
{
    sim->backend->due_leaves(sim->backend, &sim->active.leaves);
    list_active(sim);
}

void list_active(Simulation *sim)
{
    sim->active.only_gas = sim->counts[TYPE_GAS] == total_count(sim->counts);
    sim->backend->list_active(sim->backend, &sim->active);
}

void timer_book(Simulation *sim, int timer)
{
    double now = MPI_Wtime(), halo = sim->backend->counters.halo_seconds;
    sim->report.sum.seconds[timer] += now - sim->timer_start - halo;
    sim->report.sum.seconds[sim->halo_timer] += halo;
    sim->backend->counters.halo_seconds = 0;
    sim->timer_start = now;
}
