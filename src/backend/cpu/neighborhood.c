#include "backend/cpu/neighborhood.h"

#include <omp.h>

#include "backend/cpu/halo.h"
#include "base/threads.h"

/* Stamps are even; the odd one above marks a leaf that some thread is describing. */
enum { STAMP_STEP = 2 };

Neighborhood neighborhood_create(Domain *domain, const State *state, Isa isa, size_t record_floats,
                                 LeafDescriber *describe, const void *describe_context)
{
    return (Neighborhood){.domain = domain,
                          .state = state,
                          .search = ISA_PICK(isa, search),
                          .describe = describe,
                          .describe_context = describe_context,
                          .record_floats = record_floats,
                          .stamp = STAMP_STEP};
}

void neighborhood_release(Neighborhood *neighborhood)
{
    for (size_t t = 0; t < neighborhood->searchers.count; t++) {
        Searcher *searcher = &neighborhood->searchers.items[t];
        LIST_FREE(&searcher->batch.pieces);
        LIST_FREE(&searcher->batch.masks);
        LIST_FREE(&searcher->batch.lists);
        LIST_FREE(&searcher->batch.offsets);
        LIST_FREE(&searcher->batch.nearby);
        LIST_FREE(&searcher->batch.scratch);
        LIST_FREE(&searcher->local);
        LIST_FREE(&searcher->remote);
        LIST_FREE(&searcher->found);
        free(searcher->taken);
    }
    LIST_FREE(&neighborhood->searchers);
    LIST_FREE(&neighborhood->leaves);
    LIST_FREE(&neighborhood->records);
    LIST_FREE(&neighborhood->global_leaf);
    LIST_FREE(&neighborhood->territories);
    verlet_release(&neighborhood->verlet);
    tree_free(&neighborhood->tree);
    tree_free(&neighborhood->halo_tree);
    tree_free(&neighborhood->territory_tree);
    free((void *)neighborhood->stamps);
    neighborhood->stamps = NULL;
}

void neighborhood_rebuild(Neighborhood *neighborhood)
{
    const State *state = neighborhood->state;
    const Domain *domain = neighborhood->domain;
    size_t count = leaves_for(state->particles.count);
    neighborhood->rebuilds++;
    neighborhood->local_leaves = count;
    neighborhood->territories.count = 0;
    verlet_release(&neighborhood->verlet);
    tree_build(&neighborhood->tree, count, state->clock.now, neighborhood->search->measure, state);
    neighborhood_invalidate_all(neighborhood);
    if (neighborhood->stamps || neighborhood->record_floats == 0)
        return;

    neighborhood->stamps = memory_zeroed(count, sizeof *neighborhood->stamps);
    /* Pages that no halo fills cost no memory, and growing later would copy the records. */
    size_t room = domain->exchange.size > 1 ? 2 * count : count;
    LIST_RESERVE(&neighborhood->leaves, room);
    LIST_RESERVE(&neighborhood->records, room * LEAF_SIZE * neighborhood->record_floats);
    for (size_t s = 0; s < domain->spans.count; s++) {
        Span span = domain->spans.items[s];
        for (int64_t place = span.first; place < span.first + span.count; place += LEAF_SIZE)
            LIST_APPEND(&neighborhood->global_leaf, place / LEAF_SIZE);
    }
}

void neighborhood_invalidate_all(Neighborhood *neighborhood)
{
    neighborhood->stamp += STAMP_STEP;
}

void neighborhood_invalidate(Neighborhood *neighborhood, const IndexList *leaves)
{
    for (size_t k = 0; k < leaves->count; k++)
        atomic_store_explicit(&neighborhood->stamps[leaves->items[k]], 0, memory_order_relaxed);
}

void neighborhood_refit(Neighborhood *neighborhood, const IndexList *leaves)
{
    tree_refit(&neighborhood->tree, leaves, neighborhood->state->clock.now,
               neighborhood->search->measure, neighborhood->state);
}

static void describe_leaf(Neighborhood *neighborhood, size_t leaf)
{
    float *records = neighborhood->records.items + leaf * LEAF_SIZE * neighborhood->record_floats;
    neighborhood->describe(neighborhood->describe_context, leaf, &neighborhood->leaves.items[leaf],
                           records);
    atomic_store_explicit(&neighborhood->stamps[leaf], neighborhood->stamp, memory_order_release);
}

void neighborhood_touch(Neighborhood *neighborhood, size_t leaf)
{
    _Atomic uint64_t *stamp = &neighborhood->stamps[leaf];
    uint64_t current = neighborhood->stamp, busy = current + 1;
    for (uint64_t seen; (seen = atomic_load_explicit(stamp, memory_order_acquire)) != current;)
        if (seen != busy && atomic_compare_exchange_weak(stamp, &seen, busy))
            describe_leaf(neighborhood, leaf);
}

/* In their order this streams through memory, where the searches would jump. Targets that are a
 * leaf's length apart lie in different leaves, so no two threads meet. */
static void describe_most_targets(Neighborhood *neighborhood, const IndexList *targets)
{
#pragma omp parallel for if (targets->count > 1024)
    for (size_t k = 0; k < targets->count; k += LEAF_SIZE) {
        size_t leaf = targets->items[k] / LEAF_SIZE;
        if (neighborhood->stamps[leaf] != neighborhood->stamp)
            describe_leaf(neighborhood, leaf);
    }
}

void leaves_of(const IndexList *particles, IndexList *leaves)
{
    leaves->count = 0;
    for (size_t k = 0; k < particles->count; k++) {
        uint32_t leaf = particles->items[k] / LEAF_SIZE;
        if (leaves->count == 0 || leaves->items[leaves->count - 1] != leaf)
            LIST_APPEND(leaves, leaf);
    }
}

typedef struct {
    Neighborhood *neighborhood;
    const IndexList *targets;
    SearchRule rule;
    GroupWork *work;
    const void *context;
} Sweep;

/* Sets this thread's batch to the `index`-th of the sweep, as far as its probes. */
static Searcher *load_batch(const Sweep *sweep, size_t index)
{
    Neighborhood *neighborhood = sweep->neighborhood;
    Searcher *searcher = &neighborhood->searchers.items[omp_get_thread_num()];
    Batch *batch = &searcher->batch;
    batch->place = index * LEAF_SIZE;
    batch->count = (int)MIN(sweep->targets->count - batch->place, LEAF_SIZE);
    batch->record_offset = (uint32_t)neighborhood->record_floats / GATHER_UNIT;
    for (int t = 0; t < batch->count; t++) {
        uint32_t i = batch->target[t] = sweep->targets->items[batch->place + (size_t)t];
        if (t == 0 || i / LEAF_SIZE != batch->target[t - 1] / LEAF_SIZE)
            neighborhood_touch(neighborhood, i / LEAF_SIZE);
        const Leaf *leaf = &neighborhood->leaves.items[i / LEAF_SIZE];
        for (int axis = 0; axis < 3; axis++)
            batch->targets.cell[axis][t] = leaf->cell[axis][i % LEAF_SIZE];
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

/* Makes a local leaf current and starts to fetch it, unless this thread has lately done so. */
INLINE void prepare_leaf(Neighborhood *neighborhood, Searcher *searcher, uint32_t leaf)
{
    uint32_t *recent = &searcher->recent[leaf % RECENT_LEAVES];
    if (*recent == leaf)
        return;
    *recent = leaf;
    neighborhood_touch(neighborhood, leaf);
    size_t floats = LEAF_SIZE * neighborhood->record_floats;
    prefetch(&neighborhood->leaves.items[leaf], sizeof(Leaf));
    prefetch(neighborhood->records.items + leaf * floats, floats * sizeof(float));
}

/* Returns the number of candidates. */
static size_t work_on_batch(const Sweep *sweep, Searcher *searcher, bool with_halo)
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
        search->sift(batch, probe, &sweep->rule, neighborhood->leaves.items,
                     merge_found(neighborhood, searcher));
    }
    search->visit(batch, sweep->work, sweep->context);
    return batch->lists.count;
}

/* On the interior batches while the halo is `under_way`, and on those at a border once that is
 * NULL. Without `at_border`, on all. */
static void work_on_batches(const Sweep *sweep, const bool *at_border, Transfer *under_way)
{
    bool with_halo = at_border && !under_way;
    size_t count = leaves_for(sweep->targets->count), pairs = 0;
#pragma omp parallel for schedule(dynamic, threads_chunk(count, 64)) reduction(+ : pairs) if (count > 1)
    for (size_t index = 0; index < count; index++) {
        if (at_border && at_border[index] != with_halo)
            continue;
        if (under_way && omp_get_thread_num() == 0)
            transfer_advance(under_way);
        pairs += work_on_batch(sweep, load_batch(sweep, index), with_halo);
    }
    sweep->neighborhood->pairs += (int64_t)pairs;
}

/* Notes which batches reach into another rank's territory, and what to ask of whom. */
static void find_borders(const Sweep *sweep, bool *at_border, Requests *requests)
{
    size_t count = leaves_for(sweep->targets->count);
#pragma omp parallel if (count > 8)
    {
        Requests mine = {0};
#pragma omp for nowait
        for (size_t index = 0; index < count; index++) {
            Searcher *searcher = load_batch(sweep, index);
            size_t before = mine.probes.count;
            for (int p = 0; p < searcher->batch.probe_count; p++)
                halo_request(sweep->neighborhood, &searcher->batch.probes[p], &sweep->rule,
                             &searcher->found, &mine);
            at_border[index] = mine.probes.count > before;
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
    verlet_refresh(&neighborhood->verlet, &neighborhood->tree, neighborhood->leaves.items, rule);
}

void neighborhood_sweep(Neighborhood *neighborhood, const IndexList *targets, float margin,
                        bool mutual, GroupWork *work, const void *context)
{
    const State *state = neighborhood->state;
    Sweep sweep = {neighborhood, targets, {state->clock.now, {0}, margin, mutual}, work, context};
    for (int axis = 0; axis < 3; axis++)
        sweep.rule.cell[axis] = box_cell(&state->box, axis);
    while (neighborhood->searchers.count < (size_t)omp_get_max_threads())
        LIST_APPEND(&neighborhood->searchers, (Searcher){0});
    for (size_t t = 0; t < neighborhood->searchers.count; t++)
        memset(neighborhood->searchers.items[t].recent, UINT8_MAX, sizeof(uint32_t[RECENT_LEAVES]));
    describe_most_targets(neighborhood, targets);
    if (neighborhood->verlet.settings.enabled && targets->count > 0)
        refresh_verlet_lists(neighborhood, &sweep.rule);
    if (neighborhood->domain->exchange.size == 1) {
        work_on_batches(&sweep, NULL, NULL);
        return;
    }

    double start = MPI_Wtime();
    bool *at_border = NEW_ARRAY(bool, leaves_for(targets->count));
    Requests requests = {0};
    halo_refresh_territories(neighborhood);
    find_borders(&sweep, at_border, &requests);
    Import import = halo_start(neighborhood, &requests, &sweep.rule);
    neighborhood->halo_seconds += MPI_Wtime() - start;

    work_on_batches(&sweep, at_border, &import.transfer);

    start = MPI_Wtime();
    halo_finish(neighborhood, &import);
    neighborhood->halo_seconds += MPI_Wtime() - start;

    work_on_batches(&sweep, at_border, NULL);
    free(at_border);
}
