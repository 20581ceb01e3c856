#include "engine/limiter.h"

#include "engine/kick.h"
#include "engine/launch.h"

/* Frees the requests. */
static void wake(Simulation *sim, WakeRequests *requests, IndexList *woken)
{
    if (requests->count > 0) {
        sim->backend->wake(sim->backend, requests, woken);
        host_work_resume(sim);
    }
    LIST_FREE(requests);
}

/* Collective. Replaces the requests for other ranks by theirs for this one. */
static void deliver(Exchange *exchange, WakeRequests *requests)
{
    WakeRequests foreign = {0};
    LIST_OF(int) ranks = {0};
    size_t kept = 0;
    for (size_t k = 0; k < requests->count; k++) {
        const WakeRequest request = requests->items[k];
        if (request.rank == exchange->rank) {
            requests->items[kept++] = request;
        } else {
            LIST_APPEND(&foreign, request);
            LIST_APPEND(&ranks, request.rank);
        }
    }
    requests->count = kept;
    Route route;
    WakeRequest *received = exchange_deliver(exchange, ranks.items, foreign.items, ranks.count,
                                             sizeof(WakeRequest), &route);
    for (size_t k = 0; k < ranges_total(&route.incoming); k++)
        LIST_APPEND(requests, received[k]);
    free(received);
    route_free(&route);
    LIST_FREE(&ranks);
    LIST_FREE(&foreign);
}

/* Collective. Appends those that it wakes. */
static void wake_around(Simulation *sim, const IndexList *wakers, int64_t ratio, IndexList *woken)
{
    if (!exchange_any(&sim->domain.exchange, wakers->count > 0))
        return;
    WakeRequests requests = {0};
    sim->backend->find_sleepers(sim->backend, sim->bare_record, wakers, ratio, &requests);
    deliver(&sim->domain.exchange, &requests);
    wake(sim, &requests, woken);
}

static void wake_each(Simulation *sim, const IndexList *particles, int64_t tick, IndexList *woken)
{
    WakeRequests requests = {0};
    for (size_t k = 0; k < particles->count; k++)
        LIST_APPEND(&requests, (WakeRequest){tick, particles->items[k], sim->domain.exchange.rank});
    wake(sim, &requests, woken);
}

/* Frees the list. */
static void refit_around(Simulation *sim, IndexList *woken)
{
    if (woken->count == 0)
        return;
    for (size_t k = 0; k < woken->count; k++)
        woken->items[k] /= LEAF_SIZE;
    indices_sort_unique(woken);
    sim->backend->refit(sim->backend, woken);
    LIST_FREE(woken);
}

void limiter_wake_neighbors(Simulation *sim)
{
    IndexList wakers = select_flagged(sim, active_gas(&sim->active), FLAG_WAKES), woken = {0};
    wake_around(sim, &wakers, sim->params->time.limiter_ratio, &woken);
    refit_around(sim, &woken);
    LIST_FREE(&wakers);
}

void limiter_wake(Simulation *sim, const IndexList *particles, int64_t tick)
{
    IndexList woken = {0};
    wake_each(sim, particles, tick, &woken);
    refit_around(sim, &woken);
}

void limiter_wake_now(Simulation *sim, const IndexList *gas)
{
    IndexList woken = {0};
    wake_around(sim, gas, 0, &woken);
    wake_each(sim, gas, sim->state.clock.now, &woken);
    indices_sort_unique(&woken);
    kick_prepare_more(sim, &woken);
    refit_around(sim, &woken);
    find_active(sim);
}

void limiter_match_steps(Simulation *sim, const IndexList *gas)
{
    IndexList woken = {0};
    wake_around(sim, gas, 1, &woken);
    refit_around(sim, &woken);
}
