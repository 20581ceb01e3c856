/* Which other ranks a search has to ask for their particles. */
#ifndef ASPHODEL_BACKEND_BORDERS_H
#define ASPHODEL_BACKEND_BORDERS_H

#include "backend/territories.h"
#include "engine/backend.h"
#include "tree/search.h"

/* Starts as {0}. */
typedef struct {
    Territories territories; /* with room to move; this rank's come first */
    Tree tree;               /* of those that other ranks own */
} Borders;

/* Probe k goes to ranks[k]. Starts as {0}. */
typedef struct {
    LIST_OF(Probe) probes;
    LIST_OF(int) ranks;
} Requests;

/* Collective. Given the bounds around the gas of each of this rank's spans, publishes new
 * territories if any rank's gas has left its own, and returns whether it did. */
bool borders_refresh(Borders *borders, Domain *domain, const Bounds *own);

/* After that, the next refresh publishes new territories. */
void borders_free(Borders *borders);

/* Adds a request for each other rank whose territory the probe reaches. `reached` is scratch. */
void borders_request(const Borders *borders, const Domain *domain, const Search *search,
                     const SearchRule *rule, const Probe *probe, IndexList *reached,
                     Requests *requests);

/* Moves all of `more` to `requests`. */
void requests_take(Requests *requests, Requests *more);

/* Collective. Frees the requests, and returns the probes that have come along `route`, in a new
 * block. */
Probe *requests_deliver(Requests *requests, Exchange *exchange, Route *route);

/* Collective. Given the local leaves that each asker gets, returns their route and sets `exports`
 * to them all. Frees `asking` and `answers`. */
Route answers_route(Exchange *exchange, Route *asking, IndexList *answers, IndexList *exports);

/* A leaf of a halo as it travels, without its records. */
typedef struct {
    int64_t global_leaf;
    Bounds bounds;
    Leaf leaf;
} HaloLeaf;

/* Puts them into global order, and builds the tree over them. */
void halo_arrange(const HaloLeaf **leaves, size_t count, int64_t now, Tree *tree);

/* To the particle at a `place` in the global order. */
static inline WakeRequest wake_request_at(const Domain *domain, int64_t place, int64_t tick)
{
    const Segment *segment = domain_segment_of(domain, place / LEAF_SIZE);
    return (WakeRequest){tick, (uint32_t)segment_local_index(segment, place), segment->rank};
}

#endif
