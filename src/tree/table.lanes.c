/* From a list of candidates for each target to the rows that pair loops read, and that can be kept.
 */
#include "base/lanes.h"
#include "base/memory.h"
#include "tree/search.h"

/* A table is this, and then the rows of each Group. */
typedef struct {
    uint32_t target[LEAF_SIZE], own_offset[LEAF_SIZE], list_length[LEAF_SIZE];
    uint32_t count, candidates;
    uint32_t rounds[LEAF_SIZE - 2]; /* of each group; longer than needed, to align the rows */
} TableHead;

enum { HEAD_WORDS = sizeof(TableHead) / sizeof(uint32_t) };

/* Turns the lists of the targets from `first` on into rows. Writes up to three rows more. */
INLINE void transpose_lists(const Batch *batch, int first, size_t rounds, uint32_t *offsets)
{
    const float *lists = (const float *)batch->lists.items;
    const IntLanes own = lanes_load_int(batch->own_offset + first);
    const uint32_t stride = batch->record_offset;
    uint32_t starts[LANES];
    memcpy(starts, batch->list_start + first, sizeof starts);
    Lanes left = lanes_from_int(lanes_load_int(batch->list_length + first));
    for (size_t k = 0; k < rounds; k += 4, left -= 4) {
        Lanes rows[4];
        lanes_gather4(lists + k, starts, rows);
#pragma GCC unroll 4
        for (size_t r = 0; r < 4; r++)
            lanes_store(offsets + (k + r) * LANES,
                        lanes_select(lanes_less(lanes_all((float)r), left),
                                     (Lanes)((IntLanes)rows[r] * stride), (Lanes)own));
    }
}

static void tabulate(Batch *batch, IndexList *tables)
{
    for (int t = batch->count; t < LEAF_SIZE; t++) {
        int model = t / LANES * LANES;
        batch->target[t] = batch->target[model];
        batch->own_offset[t] = batch->own_offset[model];
        batch->list_start[t] = batch->list_start[model];
        batch->list_length[t] = batch->list_length[model];
    }
    TableHead head = {.count = (uint32_t)batch->count};
    for (int t = 0; t < batch->count; t++)
        head.candidates += batch->list_length[t];
    memcpy(head.target, batch->target, sizeof head.target);
    memcpy(head.own_offset, batch->own_offset, sizeof head.own_offset);
    memcpy(head.list_length, batch->list_length, sizeof head.list_length);
    const size_t start = tables->count;
    size_t end = start + HEAD_WORDS;
    for (int first = 0; first < batch->count; first += LANES) {
        size_t rounds =
            (size_t)lanes_largest(lanes_from_int(lanes_load_int(batch->list_length + first)));
        head.rounds[first / LANES] = (uint32_t)rounds;
        LIST_RESERVE(&batch->lists, batch->lists.count + rounds + 4);
        LIST_RESERVE(tables, end + (rounds + 4) * LANES);
        transpose_lists(batch, first, rounds, tables->items + end);
        end += rounds * LANES;
    }
    memcpy(tables->items + start, &head, sizeof head);
    tables->count = end;
}

static PairCounts visit(Batch *batch, const uint32_t *table, GroupWork *work, const void *context)
{
    const TableHead *head = (const TableHead *)table;
    const uint32_t *offsets = table + HEAD_WORDS;
    for (int first = 0, count = (int)head->count; first < count; first += LANES) {
        const size_t rounds = head->rounds[first / LANES];
        const uint32_t *target = head->target + first;
        LIST_RESERVE(&batch->scratch, rounds * SCRATCH_PER_ROUND * LANES);
        work(context, &(Group){.count = MIN(count - first, LANES),
                               .consecutive = target[LANES - 1] - target[0] == LANES - 1,
                               .target = target,
                               .own_offset = head->own_offset + first,
                               .list_length = head->list_length + first,
                               .offsets = offsets,
                               .rounds = (int)rounds,
                               .scratch = batch->scratch.items,
                               .records = batch->records});
        offsets += rounds * LANES;
    }
    return (PairCounts){head->candidates, (size_t)(offsets - table) - HEAD_WORDS};
}

const Tables LANES_NAME(tables) = {tabulate, visit};
