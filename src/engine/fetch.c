#include "engine/fetch.h"

void fetch_all(const Simulation *sim, Access access)
{
    if (sim->backend->lend)
        sim->backend->lend(sim->backend, NULL, access);
}

void fetch_leaves(const Simulation *sim, const IndexList *leaves, Access access)
{
    if (sim->backend->lend && leaves->count > 0)
        sim->backend->lend(sim->backend, leaves, access);
}

void fetch_particles(const Simulation *sim, const IndexList *particles, Access access)
{
    if (!sim->backend->lend)
        return;
    IndexList leaves = {0};
    leaves_of(particles, &leaves);
    fetch_leaves(sim, &leaves, access);
    LIST_FREE(&leaves);
}

void fetch_end_changes(const Simulation *sim)
{
    if (sim->backend->end_changes && !sim->works_on_host)
        sim->backend->end_changes(sim->backend);
}

bool host_work_begin(Simulation *sim)
{
    bool before = sim->works_on_host;
    sim->works_on_host = true;
    host_work_resume(sim);
    return before;
}

void host_work_end(Simulation *sim, bool before)
{
    sim->works_on_host = before;
    fetch_end_changes(sim);
}

void host_work_resume(const Simulation *sim)
{
    if (sim->works_on_host)
        fetch_all(sim, TO_CHANGE);
}
