#include "backend/cpu/neighborhood.h"

#include <omp.h>

#include "backend/cpu/halo.h"
#include "base/threads.h"

Neighborhood neighborhood_create(Domain *domain, const State *state, Isa isa,
                                 BackendCounters *counters)
{
    return (Neighborhood){.domain = domain,
                          .state = state,
                          .counters = counters,
                          .isa = isa,
                          .search = ISA_PICK(isa, search)};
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
    stamps_free(&neighborhood->stamps);
    neighborhood->record = NULL;
}

void neighborhood_rebuild(Neighborhood *neighborhood)
{
    const State *state = neighborhood->state;
    size_t count = leaves_for(state->particles.count);
    neighborhood->local_leaves = count;
    neighborhood->territories.count = 0;
    verlet_release(&neighborhood->verlet);
    tree_build(&neighborhood->tree, count, state->clock.now, neighborhood->search->measure, state);
    stamps_expire_all(&neighborhood->stamps);
}

/* Records of one kind are kept at a time. */
static void use_record(Neighborhood *neighborhood, const Record *record)
{
    if (neighborhood->record == record)
        return;
    const Domain *domain = neighborhood->domain;
    size_t count = neighborhood->local_leaves;
    /* Pages that no halo fills cost no memory, and growing later would copy the records. */
    size_t room = domain->exchange.size > 1 ? 2 * count : count;
    if (!neighborhood->record) {
        stamps_allocate(&neighborhood->stamps, count);
        LIST_RESERVE(&neighborhood->leaves, room);
        for (size_t s = 0; s < domain->spans.count; s++) {
            Span span = domain->spans.items[s];
            for (int64_t place = span.first; place < span.first + span.count; place += LEAF_SIZE)
                LIST_APPEND(&neighborhood->global_leaf, place / LEAF_SIZE);
        }
    }
    if (neighborhood->records.capacity < room * LEAF_SIZE * record->floats)
        LIST_FREE(&neighborhood->records);
    LIST_RESERVE(&neighborhood->records, room * LEAF_SIZE * record->floats);
    stamps_expire_all(&neighborhood->stamps);
    neighborhood->record = record;
}

void neighborhood_invalidate(Neighborhood *neighborhood, const IndexList *leaves)
{
    if (!leaves)
        stamps_expire_all(&neighborhood->stamps);
    for (size_t k = 0; leaves && neighborhood->record && k < leaves->count; k++)
        stamps_expire(&neighborhood->stamps, leaves->items[k]);
}

void neighborhood_refit(Neighborhood *neighborhood, const IndexList *leaves)
{
    tree_refit(&neighborhood->tree, leaves, neighborhood->state->clock.now,
               neighborhood->search->measure, neighborhood->state);
}

static void pack_leaf(Neighborhood *neighborhood, size_t leaf)
{
    const Record *record = neighborhood->record;
    record->pack[neighborhood->isa](
        neighborhood->state, record->constants.data, leaf, &neighborhood->leaves.items[leaf],
        neighborhood->records.items + leaf * LEAF_SIZE * record->floats);
    stamps_publish(&neighborhood->stamps, leaf);
}

void neighborhood_touch(Neighborhood *neighborhood, size_t leaf)
{
    if (stamps_claim(&neighborhood->stamps, leaf))
        pack_leaf(neighborhood, leaf);
}

/* Packs the leaf of every LEAF_SIZE-th target ahead of the searches, because going through memory
 * in order is faster than their jumps. No two of these share a leaf, so no thread has to claim it.
 */
static void pack_most_targets(Neighborhood *neighborhood, const IndexList *targets)
{
#pragma omp parallel for if (targets->count > 1024)
    for (size_t k = 0; k < targets->count; k += LEAF_SIZE) {
        size_t leaf = targets->items[k] / LEAF_SIZE;
        if (!stamps_is_current(&neighborhood->stamps, leaf))
            pack_leaf(neighborhood, leaf);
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
    size_t first = index * LEAF_SIZE;
    batch->records = neighborhood->records.items;
    batch->count = (int)MIN(sweep->targets->count - first, LEAF_SIZE);
    batch->record_offset = (uint32_t)neighborhood->record->floats / GATHER_UNIT;
    for (int t = 0; t < batch->count; t++) {
        uint32_t i = batch->target[t] = sweep->targets->items[first + (size_t)t];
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
    size_t floats = LEAF_SIZE * neighborhood->record->floats;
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
    sweep->neighborhood->counters->pairs += (int64_t)pairs;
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
    neighborhood->counters->list_builds += verlet_refresh(
        &neighborhood->verlet, &neighborhood->tree, neighborhood->leaves.items, rule);
}

float neighborhood_margin(const Neighborhood *neighborhood, Reach reach)
{
    return reach == REACH_MARGIN && !supports_are_fixed(neighborhood->state) ? SUPPORT_MARGIN : 1;
}

void neighborhood_sweep(Neighborhood *neighborhood, const Record *record, Reach reach,
                        const IndexList *targets, GroupWork *work, const void *context)
{
    const State *state = neighborhood->state;
    use_record(neighborhood, record);
    SearchRule rule = {.now = state->clock.now,
                       .margin = neighborhood_margin(neighborhood, reach),
                       .mutual = reach == REACH_EITHER};
    Sweep sweep = {neighborhood, targets, rule, work, context};
    for (int axis = 0; axis < 3; axis++)
        sweep.rule.cell[axis] = box_cell(&state->box, axis);
    while (neighborhood->searchers.count < (size_t)omp_get_max_threads())
        LIST_APPEND(&neighborhood->searchers, (Searcher){0});
    for (size_t t = 0; t < neighborhood->searchers.count; t++)
        memset(neighborhood->searchers.items[t].recent, UINT8_MAX, sizeof(uint32_t[RECENT_LEAVES]));
    pack_most_targets(neighborhood, targets);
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
    neighborhood->counters->halo_seconds += MPI_Wtime() - start;

    work_on_batches(&sweep, at_border, &import.transfer);

    start = MPI_Wtime();
    halo_finish(neighborhood, &import);
    neighborhood->counters->halo_seconds += MPI_Wtime() - start;

    work_on_batches(&sweep, at_border, NULL);
    free(at_border);
}
