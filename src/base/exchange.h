/* Sparse all-to-all communication. A rank talks only to those that it has items for or from, and
 * keeps nothing in proportion to the number of ranks. */
#ifndef ASPHODEL_BASE_EXCHANGE_H
#define ASPHODEL_BASE_EXCHANGE_H

#include "base/comm.h"
#include "base/memory.h"

typedef struct {
    MPI_Comm comm; /* for this code alone, as it takes any tag */
    int rank, size;
    size_t message_bytes; /* longer messages are split */
    int round;
} Exchange;

/* The items [first, first + count) of a buffer go to, or come from, `rank`. */
typedef struct {
    int rank;
    size_t first, count;
} MessageRange;

/* In ascending order of rank, and end to end. */
typedef LIST_OF(MessageRange) MessageRanges;

typedef struct {
    MessageRanges outgoing, incoming;
} Route;

/* Messages under way; starts as {0}. */
typedef LIST_OF(MPI_Request) Transfer;

Exchange exchange_create(MPI_Comm comm, size_t message_bytes);

/* Collective. As comm_reduce. */
void exchange_reduce(Exchange *exchange, void *values, int count, MPI_Datatype type,
                     MPI_Op operation);
/* Collective. */
bool exchange_any(Exchange *exchange, bool condition);

size_t ranges_total(const MessageRanges *ranges);
void ranges_append(MessageRanges *ranges, int rank, size_t count);

/* Collective. Fills route->incoming from everyone's route->outgoing. */
void route_announce(Exchange *exchange, Route *route);

/* Collective. The route of items that go to ranks[i]. slots[i] becomes item i's place in the
 * outgoing buffer; items for one rank keep their order. */
Route route_plan(Exchange *exchange, const int *ranks, size_t count, size_t *slots);

/* The way back, for one answer per item. Shares its lists with `route`. */
Route route_reversed(const Route *route);

/* Among the ranks of `route`. The way back, for counts[k] answers to the k-th incoming range. */
Route route_of_answers(Exchange *exchange, const Route *route, const size_t *counts);

void route_free(Route *route);

/* Among the ranks of `route`. Both buffers are in use until transfer_finish. */
void transfer_start(Exchange *exchange, const Route *route, const void *outgoing, void *incoming,
                    size_t item_size, Transfer *transfer);
/* MPI moves large messages only within its calls, so the main thread calls this now and then while
 * it does other work. */
void transfer_advance(Transfer *transfer);
void transfer_finish(Transfer *transfer);

/* Among the ranks of `route`. Returns the incoming items in a new block. */
void *route_send(Exchange *exchange, const Route *route, const void *outgoing, size_t item_size);

/* Collective. Sends item i to ranks[i], and returns the incoming items in a new block. The caller
 * frees `route`. */
void *exchange_deliver(Exchange *exchange, const int *ranks, const void *items, size_t count,
                       size_t item_size, Route *route);

#endif
