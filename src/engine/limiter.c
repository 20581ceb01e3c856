#include "engine/limiter.h"

#include <omp.h>

/* Those of the active gas that saw, in the force pass, a neighbor who sleeps too long. */
static IndexList find_wakers(const State *state, const IndexList *gas, int64_t ratio)
{
    IndexList wakers = {0};
    for (size_t k = 0; k < gas->count; k++) {
        uint32_t i = gas->items[k];
        float latest = state->particles.latest_neighbor[i];
        if (latest > 0 && latest > (float)(wake_tick(state, i, ratio) - state->clock.now))
            LIST_APPEND(&wakers, i);
    }
    return wakers;
}

static void ring(Particles *particles, const Alarm *alarm, IndexList *leaves)
{
    if (particles->step_end[alarm->index] <= alarm->tick)
        return;
    particles->step_end[alarm->index] = alarm->tick;
    LIST_APPEND(leaves, (uint32_t)(alarm->index / LEAF_SIZE));
}

/* Rings the local alarms, and sends the others to their particles' owners to be rung there. */
static void ring_all(const Neighborhood *neighborhood, Particles *particles, const Alarms *lists,
                     int list_count, IndexList *leaves)
{
    Domain *domain = neighborhood->domain;
    Alarms remote = {0};
    LIST_OF(int) ranks = {0};
    for (const Alarms *list = lists; list < lists + list_count; list++) {
        for (size_t k = 0; k < list->count; k++) {
            const Alarm *alarm = &list->items[k];
            if ((size_t)alarm->index < particles->count) {
                ring(particles, alarm, leaves);
                continue;
            }
            int64_t leaf = neighborhood->global_leaf.items[alarm->index / LEAF_SIZE];
            const Segment *segment = domain_segment_of(domain, leaf);
            size_t index =
                segment_local_index(segment, leaf * LEAF_SIZE + alarm->index % LEAF_SIZE);
            LIST_APPEND(&remote, (Alarm){(int64_t)index, alarm->tick});
            LIST_APPEND(&ranks, segment->rank);
        }
    }
    Route route;
    Alarm *received = exchange_deliver(&domain->exchange, ranks.items, remote.items, remote.count,
                                       sizeof(Alarm), &route);
    for (size_t k = 0; k < ranges_total(&route.incoming); k++)
        ring(particles, &received[k], leaves);
    free(received);
    route_free(&route);
    LIST_FREE(&remote);
    LIST_FREE(&ranks);
}

void limiter_wake_neighbors(Neighborhood *neighborhood, Particles *particles, Isa isa,
                            const Active *active, int64_t ratio)
{
    IndexList wakers = find_wakers(neighborhood->state, active_gas(active), ratio);
    if (!exchange_any(&neighborhood->domain->exchange, wakers.count > 0))
        return;
    int threads = omp_get_max_threads();
    Waking waking = {neighborhood, ratio, NEW_ZEROED(Alarms, threads)};
    neighborhood_sweep(neighborhood, &wakers, 1, true, ISA_PICK(isa, limiter_loop)->set_alarms,
                       &waking);

    IndexList leaves = {0};
    ring_all(neighborhood, particles, waking.alarms, threads, &leaves);
    indices_sort_unique(&leaves);
    neighborhood_refit(neighborhood, &leaves);

    for (int thread = 0; thread < threads; thread++)
        LIST_FREE(&waking.alarms[thread]);
    free(waking.alarms);
    LIST_FREE(&leaves);
    LIST_FREE(&wakers);
}
