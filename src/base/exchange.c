#include "base/exchange.h"

#include <string.h>

/* Announcements alternate between two tags, as a fast rank may be one round ahead. */
enum { TAG_ANNOUNCE = 0, TAG_ITEMS = 2 };

Exchange exchange_create(MPI_Comm comm, size_t message_bytes)
{
    return (Exchange){.comm = comm,
                      .rank = comm_rank(comm),
                      .size = comm_size(comm),
                      .message_bytes = message_bytes};
}

void exchange_reduce(Exchange *exchange, void *values, int count, MPI_Datatype type,
                     MPI_Op operation)
{
    comm_reduce(exchange->comm, values, count, type, operation);
}

bool exchange_any(Exchange *exchange, bool condition)
{
    exchange_reduce(exchange, &condition, 1, MPI_C_BOOL, MPI_LOR);
    return condition;
}

size_t ranges_total(const MessageRanges *ranges)
{
    if (ranges->count == 0)
        return 0;
    const MessageRange *last = &ranges->items[ranges->count - 1];
    return last->first + last->count;
}

void ranges_append(MessageRanges *ranges, int rank, size_t count)
{
    MessageRange range = {rank, ranges_total(ranges), count};
    LIST_APPEND(ranges, range);
}

/* The range for `rank`, made if there is none. Leaves the offsets to line_up. */
static MessageRange *parcel_for(MessageRanges *ranges, int rank)
{
    size_t low = 0, high = ranges->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ranges->items[middle].rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == ranges->count || ranges->items[low].rank != rank) {
        LIST_RESERVE(ranges, ranges->count + 1);
        MessageRange *place = &ranges->items[low];
        memmove(place + 1, place, (ranges->count++ - low) * sizeof *place);
        *place = (MessageRange){.rank = rank};
    }
    return &ranges->items[low];
}

static void line_up(MessageRanges *ranges)
{
    for (size_t k = 0, first = 0; k < ranges->count; first += ranges->items[k++].count)
        ranges->items[k].first = first;
}

static void count_message(const Exchange *exchange, int from, int bytes)
{
    if (from == exchange->rank)
        return;
    comm_traffic()->messages++;
    comm_traffic()->bytes += bytes;
}

/* The nonblocking consensus of Hoefler, Siebert & Lumsdaine (2010): a rank joins the barrier once
 * all its messages have been received, so none is under way when the barrier completes. */
void route_announce(Exchange *exchange, Route *route)
{
    int tag = TAG_ANNOUNCE + (exchange->round ^= 1);
    int count = (int)route->outgoing.count;
    MPI_Request *sends = NEW_ARRAY(MPI_Request, count);
    for (int k = 0; k < count; k++) {
        const MessageRange *range = &route->outgoing.items[k];
        MPI_Issend(&range->count, sizeof range->count, MPI_BYTE, range->rank, tag, exchange->comm,
                   &sends[k]);
    }
    comm_traffic()->collectives++;

    MPI_Request barrier = MPI_REQUEST_NULL;
    for (int sent = false, done = false; !done;) {
        int arrived;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, tag, exchange->comm, &arrived, &status);
        if (arrived) {
            MessageRange *range = parcel_for(&route->incoming, status.MPI_SOURCE);
            MPI_Recv(&range->count, sizeof range->count, MPI_BYTE, range->rank, tag, exchange->comm,
                     MPI_STATUS_IGNORE);
            count_message(exchange, range->rank, sizeof range->count);
        } else if (sent) {
            MPI_Test(&barrier, &done, MPI_STATUS_IGNORE);
        } else {
            MPI_Testall(count, sends, &sent, MPI_STATUSES_IGNORE);
            if (sent)
                MPI_Ibarrier(exchange->comm, &barrier);
        }
    }
    line_up(&route->incoming);
    free(sends);
}

Route route_plan(Exchange *exchange, const int *ranks, size_t count, size_t *slots)
{
    Route route = {0};
    for (size_t i = 0; i < count; i++)
        slots[i] = parcel_for(&route.outgoing, ranks[i])->count++;
    line_up(&route.outgoing);
    for (size_t i = 0; i < count; i++)
        slots[i] += parcel_for(&route.outgoing, ranks[i])->first;
    route_announce(exchange, &route);
    return route;
}

Route route_reversed(const Route *route)
{
    return (Route){.outgoing = route->incoming, .incoming = route->outgoing};
}

Route route_of_answers(Exchange *exchange, const Route *route, const size_t *counts)
{
    Route single = {0};
    for (size_t k = 0; k < route->incoming.count; k++)
        ranges_append(&single.outgoing, route->incoming.items[k].rank, 1);
    for (size_t k = 0; k < route->outgoing.count; k++)
        ranges_append(&single.incoming, route->outgoing.items[k].rank, 1);
    size_t *coming = route_send(exchange, &single, counts, sizeof *counts);

    for (size_t k = 0; k < single.outgoing.count; k++)
        single.outgoing.items[k].count = counts[k];
    for (size_t k = 0; k < single.incoming.count; k++)
        single.incoming.items[k].count = coming[k];
    line_up(&single.outgoing);
    line_up(&single.incoming);
    free(coming);
    return single;
}

void route_free(Route *route)
{
    LIST_FREE(&route->outgoing);
    LIST_FREE(&route->incoming);
}

static void start_messages(Exchange *exchange, const MessageRanges *ranges, const void *outgoing,
                           void *incoming, size_t item_size, Transfer *transfer)
{
    for (size_t k = 0; k < ranges->count; k++) {
        const MessageRange *range = &ranges->items[k];
        size_t end = (range->first + range->count) * item_size;
        for (size_t at = range->first * item_size; at < end; at += exchange->message_bytes) {
            int bytes = (int)MIN(end - at, exchange->message_bytes);
            LIST_APPEND(transfer, MPI_REQUEST_NULL);
            MPI_Request *request = &transfer->items[transfer->count - 1];
            if (incoming) {
                MPI_Irecv((char *)incoming + at, bytes, MPI_BYTE, range->rank, TAG_ITEMS,
                          exchange->comm, request);
                count_message(exchange, range->rank, bytes);
            } else {
                MPI_Isend((const char *)outgoing + at, bytes, MPI_BYTE, range->rank, TAG_ITEMS,
                          exchange->comm, request);
            }
        }
    }
}

void transfer_start(Exchange *exchange, const Route *route, const void *outgoing, void *incoming,
                    size_t item_size, Transfer *transfer)
{
    start_messages(exchange, &route->incoming, NULL, incoming, item_size, transfer);
    start_messages(exchange, &route->outgoing, outgoing, NULL, item_size, transfer);
}

void transfer_advance(Transfer *transfer)
{
    int done = false;
    if (transfer->count > 0)
        MPI_Testall((int)transfer->count, transfer->items, &done, MPI_STATUSES_IGNORE);
    if (done)
        transfer->count = 0;
}

void transfer_finish(Transfer *transfer)
{
    MPI_Waitall((int)transfer->count, transfer->items, MPI_STATUSES_IGNORE);
    LIST_FREE(transfer);
}

void *route_send(Exchange *exchange, const Route *route, const void *outgoing, size_t item_size)
{
    void *incoming = memory_allocate(ranges_total(&route->incoming), item_size);
    Transfer transfer = {0};
    transfer_start(exchange, route, outgoing, incoming, item_size, &transfer);
    transfer_finish(&transfer);
    return incoming;
}

void *exchange_deliver(Exchange *exchange, const int *ranks, const void *items, size_t count,
                       size_t item_size, Route *route)
{
    size_t *slots = NEW_ARRAY(size_t, count);
    *route = route_plan(exchange, ranks, count, slots);
    char *outgoing = memory_allocate(count, item_size);
    for (size_t i = 0; i < count; i++)
        memcpy(outgoing + slots[i] * item_size, (const char *)items + i * item_size, item_size);
    void *incoming = route_send(exchange, route, outgoing, item_size);
    free(outgoing);
    free(slots);
    return incoming;
}
