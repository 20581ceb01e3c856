#include "backend/cpu/neighborhood.h"

Neighborhood neighborhood_create(Domain *domain, const State *state, Isa isa,
                                 BackendCounters *counters)
{
    return (Neighborhood){.domain = domain,
                          .state = state,
                          .counters = counters,
                          .isa = isa,
                          .search = ISA_PICK(isa, search),
                          .sifting = ISA_PICK(isa, sifting),
                          .tables = ISA_PICK(isa, tables)};
}

void neighborhood_release(Neighborhood *neighborhood)
{
    for (size_t t = 0; t < neighborhood->searchers.count; t++) {
        Searcher *searcher = &neighborhood->searchers.items[t];
        LIST_FREE(&searcher->batch.masks);
        LIST_FREE(&searcher->batch.lists);
        LIST_FREE(&searcher->table);
        LIST_FREE(&searcher->kept_tables);
        LIST_FREE(&searcher->batch.pieces);
        LIST_FREE(&searcher->batch.coordinates);
        LIST_FREE(&searcher->batch.scratch);
        LIST_FREE(&searcher->local);
        LIST_FREE(&searcher->remote);
        LIST_FREE(&searcher->found);
        free(searcher->taken);
    }
    LIST_FREE(&neighborhood->searchers);
    LIST_FREE(&neighborhood->leaves);
    LIST_FREE(&neighborhood->outgoing);
    LIST_FREE(&neighborhood->exports);
    LIST_FREE(&neighborhood->at_border);
    route_free(&neighborhood->halo_route);
    LIST_FREE(&neighborhood->kept.of_batch);
    kept_lists_drop(&neighborhood->kept);
    LIST_FREE(&neighborhood->global_leaf);
    borders_free(&neighborhood->borders);
    verlet_release(&neighborhood->verlet);
    tree_free(&neighborhood->tree);
    tree_free(&neighborhood->halo_tree);
    record_pool_free(&neighborhood->pool);
    neighborhood->record = NULL;
}

void neighborhood_rebuild(Neighborhood *neighborhood)
{
    const State *state = neighborhood->state;
    size_t count = leaves_for(state->particles.count);
    neighborhood->local_leaves = count;
    borders_free(&neighborhood->borders);
    verlet_release(&neighborhood->verlet);
    tree_build(&neighborhood->tree, count, state->clock.now, neighborhood->search->measure, state);
    record_pool_empty(&neighborhood->pool);
}

void neighborhood_use_record(Neighborhood *neighborhood, const Record *record)
{
    if (neighborhood->record == record)
        return;
    const Domain *domain = neighborhood->domain;
    size_t count = neighborhood->local_leaves;
    bool expects_halo = domain->exchange.size > 1;
    if (!neighborhood->record) {
        /* Pages that no halo fills cost no memory, and growing later would copy the leaves. */
        LIST_RESERVE(&neighborhood->leaves, expects_halo ? 2 * count : count);
        for (size_t s = 0; s < domain->spans.count; s++) {
            Span span = domain->spans.items[s];
            for (int64_t place = span.first; place < span.first + span.count; place += LEAF_SIZE)
                LIST_APPEND(&neighborhood->global_leaf, place / LEAF_SIZE);
        }
    }
    records_check_count(count * LEAF_SIZE, record->floats);
    record_pool_prepare(&neighborhood->pool, count, record->floats, expects_halo);
    neighborhood->record = record;
}

void neighborhood_invalidate(Neighborhood *neighborhood, const IndexList *leaves)
{
    if (!leaves)
        record_pool_empty(&neighborhood->pool);
    for (size_t k = 0; leaves && neighborhood->record && k < leaves->count; k++)
        stamps_expire(&neighborhood->pool.stamps, leaves->items[k]);
}

void neighborhood_refit(Neighborhood *neighborhood, const IndexList *leaves)
{
    if (leaves->count > 0)
        kept_lists_drop(&neighborhood->kept);
    tree_refit(&neighborhood->tree, leaves, neighborhood->state->clock.now,
               neighborhood->search->measure, neighborhood->state);
}

void neighborhood_touch(Neighborhood *neighborhood, size_t leaf)
{
    RecordPool *pool = &neighborhood->pool;
    if (!stamps_claim(&pool->stamps, leaf))
        return;
    const Record *record = neighborhood->record;
    record->pack[neighborhood->isa](neighborhood->state, record->constants.data, leaf,
                                    &neighborhood->leaves.items[leaf],
                                    record_pool_place(pool, leaf));
    stamps_publish(&pool->stamps, leaf);
}
