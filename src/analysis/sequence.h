/* Sequences that the ranks share out evenly, as comm_share does. All calls are collective, and
 * return new blocks. */
#ifndef ASPHODEL_ANALYSIS_SEQUENCE_H
#define ASPHODEL_ANALYSIS_SEQUENCE_H

#include "base/exchange.h"
#include "tree/order.h"

/* The place of each key once those of all ranks are sorted. The last word of a key is set here, so
 * that equal keys keep their order. Frees the keys. */
int64_t *sequence_places(Exchange *exchange, OrderKey *keys, size_t count);

/* Takes item i to places[i], and returns this rank's `share` of the sequence. Frees the items. */
void *sequence_arrange(Exchange *exchange, void *items, size_t item_size, size_t count,
                       const int64_t *places, Span *share);

/* Items on a visit to the ranks that hold certain places. */
typedef struct {
    Exchange *exchange;
    Route route;
    size_t *slots, sent;
    void *guests; /* what the others have sent here */
    size_t guest_count;
} Visit;

/* Each item begins with an int64_t, which is its place among `total`. */
Visit visit_begin(Exchange *exchange, int64_t total, const void *items, size_t item_size,
                  size_t count);
/* Takes one answer per guest, and sets the answer to each item that this rank has sent. */
void visit_answer(const Visit *visit, const void *answers, size_t answer_size, void *received);
void visit_end(Visit *visit);

#endif
