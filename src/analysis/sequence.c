#include "analysis/sequence.h"

#include <string.h>

#include "domain/sort.h"

/* The rank that holds that place of `total`. */
static int owner_of(const Exchange *exchange, int64_t total, int64_t place)
{
    int low = 0, high = exchange->size - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (span_share(total, middle, exchange->size).first <= place)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

int64_t *sequence_places(Exchange *exchange, OrderKey *keys, size_t count)
{
    uint64_t first = (uint64_t)comm_sum_before(exchange->comm, (int64_t)count);
    for (size_t i = 0; i < count; i++)
        keys[i].words[ORDER_PREVIOUS_PLACE] = first + i;
    order_sort(keys, count);
    size_t *origins = NEW_ARRAY(size_t, count);
    for (size_t k = 0; k < count; k++)
        origins[k] = keys[k].words[ORDER_PREVIOUS_PLACE] - first;
    int64_t *sorted =
        sort_rank_keys(exchange, comm_sum(exchange->comm, (int64_t)count), keys, count);
    int64_t *places = NEW_ARRAY(int64_t, count);
    for (size_t k = 0; k < count; k++)
        places[origins[k]] = sorted[k];
    free(sorted);
    free(origins);
    return places;
}

/* A new block in which item i is at slots[i]. */
static void *in_slots(const void *items, size_t size, size_t count, const size_t *slots)
{
    char *result = memory_allocate(count, size);
#pragma omp parallel for
    for (size_t i = 0; i < count; i++)
        memcpy(result + slots[i] * size, (const char *)items + i * size, size);
    return result;
}

void *sequence_arrange(Exchange *exchange, void *items, size_t item_size, size_t count,
                       const int64_t *places, Span *share)
{
    int64_t total = comm_sum(exchange->comm, (int64_t)count);
    *share = comm_share(exchange->comm, total);
    Visit visit = visit_begin(exchange, total, places, sizeof *places, count);
    void *outgoing = in_slots(items, item_size, count, visit.slots);
    free(items);
    void *incoming = route_send(exchange, &visit.route, outgoing, item_size);
    free(outgoing);
    size_t *slots = NEW_ARRAY(size_t, visit.guest_count);
    for (size_t k = 0; k < visit.guest_count; k++)
        slots[k] = (size_t)(((const int64_t *)visit.guests)[k] - share->first);
    void *arranged = in_slots(incoming, item_size, visit.guest_count, slots);
    free(slots);
    free(incoming);
    visit_end(&visit);
    return arranged;
}

Visit visit_begin(Exchange *exchange, int64_t total, const void *items, size_t item_size,
                  size_t count)
{
    Visit visit = {.exchange = exchange, .slots = NEW_ARRAY(size_t, count), .sent = count};
    int *owners = NEW_ARRAY(int, count);
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        int64_t place;
        memcpy(&place, (const char *)items + i * item_size, sizeof place);
        owners[i] = owner_of(exchange, total, place);
    }
    visit.route = route_plan(exchange, owners, count, visit.slots);
    free(owners);
    void *outgoing = in_slots(items, item_size, count, visit.slots);
    visit.guests = route_send(exchange, &visit.route, outgoing, item_size);
    visit.guest_count = ranges_total(&visit.route.incoming);
    free(outgoing);
    return visit;
}

void visit_answer(const Visit *visit, const void *answers, size_t answer_size, void *received)
{
    const Route back = route_reversed(&visit->route);
    char *incoming = route_send(visit->exchange, &back, answers, answer_size);
    for (size_t i = 0; i < visit->sent; i++)
        memcpy((char *)received + i * answer_size, incoming + visit->slots[i] * answer_size,
               answer_size);
    free(incoming);
}

void visit_end(Visit *visit)
{
    route_free(&visit->route);
    free(visit->slots);
    free(visit->guests);
}
