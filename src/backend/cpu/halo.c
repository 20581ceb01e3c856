#include "backend/cpu/halo.h"

#include <omp.h>
#include <string.h>

/* In a message, each HaloLeaf is followed by its records. It takes the room of so many records, so
 * that the pairs can read a message where it arrives. An even number keeps the alignment. */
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

void halo_refresh_borders(Neighborhood *neighborhood)
{
    Domain *domain = neighborhood->domain;
    Bounds *own = NEW_ARRAY(Bounds, domain->spans.count);
    for (size_t s = 0; s < domain->spans.count; s++) {
        const Span leaves = domain_local_leaves(domain, s);
        own[s] = tree_bounds(&neighborhood->tree, (size_t)leaves.first, (size_t)leaves.count,
                             neighborhood->state->clock.now);
    }
    borders_refresh(&neighborhood->borders, domain, own);
    free(own);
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
    records_check_count(arrival_of(pool, count), pool->floats);
    LIST_RESERVE(&pool->records, arrival_of(pool, count) * pool->floats);
}

void halo_agree(Neighborhood *neighborhood, Requests *requests, const SearchRule *rule)
{
    Exchange *exchange = &neighborhood->domain->exchange;
    Route asking;
    Probe *probes = requests_deliver(requests, exchange, &asking);

    size_t askers = asking.incoming.count;
    IndexList *answers = NEW_ARRAY(IndexList, askers);
#pragma omp parallel for schedule(dynamic) if (askers > 1)
    for (size_t k = 0; k < askers; k++) {
        Searcher *searcher = &neighborhood->searchers.items[omp_get_thread_num()];
        if (!searcher->taken)
            searcher->taken = NEW_ZEROED(bool, neighborhood->local_leaves);
        const MessageRange *range = &asking.incoming.items[k];
        answers[k] = leaves_reached(neighborhood, probes + range->first, range->count, rule,
                                    searcher->taken);
    }

    route_free(&neighborhood->halo_route);
    neighborhood->halo_route = answers_route(exchange, &asking, answers, &neighborhood->exports);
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

void halo_finish(Neighborhood *neighborhood, Transfer *transfer)
{
    transfer_finish(transfer);
    RecordPool *pool = &neighborhood->pool;
    size_t count = ranges_total(&neighborhood->halo_route.incoming),
           first = neighborhood->local_leaves;
    const HaloLeaf **ordered = NEW_ARRAY(const HaloLeaf *, count);
    for (size_t k = 0; k < count; k++)
        ordered[k] = arrived(pool, k);
    halo_arrange(ordered, count, neighborhood->state->clock.now, &neighborhood->halo_tree);

    LIST_RESERVE(&neighborhood->leaves, first + count);
    LIST_RESERVE(&neighborhood->global_leaf, first + count);
    LIST_RESERVE(&pool->first_record, first + count);
#pragma omp parallel for if (count > 32)
    for (size_t k = 0; k < count; k++) {
        size_t header = (size_t)((const float *)ordered[k] - pool->records.items) / pool->floats;
        neighborhood->global_leaf.items[first + k] = ordered[k]->global_leaf;
        neighborhood->leaves.items[first + k] = ordered[k]->leaf;
        pool->first_record.items[first + k] = (uint32_t)(header + header_records(pool));
    }
    neighborhood->counters->halo_particles += (int64_t)(count * LEAF_SIZE);
    free((void *)ordered);
}
