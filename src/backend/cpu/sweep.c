#include "backend/cpu/sweep.h"

#include <omp.h>

#include "backend/cpu/batch.h"
#include "backend/cpu/halo.h"
#include "backend/reach.h"
#include "base/work_shares.h"

/* A thread keeps at most so many words of tables for each target; one with 48 neighbors takes about
 * 65. The table that passes this bound is given some room too. */
enum { KEPT_WORDS_EACH = 100, LAST_TABLE_WORDS = 1 << 14 };

static size_t first_leaf_of(const Sweep *sweep, size_t batch)
{
    return sweep->targets->items[batch * LEAF_SIZE] / LEAF_SIZE;
}

/* A tile is the batches within `tile_leaves` of its first, but enough of them to share out. */
static size_t tile_end(const Sweep *sweep, size_t first)
{
    size_t count = leaves_for(sweep->targets->count);
    size_t end = MIN(first + sweep->tile_leaves / 64 + 1, count);
    while (end < count &&
           first_leaf_of(sweep, end) - first_leaf_of(sweep, first) < sweep->tile_leaves)
        end++;
    return end;
}

/* How many leaves the pool should hold: those of a tile and those around it. */
static size_t pool_room(const Sweep *sweep)
{
    return sweep->tile_leaves + sweep->tile_leaves / 2;
}

/* Drops all records unless there is room for the leaves of so many more batches. */
static void make_room(const Sweep *sweep, size_t batches)
{
    Neighborhood *neighborhood = sweep->neighborhood;
    size_t used = neighborhood->pool.used;
    if (!sweep->takes_lists && used > 0 &&
        MIN(used + batches, neighborhood->local_leaves) > pool_room(sweep))
        record_pool_empty(&neighborhood->pool);
    for (size_t t = 0; t < neighborhood->searchers.count; t++)
        memset(neighborhood->searchers.items[t].recent, UINT8_MAX, sizeof(uint32_t[RECENT_LEAVES]));
}

/* The interior batches are due while the halo is `under_way`, and those at a border once that is
 * NULL. On a single rank, all are. */
static bool is_due(const Sweep *sweep, size_t index, const Transfer *under_way)
{
    const Neighborhood *neighborhood = sweep->neighborhood;
    return neighborhood->domain->exchange.size == 1 ||
           neighborhood->at_border.items[index] == !under_way;
}

/* Going through the columns and the pool in order is faster than the jumps of the searches. */
static void pack_ahead(const Sweep *sweep, size_t first, size_t end, const Transfer *under_way)
{
    Neighborhood *neighborhood = sweep->neighborhood;
    for (size_t index = first; index < end; index++)
        if (is_due(sweep, index, under_way))
            record_pool_place(&neighborhood->pool, first_leaf_of(sweep, index));
#pragma omp parallel for if (end - first > 64)
    for (size_t index = first; index < end; index++)
        if (is_due(sweep, index, under_way))
            neighborhood_touch(neighborhood, first_leaf_of(sweep, index));
}

static void work_on_tile(const Sweep *sweep, size_t first, size_t end, Transfer *under_way)
{
    const bool with_halo = sweep->neighborhood->domain->exchange.size > 1 && !under_way;
    WorkShares shares = work_shares_create(first, end);
    size_t pairs = 0, lanes = 0;
#pragma omp parallel reduction(+ : pairs, lanes) if (end - first > 1)
    for (Chunk chunk = {0}; work_shares_next(&shares, &chunk);)
        for (size_t index = chunk.first; index < chunk.end; index++) {
            if (!is_due(sweep, index, under_way))
                continue;
            if (under_way && omp_get_thread_num() == 0)
                transfer_advance(under_way);
            const PairCounts counts = batch_work(sweep, index, with_halo);
            pairs += counts.candidates;
            lanes += counts.lanes;
        }
    work_shares_free(&shares);
    sweep->neighborhood->counters->pairs += (int64_t)pairs;
    sweep->neighborhood->counters->pair_lanes += (int64_t)lanes;
}

static void work_on_batches(const Sweep *sweep, Transfer *under_way)
{
    for (size_t first = 0, end; first < leaves_for(sweep->targets->count); first = end) {
        end = tile_end(sweep, first);
        make_room(sweep, end - first);
        if (!sweep->takes_lists)
            pack_ahead(sweep, first, end, under_way);
        work_on_tile(sweep, first, end, under_way);
    }
}

/* By the tree's boxes around their supports, which needs no records. */
static bool may_reach_border(const Sweep *sweep, size_t batch, IndexList *buffer)
{
    const Neighborhood *neighborhood = sweep->neighborhood;
    const uint32_t *targets = sweep->targets->items;
    size_t first = batch * LEAF_SIZE, end = MIN(first + LEAF_SIZE, sweep->targets->count);
    buffer->count = 0;
    for (size_t k = first; k < end && buffer->count == 0; k++) {
        if (k > first && targets[k] / LEAF_SIZE == targets[k - 1] / LEAF_SIZE)
            continue;
        Bounds bounds =
            tree_bounds(&neighborhood->tree, targets[k] / LEAF_SIZE, 1, sweep->rule.now);
        Probe probe = {0};
        for (int axis = 0; axis < 3; axis++) {
            probe.center[axis] = bounds.center[axis];
            probe.half[axis] = bounds.reach[axis] * sweep->rule.margin;
        }
        neighborhood->search->walk(&neighborhood->borders.tree, &probe, &sweep->rule, buffer);
    }
    return buffer->count > 0;
}

static void request_for_batch(const Sweep *sweep, Searcher *searcher, Requests *requests)
{
    const Neighborhood *neighborhood = sweep->neighborhood;
    const Batch *batch = &searcher->batch;
    for (const Probe *probe = batch->probes; probe < batch->probes + batch->probe_count; probe++)
        borders_request(&neighborhood->borders, neighborhood->domain, neighborhood->search,
                        &sweep->rule, probe, &searcher->found, requests);
}

/* Notes which batches reach into another rank's territory, and what to ask of whom. */
static void find_borders(const Sweep *sweep, Requests *requests)
{
    size_t count = leaves_for(sweep->targets->count);
#pragma omp parallel if (count > 8)
    {
        Searcher *searcher = &sweep->neighborhood->searchers.items[omp_get_thread_num()];
        Requests mine = {0};
#pragma omp for nowait
        for (size_t index = 0; index < count; index++) {
            size_t before = mine.probes.count;
            if (may_reach_border(sweep, index, &searcher->found)) {
                batch_load(sweep, index);
                request_for_batch(sweep, searcher, &mine);
            }
            sweep->neighborhood->at_border.items[index] = mine.probes.count > before;
        }
#pragma omp critical
        requests_take(requests, &mine);
    }
}

static void refresh_verlet_lists(Neighborhood *neighborhood, const SearchRule *rule)
{
#pragma omp parallel for
    for (size_t leaf = 0; leaf < neighborhood->local_leaves; leaf++)
        neighborhood_touch(neighborhood, leaf);
    neighborhood->counters->list_builds += verlet_refresh(
        &neighborhood->verlet, &neighborhood->tree, neighborhood->leaves.items, rule);
}

static void agree_on_halo(const Sweep *sweep)
{
    Neighborhood *neighborhood = sweep->neighborhood;
    LIST_RESIZE(&neighborhood->at_border, leaves_for(sweep->targets->count));
    Requests requests = {0};
    halo_refresh_borders(neighborhood);
    find_borders(sweep, &requests);
    halo_agree(neighborhood, &requests, &sweep->rule);
}

static void work_with_halo(const Sweep *sweep)
{
    Neighborhood *neighborhood = sweep->neighborhood;
    double start = MPI_Wtime();
    if (!sweep->takes_lists)
        agree_on_halo(sweep);
    Transfer transfer = halo_start(neighborhood);
    neighborhood->counters->halo_seconds += MPI_Wtime() - start;

    work_on_batches(sweep, &transfer);

    start = MPI_Wtime();
    halo_finish(neighborhood, &transfer);
    neighborhood->counters->halo_seconds += MPI_Wtime() - start;

    work_on_batches(sweep, NULL);
}

/* Collective, as the halo stays the same only if all ranks take their lists. */
static bool take_lists(Sweep *sweep)
{
    Neighborhood *neighborhood = sweep->neighborhood;
    const RecordPool *pool = &neighborhood->pool;
    sweep->takes_lists = !exchange_any(&neighborhood->domain->exchange,
                                       !kept_lists_hold(&neighborhood->kept, sweep->targets, pool));
    if (!sweep->takes_lists)
        return false;
    const size_t used = pool->used;
#pragma omp parallel for if (used > 256)
    for (size_t slot = 0; slot < used; slot++)
        neighborhood_touch(neighborhood, pool->leaf_in_slot[slot]);
    return true;
}

static void start_keeping(Sweep *sweep)
{
    Neighborhood *neighborhood = sweep->neighborhood;
    sweep->keeps_lists = sweep->rule.mutual = true;
    sweep->kept_words =
        KEPT_WORDS_EACH * MIN(sweep->targets->count, LEAF_SIZE * neighborhood->tile_leaves);
    kept_lists_begin(&neighborhood->kept, sweep->targets, &neighborhood->pool);
    for (size_t t = 0; t < neighborhood->searchers.count; t++) {
        IndexList *tables = &neighborhood->searchers.items[t].kept_tables;
        /* Pages that it does not fill cost no memory, and growing would copy it. */
        LIST_RESERVE_ANEW(tables, sweep->kept_words + LAST_TABLE_WORDS);
        tables->count = 0;
    }
}

static void prepare_search(Sweep *sweep, const Pass *pass)
{
    /* Where only some particles are active, a batch touches about so many leaves of its own. */
    enum { LEAVES_PER_BATCH = 4 };
    Neighborhood *neighborhood = sweep->neighborhood;
    const size_t batches = leaves_for(sweep->targets->count);
    kept_lists_drop(&neighborhood->kept);
    make_room(sweep, batches);
    /* Lists hold only while the pool has all that they point to. */
    if (pass->lists == LISTS_LEAVE &&
        MIN(LEAVES_PER_BATCH * batches, neighborhood->local_leaves) <= pool_room(sweep))
        start_keeping(sweep);
}

void sweep_pairs(Neighborhood *neighborhood, const Pass *pass, const IndexList *targets,
                 GroupWork *work, const void *context)
{
    const State *state = neighborhood->state;
    const size_t threads = (size_t)omp_get_max_threads();
    Sweep sweep = {.neighborhood = neighborhood,
                   .targets = targets,
                   .rule = search_rule(state, pass->reach),
                   .work = work,
                   .context = context,
                   .tile_leaves = pass->spares_record ? threads * neighborhood->tile_leaves
                                                      : neighborhood->local_leaves};
    neighborhood_use_record(neighborhood, pass->record);
    while (neighborhood->searchers.count < threads)
        LIST_APPEND(&neighborhood->searchers, (Searcher){0});
    if (pass->lists != LISTS_TAKE || !take_lists(&sweep))
        prepare_search(&sweep, pass);
    if (targets->count > neighborhood->local_leaves)
        tree_drift(&neighborhood->tree, state->clock.now);
    if (neighborhood->verlet.settings.enabled && targets->count > 0)
        refresh_verlet_lists(neighborhood, &sweep.rule);
    if (neighborhood->domain->exchange.size == 1)
        work_on_batches(&sweep, NULL);
    else
        work_with_halo(&sweep);
}
