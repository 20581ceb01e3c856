#include "base/post.h"

#include <string.h>

/* Announcements alternate between two tags, as a fast rank may be one round ahead. */
enum { TAG_ANNOUNCE = 0, TAG_ITEMS = 2 };

Post post_create(MPI_Comm comm, size_t message_bytes)
{
    return (Post){.comm = comm,
                  .rank = comm_rank(comm),
                  .size = comm_size(comm),
                  .message_bytes = message_bytes};
}

void post_reduce(Post *post, void *values, int count, MPI_Datatype type, MPI_Op operation)
{
    MPI_Allreduce(MPI_IN_PLACE, values, count, type, operation, post->comm);
    post->traffic.collectives++;
}

bool post_any(Post *post, bool condition)
{
    post_reduce(post, &condition, 1, MPI_C_BOOL, MPI_LOR);
    return condition;
}

size_t parcels_total(const Parcels *parcels)
{
    if (parcels->count == 0)
        return 0;
    const Parcel *last = &parcels->items[parcels->count - 1];
    return last->first + last->count;
}

void parcels_append(Parcels *parcels, int rank, size_t count)
{
    Parcel parcel = {rank, parcels_total(parcels), count};
    LIST_APPEND(parcels, parcel);
}

/* The parcel for `rank`, made if there is none. Leaves the offsets to line_up. */
static Parcel *parcel_for(Parcels *parcels, int rank)
{
    size_t low = 0, high = parcels->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (parcels->items[middle].rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == parcels->count || parcels->items[low].rank != rank) {
        LIST_RESERVE(parcels, parcels->count + 1);
        Parcel *place = &parcels->items[low];
        memmove(place + 1, place, (parcels->count++ - low) * sizeof *place);
        *place = (Parcel){.rank = rank};
    }
    return &parcels->items[low];
}

static void line_up(Parcels *parcels)
{
    for (size_t k = 0, first = 0; k < parcels->count; first += parcels->items[k++].count)
        parcels->items[k].first = first;
}

/* The nonblocking consensus of Hoefler, Siebert & Lumsdaine (2010): a rank joins the barrier once
 * all its messages have been received, so none is under way when the barrier completes. */
void route_announce(Post *post, Route *route)
{
    int tag = TAG_ANNOUNCE + (post->round ^= 1);
    int count = (int)route->outgoing.count;
    MPI_Request *sends = NEW_ARRAY(MPI_Request, count);
    for (int k = 0; k < count; k++) {
        const Parcel *parcel = &route->outgoing.items[k];
        MPI_Issend(&parcel->count, sizeof parcel->count, MPI_BYTE, parcel->rank, tag, post->comm,
                   &sends[k]);
    }
    post->traffic.messages += count;
    post->traffic.collectives++;

    MPI_Request barrier = MPI_REQUEST_NULL;
    for (int sent = false, done = false; !done;) {
        int arrived;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, tag, post->comm, &arrived, &status);
        if (arrived) {
            Parcel *parcel = parcel_for(&route->incoming, status.MPI_SOURCE);
            MPI_Recv(&parcel->count, sizeof parcel->count, MPI_BYTE, parcel->rank, tag, post->comm,
                     MPI_STATUS_IGNORE);
        } else if (sent) {
            MPI_Test(&barrier, &done, MPI_STATUS_IGNORE);
        } else {
            MPI_Testall(count, sends, &sent, MPI_STATUSES_IGNORE);
            if (sent)
                MPI_Ibarrier(post->comm, &barrier);
        }
    }
    line_up(&route->incoming);
    free(sends);
}

Route route_plan(Post *post, const int *ranks, size_t count, size_t *slots)
{
    Route route = {0};
    for (size_t i = 0; i < count; i++)
        slots[i] = parcel_for(&route.outgoing, ranks[i])->count++;
    line_up(&route.outgoing);
    for (size_t i = 0; i < count; i++)
        slots[i] += parcel_for(&route.outgoing, ranks[i])->first;
    route_announce(post, &route);
    return route;
}

Route route_reversed(const Route *route)
{
    return (Route){.outgoing = route->incoming, .incoming = route->outgoing};
}

Route route_of_answers(Post *post, const Route *route, const size_t *counts)
{
    Route single = {0};
    for (size_t k = 0; k < route->incoming.count; k++)
        parcels_append(&single.outgoing, route->incoming.items[k].rank, 1);
    for (size_t k = 0; k < route->outgoing.count; k++)
        parcels_append(&single.incoming, route->outgoing.items[k].rank, 1);
    size_t *coming = route_send(post, &single, counts, sizeof *counts);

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

static void start_messages(Post *post, const Parcels *parcels, const void *outgoing, void *incoming,
                           size_t item_size, Transfer *transfer)
{
    for (size_t k = 0; k < parcels->count; k++) {
        const Parcel *parcel = &parcels->items[k];
        size_t end = (parcel->first + parcel->count) * item_size;
        for (size_t at = parcel->first * item_size; at < end; at += post->message_bytes) {
            int bytes = (int)MIN(end - at, post->message_bytes);
            LIST_APPEND(transfer, MPI_REQUEST_NULL);
            MPI_Request *request = &transfer->items[transfer->count - 1];
            if (incoming) {
                MPI_Irecv((char *)incoming + at, bytes, MPI_BYTE, parcel->rank, TAG_ITEMS,
                          post->comm, request);
            } else {
                MPI_Isend((const char *)outgoing + at, bytes, MPI_BYTE, parcel->rank, TAG_ITEMS,
                          post->comm, request);
                post->traffic.messages++;
                post->traffic.bytes += bytes;
            }
        }
    }
}

void transfer_start(Post *post, const Route *route, const void *outgoing, void *incoming,
                    size_t item_size, Transfer *transfer)
{
    start_messages(post, &route->incoming, NULL, incoming, item_size, transfer);
    start_messages(post, &route->outgoing, outgoing, NULL, item_size, transfer);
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

void *route_send(Post *post, const Route *route, const void *outgoing, size_t item_size)
{
    void *incoming = memory_allocate(parcels_total(&route->incoming), item_size);
    Transfer transfer = {0};
    transfer_start(post, route, outgoing, incoming, item_size, &transfer);
    transfer_finish(&transfer);
    return incoming;
}

void *post_deliver(Post *post, const int *ranks, const void *items, size_t count, size_t item_size,
                   Route *route)
{
    size_t *slots = NEW_ARRAY(size_t, count);
    *route = route_plan(post, ranks, count, slots);
    char *outgoing = memory_allocate(count, item_size);
    for (size_t i = 0; i < count; i++)
        memcpy(outgoing + slots[i] * item_size, (const char *)items + i * item_size, item_size);
    void *incoming = route_send(post, route, outgoing, item_size);
    free(outgoing);
    free(slots);
    return incoming;
}
