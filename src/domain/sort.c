/* The distributed sort. Only keys travel until every particle knows its place. */
#include "domain/sort.h"

#include "domain/split.h"

/* Restores a heap of ranges, with the least first key on top, after its item `at` has grown. */
static void sift_down(MessageRange *heap, size_t count, size_t at, const OrderKey *keys)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child +=
            child + 1 < count && order_less(&keys[heap[child + 1].first], &keys[heap[child].first]);
        if (order_less(&keys[heap[at].first], &keys[heap[child].first]))
            return;
        MessageRange greater = heap[at];
        heap[at] = heap[child];
        heap[child] = greater;
    }
}

/* Numbers the keys in ascending order from `place` on, given that each range is in order. */
static void merge_ranges(const OrderKey *keys, const MessageRanges *ranges, int64_t place,
                         int64_t *places)
{
    size_t count = ranges->count;
    MessageRange *heap = NEW_ARRAY(MessageRange, count);
    for (size_t k = count; k-- > 0;) {
        heap[k] = ranges->items[k];
        sift_down(heap, count, k, keys);
    }
    while (count > 0) {
        places[heap->first++] = place++;
        if (--heap->count == 0)
            *heap = heap[--count];
        sift_down(heap, count, 0, keys);
    }
    free(heap);
}

int64_t *sort_rank_keys(Exchange *exchange, int64_t total, OrderKey *keys, size_t count)
{
    /* Sending the keys to itself would double them. */
    if (exchange->size == 1) {
        memory_discard(keys);
        int64_t *places = NEW_ARRAY(int64_t, count);
        for (size_t k = 0; k < count; k++)
            places[k] = (int64_t)k;
        return places;
    }
    Route route = split_keys(exchange, total, keys, count);
    OrderKey *share = route_send(exchange, &route, keys, sizeof *keys);
    memory_discard(keys);
    size_t share_count = ranges_total(&route.incoming);

    int64_t first = comm_sum_before(exchange->comm, (int64_t)share_count);
    int64_t *share_places = NEW_ARRAY(int64_t, share_count);
    merge_ranges(share, &route.incoming, first, share_places);
    memory_discard(share);

    Route back = route_reversed(&route);
    int64_t *places = route_send(exchange, &back, share_places, sizeof *places);
    free(share_places);
    route_free(&route);
    return places;
}

int64_t *sort_places(Domain *domain, OrderKey *keys, size_t count)
{
    uint32_t *owners = NEW_ARRAY(uint32_t, count);
#pragma omp parallel for
    for (size_t k = 0; k < count; k++) {
        uint64_t *previous = &keys[k].words[ORDER_PREVIOUS_PLACE];
        owners[k] = (uint32_t)*previous;
        *previous = (uint64_t)domain_place_of(domain, owners[k]);
    }
    int64_t *sorted_places = sort_rank_keys(&domain->exchange, domain->total, keys, count);
    int64_t *places = NEW_ARRAY(int64_t, count);
#pragma omp parallel for
    for (size_t k = 0; k < count; k++)
        places[owners[k]] = sorted_places[k];
    free(sorted_places);
    free(owners);
    return places;
}

void domain_sort(Domain *domain, State *state, uint64_t turn)
{
    size_t count = state->particles.count;
    particles_clear_scratch(&state->particles, domain->columns);
    OrderKey *keys = order_keys(state, turn);
    order_sort(keys, count);
    int64_t *places = sort_places(domain, keys, count), left = 0;
    for (size_t i = 0; i < count; i++)
        left += state->particles.type[i] != TYPE_NONE;
    domain_migrate(domain, &state->particles, places, comm_sum(domain->exchange.comm, left));
}
