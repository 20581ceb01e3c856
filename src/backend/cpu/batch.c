#include "backend/cpu/batch.h"

#include <omp.h>

Searcher *batch_load(const Sweep *sweep, size_t index)
{
    Neighborhood *neighborhood = sweep->neighborhood;
    Searcher *searcher = &neighborhood->searchers.items[omp_get_thread_num()];
    Batch *batch = &searcher->batch;
    size_t first = index * LEAF_SIZE;
    batch->leaves = neighborhood->leaves.items;
    batch->first_record = neighborhood->pool.first_record.items;
    batch->count = (int)MIN(sweep->targets->count - first, LEAF_SIZE);
    batch->record_offset = (uint32_t)neighborhood->record->floats / GATHER_UNIT;
    for (int t = 0; t < batch->count; t++) {
        uint32_t i = batch->target[t] = sweep->targets->items[first + (size_t)t];
        if (t == 0 || i / LEAF_SIZE != batch->target[t - 1] / LEAF_SIZE)
            neighborhood_touch(neighborhood, i / LEAF_SIZE);
        const Leaf *leaf = &neighborhood->leaves.items[i / LEAF_SIZE];
        for (int axis = 0; axis < 3; axis++)
            batch->targets.cell[axis][t] = leaf->cell[axis][i % LEAF_SIZE];
        batch->own_offset[t] =
            (batch->first_record[i / LEAF_SIZE] + i % LEAF_SIZE) * batch->record_offset;
        batch->targets.reach[t] = leaf->reach[i % LEAF_SIZE];
    }
    neighborhood->search->make_probes(batch, &sweep->rule);
    return searcher;
}

/* Merges the local and the remote leaves that a probe found into global order. */
static const IndexList *merge_found(const Neighborhood *neighborhood, Searcher *searcher)
{
    const IndexList *local = &searcher->local, *remote = &searcher->remote;
    if (remote->count == 0)
        return local;
    const int64_t *global = neighborhood->global_leaf.items;
    LIST_RESIZE(&searcher->found, local->count + remote->count);
    uint32_t *out = searcher->found.items;
    size_t l = 0;
    for (size_t r = 0; r < remote->count; r++) {
        uint32_t leaf = (uint32_t)neighborhood->local_leaves + remote->items[r];
        while (l < local->count && global[local->items[l]] < global[leaf])
            *out++ = local->items[l++];
        *out++ = leaf;
    }
    while (l < local->count)
        *out++ = local->items[l++];
    return &searcher->found;
}

static void prefetch(const void *start, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
}

static void prefetch_records(const RecordPool *pool, uint32_t leaf)
{
    prefetch(record_pool_at(pool, pool->first_record.items[leaf]),
             LEAF_SIZE * pool->floats * sizeof(float));
}

/* Makes a local leaf current and starts to fetch it, unless this thread has lately done so. */
INLINE void prepare_leaf(Neighborhood *neighborhood, Searcher *searcher, uint32_t leaf)
{
    uint32_t *recent = &searcher->recent[leaf % RECENT_LEAVES];
    if (*recent == leaf)
        return;
    *recent = leaf;
    neighborhood_touch(neighborhood, leaf);
    prefetch(&neighborhood->leaves.items[leaf], sizeof(Leaf));
    prefetch_records(&neighborhood->pool, leaf);
    FreshLeaves *fresh = &searcher->fresh;
    if (fresh->count < COUNT_OF(fresh->items))
        fresh->items[fresh->count++] = leaf;
}

static void search_batch(const Sweep *sweep, Searcher *searcher, bool with_halo)
{
    Neighborhood *neighborhood = sweep->neighborhood;
    const Search *search = neighborhood->search;
    Batch *batch = &searcher->batch;
    for (const Probe *probe = batch->probes; probe < batch->probes + batch->probe_count; probe++) {
        searcher->local.count = searcher->remote.count = 0;
        if (!neighborhood->verlet.settings.enabled ||
            !verlet_find(&neighborhood->verlet, batch, probe, &searcher->local))
            search->walk(&neighborhood->tree, probe, &sweep->rule, &searcher->local);
        for (size_t k = 0; k < searcher->local.count; k++)
            prepare_leaf(neighborhood, searcher, searcher->local.items[k]);
        if (with_halo)
            search->walk(&neighborhood->halo_tree, probe, &sweep->rule, &searcher->remote);
        neighborhood->sifting->sift(batch, probe, &sweep->rule,
                                    merge_found(neighborhood, searcher));
    }
}

static const uint32_t *make_table(const Sweep *sweep, size_t index, bool with_halo)
{
    Neighborhood *neighborhood = sweep->neighborhood;
    Searcher *searcher = batch_load(sweep, index);
    searcher->fresh.count = 0;
    search_batch(sweep, searcher, with_halo);
    bool keeps = sweep->keeps_lists && searcher->kept_tables.count < sweep->kept_words;
    searcher->table.count = 0;
    IndexList *tables = keeps ? &searcher->kept_tables : &searcher->table;
    size_t start = tables->count;
    neighborhood->tables->tabulate(&searcher->batch, tables);
    if (sweep->keeps_lists)
        neighborhood->kept.of_batch.items[index] =
            (KeptTable){start, keeps ? omp_get_thread_num() : -1, searcher->fresh};
    return tables->items + start;
}

/* NULL if it was not kept. */
static const uint32_t *take_table(const Neighborhood *neighborhood, size_t index)
{
    const KeptTable *kept = &neighborhood->kept.of_batch.items[index];
    if (index + 1 < neighborhood->kept.of_batch.count)
        for (uint32_t k = 0; k < kept[1].fresh.count; k++)
            prefetch_records(&neighborhood->pool, kept[1].fresh.items[k]);
    if (kept->thread < 0)
        return NULL;
    return neighborhood->searchers.items[kept->thread].kept_tables.items + kept->start;
}

PairCounts batch_work(const Sweep *sweep, size_t index, bool with_halo)
{
    Neighborhood *neighborhood = sweep->neighborhood;
    const uint32_t *table = sweep->takes_lists ? take_table(neighborhood, index) : NULL;
    if (!table)
        table = make_table(sweep, index, with_halo);
    Batch *batch = &neighborhood->searchers.items[omp_get_thread_num()].batch;
    batch->records = neighborhood->pool.records.items;
    return neighborhood->tables->visit(batch, table, sweep->work, sweep->context);
}
