#include "backend/cpu/halo.h"

#include <omp.h>
#include <string.h>

/* A territory is wider than its gas by this share of its size, so that it seldom changes. */
static const float territory_room = 1.0F / 16;

/* A leaf in a message; its records follow. */
typedef struct {
    int64_t global_leaf;
    Bounds bounds;
    Leaf leaf;
} HaloLeaf;

/* A HaloLeaf takes the room of so many records, so that the pairs can read a message where it
 * arrives. An even number keeps the alignment. */
static size_t header_records(const RecordPool *pool)
{
    size_t two_records = 2 * pool->floats * sizeof(float);
    return 2 * ((sizeof(HaloLeaf) + two_records - 1) / two_records);
}

static size_t item_bytes(const RecordPool *pool)
{
    return (header_records(pool) + LEAF_SIZE) * pool->floats * sizeof(float);
}

/* Where the k-th leaf of the halo arrives, counted in records. */
static size_t arrival_of(const RecordPool *pool, size_t k)
{
    return pool->slots * LEAF_SIZE + k * (header_records(pool) + LEAF_SIZE);
}

static const HaloLeaf *arrived(const RecordPool *pool, size_t k)
{
    return (const HaloLeaf *)record_pool_at(pool, arrival_of(pool, k));
}

int64_t halo_place_of(const Neighborhood *neighborhood, size_t record)
{
    const RecordPool *pool = &neighborhood->pool;
    size_t k = (record - arrival_of(pool, 0)) / (header_records(pool) + LEAF_SIZE);
    return arrived(pool, k)->global_leaf * LEAF_SIZE +
           (int64_t)(record - arrival_of(pool, k) - header_records(pool));
}

static Summary at_rest(const Bounds *bounds)
{
    return (Summary){.bounds = *bounds, .next = INT64_MAX};
}

static Summary measure_territory(const void *context, size_t index)
{
    const Neighborhood *neighborhood = context;
    bool mine = index < neighborhood->domain->spans.count;
    return mine ? summary_empty() : at_rest(&neighborhood->territories.items[index].bounds);
}

/* Tight around the gas of one of this rank's spans. */
static Territory measure_span(const Neighborhood *neighborhood, size_t span)
{
    const Domain *domain = neighborhood->domain;
    const Segment *segment = domain_segment_of(domain, domain->spans.items[span].first / LEAF_SIZE);
    uint32_t index = (uint32_t)(segment - domain->segments.items);
    return (Territory){tree_bounds(&neighborhood->tree, (size_t)segment->local_leaf,
                                   (size_t)(segment[1].first_leaf - segment->first_leaf),
                                   neighborhood->state->clock.now),
                       index, index + 1};
}

static bool territories_hold(const Neighborhood *neighborhood)
{
    for (size_t s = 0; s < neighborhood->domain->spans.count; s++) {
        Bounds bounds = measure_span(neighborhood, s).bounds;
        if (neighborhood->territories.count == 0 ||
            !bounds_contain(&neighborhood->territories.items[s].bounds, &bounds))
            return false;
    }
    return true;
}

void halo_refresh_territories(Neighborhood *neighborhood)
{
    Domain *domain = neighborhood->domain;
    if (!exchange_any(&domain->exchange, !territories_hold(neighborhood)))
        return;
    Territories *territories = &neighborhood->territories;
    LIST_RESIZE(territories, domain->spans.count);
    for (size_t s = 0; s < domain->spans.count; s++) {
        territories->items[s] = measure_span(neighborhood, s);
        Bounds *bounds = &territories->items[s].bounds;
        for (int axis = 0; axis < 3 && bounds->half[0] >= 0; axis++) {
            float room = padded_half(territory_room * bounds->reach[axis]);
            bounds->half[axis] += room;
            bounds->reach[axis] += room;
        }
    }
    territories_complete(domain, territories);
    tree_build(&neighborhood->territory_tree, territories->count, 0, measure_territory,
               neighborhood);
}

/* The probe's requests so far start at `first`. */
static void request_once(Requests *requests, size_t first, const Probe *probe, int rank)
{
    for (size_t asked = first; asked < requests->ranks.count; asked++)
        if (requests->ranks.items[asked] == rank)
            return;
    LIST_APPEND(&requests->ranks, rank);
    LIST_APPEND(&requests->probes, *probe);
}

void halo_request(const Neighborhood *neighborhood, const Probe *probe, const SearchRule *rule,
                  IndexList *buffer, Requests *requests)
{
    buffer->count = 0;
    neighborhood->search->walk(&neighborhood->territory_tree, probe, rule, buffer);
    size_t first = requests->ranks.count;
    for (size_t k = 0; k < buffer->count; k++) {
        /* It has several segments only if the probe reaches beyond this rank's own territory. */
        const Territory *territory = &neighborhood->territories.items[buffer->items[k]];
        for (uint32_t s = territory->first; s < territory->end; s++)
            request_once(requests, first, probe, neighborhood->domain->segments.items[s].rank);
    }
}

static void requests_free(Requests *requests)
{
    LIST_FREE(&requests->probes);
    LIST_FREE(&requests->ranks);
}

void requests_take(Requests *requests, Requests *more)
{
    for (size_t k = 0; k < more->ranks.count; k++) {
        LIST_APPEND(&requests->ranks, more->ranks.items[k]);
        LIST_APPEND(&requests->probes, more->probes.items[k]);
    }
    requests_free(more);
}

/* The local leaves that any of the probes reaches. `taken` has a zero for each leaf, and is left
 * so. */
static IndexList leaves_reached(const Neighborhood *neighborhood, const Probe *probes, size_t count,
                                const SearchRule *rule, bool *taken)
{
    IndexList leaves = {0};
    for (const Probe *probe = probes; probe < probes + count; probe++) {
        size_t kept = leaves.count;
        neighborhood->search->walk(&neighborhood->tree, probe, rule, &leaves);
        for (size_t k = kept; k < leaves.count; k++) {
            uint32_t leaf = leaves.items[kept] = leaves.items[k];
            kept += !taken[leaf];
            taken[leaf] = true;
        }
        leaves.count = kept;
    }
    for (size_t k = 0; k < leaves.count; k++)
        taken[leaves.items[k]] = false;
    indices_sort_unique(&leaves);
    return leaves;
}

static void pack_leaves(Neighborhood *neighborhood, const IndexList *leaves, char *buffer)
{
    const RecordPool *pool = &neighborhood->pool;
    const size_t record_bytes = pool->floats * sizeof(float);
#pragma omp parallel for if (leaves->count > 32)
    for (size_t k = 0; k < leaves->count; k++) {
        size_t leaf = leaves->items[k];
        neighborhood_touch(neighborhood, leaf);
        HaloLeaf *halo_leaf = (HaloLeaf *)(buffer + k * item_bytes(pool));
        halo_leaf->global_leaf = neighborhood->global_leaf.items[leaf];
        halo_leaf->bounds =
            tree_bounds(&neighborhood->tree, leaf, 1, neighborhood->state->clock.now);
        halo_leaf->leaf = neighborhood->leaves.items[leaf];
        memcpy((char *)halo_leaf + header_records(pool) * record_bytes,
               record_pool_at(pool, pool->first_record.items[leaf]), LEAF_SIZE * record_bytes);
    }
}

static void reserve_halo(RecordPool *pool, size_t count)
{
    size_t floats = arrival_of(pool, count) * pool->floats;
    if (floats / GATHER_UNIT > UINT32_MAX)
        error_abort("one rank needs %zu particles as neighbors, too many to index; use more ranks",
                    (pool->slots + count) * LEAF_SIZE);
    LIST_RESERVE(&pool->records, floats);
}

void halo_agree(Neighborhood *neighborhood, Requests *requests, const SearchRule *rule)
{
    Exchange *exchange = &neighborhood->domain->exchange;
    Route asking;
    Probe *probes = exchange_deliver(exchange, requests->ranks.items, requests->probes.items,
                                     requests->ranks.count, sizeof *probes, &asking);
    requests_free(requests);

    size_t askers = asking.incoming.count;
    IndexList *answers = NEW_ARRAY(IndexList, askers);
    size_t *counts = NEW_ARRAY(size_t, askers);
#pragma omp parallel for schedule(dynamic) if (askers > 1)
    for (size_t k = 0; k < askers; k++) {
        Searcher *searcher = &neighborhood->searchers.items[omp_get_thread_num()];
        if (!searcher->taken)
            searcher->taken = NEW_ZEROED(bool, neighborhood->local_leaves);
        const MessageRange *range = &asking.incoming.items[k];
        answers[k] = leaves_reached(neighborhood, probes + range->first, range->count, rule,
                                    searcher->taken);
        counts[k] = answers[k].count;
    }

    route_free(&neighborhood->halo_route);
    neighborhood->halo_route = route_of_answers(exchange, &asking, counts);
    neighborhood->exports.count = 0;
    for (IndexList *answer = answers; answer < answers + askers; answer++) {
        for (size_t k = 0; k < answer->count; k++)
            LIST_APPEND(&neighborhood->exports, answer->items[k]);
        LIST_FREE(answer);
    }
    route_free(&asking);
    free(counts);
    free(answers);
    free(probes);
}

Transfer halo_start(Neighborhood *neighborhood)
{
    RecordPool *pool = &neighborhood->pool;
    reserve_halo(pool, ranges_total(&neighborhood->halo_route.incoming));
    size_t size = item_bytes(pool), bytes = neighborhood->exports.count * size;
    LIST_RESERVE_ANEW(&neighborhood->outgoing, bytes);
    pack_leaves(neighborhood, &neighborhood->exports, neighborhood->outgoing.items);
    Transfer transfer = {0};
    transfer_start(&neighborhood->domain->exchange, &neighborhood->halo_route,
                   neighborhood->outgoing.items, record_pool_at(pool, arrival_of(pool, 0)), size,
                   &transfer);
    return transfer;
}

static int compare_halo_leaves(const void *a, const void *b)
{
    int64_t first = (*(const HaloLeaf *const *)a)->global_leaf;
    int64_t second = (*(const HaloLeaf *const *)b)->global_leaf;
    return (first > second) - (first < second);
}

static Summary measure_halo_leaf(const void *context, size_t index)
{
    return at_rest(&((const HaloLeaf *const *)context)[index]->bounds);
}

void halo_finish(Neighborhood *neighborhood, Transfer *transfer)
{
    transfer_finish(transfer);
    RecordPool *pool = &neighborhood->pool;
    size_t count = ranges_total(&neighborhood->halo_route.incoming),
           first = neighborhood->local_leaves;
    const HaloLeaf **halo_leaves = NEW_ARRAY(const HaloLeaf *, count);
    for (size_t k = 0; k < count; k++)
        halo_leaves[k] = arrived(pool, k);
    qsort((void *)halo_leaves, count, sizeof(HaloLeaf *), compare_halo_leaves);

    LIST_RESERVE(&neighborhood->leaves, first + count);
    LIST_RESERVE(&neighborhood->global_leaf, first + count);
    LIST_RESERVE(&pool->first_record, first + count);
#pragma omp parallel for if (count > 32)
    for (size_t k = 0; k < count; k++) {
        size_t header =
            (size_t)((const float *)halo_leaves[k] - pool->records.items) / pool->floats;
        neighborhood->global_leaf.items[first + k] = halo_leaves[k]->global_leaf;
        neighborhood->leaves.items[first + k] = halo_leaves[k]->leaf;
        pool->first_record.items[first + k] = (uint32_t)(header + header_records(pool));
    }
    tree_build(&neighborhood->halo_tree, count, neighborhood->state->clock.now, measure_halo_leaf,
               (const void *)halo_leaves);
    neighborhood->counters->halo_particles += (int64_t)(count * LEAF_SIZE);
    free((void *)halo_leaves);
}
