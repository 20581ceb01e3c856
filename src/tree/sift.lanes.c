/* From the leaves that a walk has found to a list of candidates for each target.
 *
 * Distances are compared in 16-bit integers, which doubles the lanes and shortens the chain of
 * operations. Every rounding shortens a distance or lengthens a reach, so no neighbor is lost, and
 * in smooth gas under 1% of the candidates are due to them. A piece is LANES particles of one leaf.
 */
#include <math.h>

#include "base/lanes.h"
#include "base/memory.h"
#include "tree/search.h"

enum { PIECES_IN_LEAF = LEAF_SIZE / LANES };

/* Three squares of this, in the unit of shorts_square, just fit a short. */
static const float longest_difference = 26700;

/* Coordinates about the probe's center. */
typedef struct {
    uint32_t center[3];
    float per_cell[3];
    float per_reach;   /* with the rule's margin */
    float reach;       /* the targets' longest */
    int16_t edge;      /* what lies farther along an axis counts as lying here */
    float unambiguous; /* farther than this many cells, targets disagree on the nearest image */
    bool wraps;        /* whether that can matter */
} Grid;

/* How far from the targets a neighbor may be. The grid would be too coarse for the others if it
 * held one whose support is far larger, so that one is taken to be nearer than it is. */
INLINE float farthest_neighbor(const Leaf *leaves, const IndexList *found, const Probe *probe,
                               const SearchRule *rule)
{
    const float most_radii = 12;
    Lanes longest[PIECES_IN_LEAF] = {{0}};
    for (size_t k = 0; rule->mutual && k < found->count; k++)
        for (size_t p = 0; p < PIECES_IN_LEAF; p++)
            longest[p] =
                lanes_max(longest[p], lanes_load(leaves[found->items[k]].reach + p * LANES));
    for (size_t p = 1; p < PIECES_IN_LEAF; p++)
        longest[0] = lanes_max(longest[0], longest[p]);
    const float reach = rule->margin * lanes_largest(longest[0]);
    return MAX(probe->radius, MIN(reach, most_radii * probe->radius));
}

INLINE Grid grid_around(const Probe *probe, const SearchRule *rule, float farthest)
{
    float half = 0, most_cells = 0;
    for (int axis = 0; axis < 3; axis++) {
        half = MAX(half, probe->half[axis] * rule->cell[axis]);
        most_cells = MAX(most_cells, probe->half[axis]);
    }
    const float edge = 1.05F * (half + farthest);
    const float per_length = longest_difference / (edge + half);
    Grid grid = {.per_reach = rule->margin * per_length,
                 .reach = probe->radius / rule->margin,
                 .unambiguous = 0x1.fffp30F - most_cells};
    grid.edge = (int16_t)(edge * per_length);
    for (int axis = 0; axis < 3; axis++) {
        grid.center[axis] = probe->center[axis];
        grid.per_cell[axis] = rule->cell[axis] * per_length;
        grid.wraps |=
            rule->cell[axis] > 0 && edge > (grid.unambiguous - 2 * most_cells) * rule->cell[axis];
    }
    return grid;
}

INLINE Lanes cells_from_center(const Grid *grid, const Leaf *leaf, size_t first, int axis)
{
    return lanes_from_int(lanes_load_int(leaf->cell[axis] + first) - grid->center[axis]);
}

/* A sum of squares is below this if it is within `reach`. Rounding the coordinates moves two
 * particles apart by less than 4. */
INLINE Lanes limit_of(const Grid *grid, Lanes reach)
{
    Lanes scaled = (reach * grid->per_reach + 4) * 0x1p-8F;
    return lanes_min(scaled * scaled + 1, lanes_all(INT16_MAX));
}

/* Two pieces. */
typedef struct {
    Shorts at[3], limit;
} Particles16;

/* The particles of the found leaves, and which of them are near the probe. */
typedef struct {
    int16_t *at[3], *limit;
    uint32_t *piece;        /* those that have any near */
    uint32_t *first_record; /* of each of those */
    uint32_t *near;         /* likewise, as bits */
    size_t count;
} Nearby;

INLINE Nearby room_for_nearby(Batch *batch, size_t leaves)
{
    const size_t room = (leaves + 4) * LEAF_SIZE, pieces = room / LANES + MASKS_IN_WORD;
    LIST_RESERVE(&batch->coordinates, 4 * room);
    LIST_RESERVE(&batch->pieces, 3 * pieces);
    int16_t *shorts = batch->coordinates.items;
    uint32_t *words = batch->pieces.items;
    return (Nearby){{shorts, shorts + room, shorts + 2 * room},
                    shorts + 3 * room,
                    words,
                    words + pieces,
                    words + 2 * pieces,
                    0};
}

INLINE LaneBits *room_for_masks(Batch *batch, size_t count)
{
    LIST_RESERVE(&batch->masks, count);
    return (LaneBits *)batch->masks.items;
}

/* Half a box away, some targets are nearer to another image: all take these. */
INLINE Lanes widen_if_ambiguous(const Grid *grid, const Leaf *leaf, size_t first, Lanes limit)
{
    Lanes farthest = {0};
    for (int axis = 0; axis < 3; axis++)
        farthest = lanes_max(farthest, lanes_abs(cells_from_center(grid, leaf, first, axis)));
    return lanes_select(lanes_less(farthest, lanes_all(grid->unambiguous)), limit,
                        lanes_all(INT16_MAX));
}

/* Stores the coordinates of all found particles, and sets `near` for each piece. */
INLINE void place_on_grid(const Leaf *leaves, const IndexList *found, const Probe *probe,
                          const Grid *grid, bool mutual, const Nearby *nearby, LaneBits *near)
{
    const Shorts radius = shorts_all((int16_t)limit_of(grid, lanes_all(grid->reach))[0]);
    const Shorts edge = shorts_all(grid->edge), zero = {0};
    Shorts half[3];
    for (int axis = 0; axis < 3; axis++)
        half[axis] = shorts_all((int16_t)(probe->half[axis] * grid->per_cell[axis] + 1));
    const uint32_t *indices = found->items;
    const size_t count = found->count * PIECES_IN_LEAF;
    for (size_t p = 0; p < count; p += 2) {
        const size_t next = PIECES_IN_LEAF == 1 ? MIN(p + 1, count - 1) : p + 1;
        const Leaf *a = &leaves[indices[p / PIECES_IN_LEAF]],
                   *b = PIECES_IN_LEAF == 1 ? &leaves[indices[next]] : a;
        const size_t in_a = p % PIECES_IN_LEAF * LANES, in_b = next % PIECES_IN_LEAF * LANES;
        const Lanes reach[2] = {lanes_load(a->reach + in_a), lanes_load(b->reach + in_b)};
        const Lanes limits[2] = {mutual ? limit_of(grid, reach[0]) : lanes_all(0),
                                 mutual ? limit_of(grid, reach[1]) : lanes_all(0)};
        Shorts limit = shorts_truncate(limits[0], limits[1]);
        Shorts excess = -(mutual ? shorts_max(limit, radius) : radius);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            Shorts at =
                shorts_truncate(cells_from_center(grid, a, in_a, axis) * grid->per_cell[axis],
                                cells_from_center(grid, b, in_b, axis) * grid->per_cell[axis]);
            at = shorts_max(shorts_min(at, edge), -edge);
            memcpy(nearby->at[axis] + p * LANES, &at, sizeof at);
            excess += shorts_square(shorts_max(shorts_max(at, -at) - half[axis], zero));
        }
        if (grid->wraps)
            limit = shorts_truncate(widen_if_ambiguous(grid, a, in_a, limits[0]),
                                    widen_if_ambiguous(grid, b, in_b, limits[1]));
        memcpy(nearby->limit + p * LANES, &limit, sizeof limit);
        LaneBits bits[4];
        shorts_sign_bits(excess, excess, bits);
        near[p] = bits[0] & (LaneBits)mask_bits(lanes_less(lanes_all(0), reach[0]));
        near[p + 1] = bits[2] & (LaneBits)mask_bits(lanes_less(lanes_all(0), reach[1]));
    }
}

/* In a loop of its own, because where a store's address hangs on a comparison, processors that do
 * not speculate past stores run one iteration at a time. */
INLINE void drop_far_pieces(const uint32_t *first_record, const IndexList *found,
                            const LaneBits *near, Nearby *nearby)
{
    size_t kept = 0;
    for (size_t k = 0, count = found->count; k < count; k++) {
        const uint32_t first = first_record[found->items[k]];
        LaneBits bits[PIECES_IN_LEAF];
        memcpy(bits, near + k * PIECES_IN_LEAF, sizeof bits);
        for (uint32_t p = 0; p < PIECES_IN_LEAF; p++) {
            nearby->piece[kept] = (uint32_t)k * PIECES_IN_LEAF + p;
            nearby->first_record[kept] = first + p * LANES;
            nearby->near[kept] = bits[p];
            kept += bits[p] != 0;
        }
    }
    nearby->count = kept;
    /* They are compared four at a time. */
    memset(nearby->piece + kept, 0, 3 * sizeof *nearby->piece);
}

/* Each short twice, because a word is spread over the lanes faster than a short. */
typedef struct {
    uint32_t at[3][LEAF_SIZE], limit[LEAF_SIZE];
} Targets16;

INLINE void store_twice(uint32_t *words, Lanes values)
{
    IntLanes low = lanes_truncate(values) & UINT16_MAX;
    lanes_store(words, (Lanes)(low | low << 16));
}

INLINE void place_targets(const Leaf *leaf, const Grid *grid, Targets16 *targets)
{
    for (size_t l = 0; l < LEAF_SIZE; l += LANES) {
        /* Those of other probes may lie anywhere. */
        for (int axis = 0; axis < 3; axis++)
            store_twice(targets->at[axis] + l,
                        cells_from_center(grid, leaf, l, axis) * grid->per_cell[axis]);
        store_twice(targets->limit + l, limit_of(grid, lanes_load(leaf->reach + l)));
    }
}

INLINE Particles16 join_pieces(const Nearby *nearby, size_t k, size_t other)
{
    const size_t a = (size_t)nearby->piece[k] * LANES, b = (size_t)nearby->piece[other] * LANES;
    return (Particles16){{shorts_join(nearby->at[0] + a, nearby->at[0] + b),
                          shorts_join(nearby->at[1] + a, nearby->at[1] + b),
                          shorts_join(nearby->at[2] + a, nearby->at[2] + b)},
                         shorts_join(nearby->limit + a, nearby->limit + b)};
}

/* Negative for the candidates of target t. */
INLINE Shorts excess_of(const Particles16 *others, const Targets16 *targets, size_t t,
                        bool others_reach)
{
    Shorts limit = (Shorts)((IntLanes){0} + targets->limit[t]), squares[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        squares[axis] =
            shorts_square(others->at[axis] - (Shorts)((IntLanes){0} + targets->at[axis][t]));
    if (others_reach)
        limit = shorts_max(others->limit, limit);
    return (squares[0] - limit) + (squares[1] + squares[2]);
}

/* Sets masks[t * row + k] to which of the k-th piece of `nearby` are candidates of target t. */
INLINE void compare_targets(const Targets16 *targets, unsigned chosen, const Nearby *nearby,
                            bool others_reach, LaneBits *masks, size_t row)
{
    const size_t first = (size_t)__builtin_ctz(chosen),
                 end = first + (size_t)__builtin_popcount(chosen);
    for (size_t k = 0; k < nearby->count; k += 4) {
        const Particles16 even = join_pieces(nearby, k, k + 2),
                          odd = join_pieces(nearby, k + 1, k + 3);
        for (size_t t = first; t < end; t++)
            shorts_sign_bits(excess_of(&even, targets, t, others_reach),
                             excess_of(&odd, targets, t, others_reach), masks + t * row + k);
    }
}

/* Of the first `count` masks, but at most MASKS_IN_WORD. */
INLINE uint64_t filled_masks(const LaneBits *masks, size_t count)
{
    return count == 0 ? 0
                      : lanes_nonzero_masks(masks) &
                            UINT64_MAX >> (MASKS_IN_WORD - MIN(count, MASKS_IN_WORD));
}

/* Appends the candidates in the `filled` pieces from `first` on; most pieces have none. Returns the
 * end of the list. */
INLINE uint32_t *append_candidates(const Nearby *nearby, const LaneBits *masks, size_t first,
                                   uint64_t filled, uint32_t *list)
{
    for (; filled; filled &= filled - 1) {
        size_t k = first + (size_t)__builtin_ctzll(filled);
        unsigned bits = masks[k] & nearby->near[k];
        lanes_store(list, (Lanes)(lanes_numbers(bits) + nearby->first_record[k]));
        list += __builtin_popcount(bits);
    }
    return list;
}

INLINE void list_candidates(Batch *batch, unsigned targets, const Nearby *nearby,
                            const LaneBits *masks, size_t row)
{
    uint64_t filled[LEAF_SIZE];
    FOR_EACH_BIT (t, targets)
        filled[t] = filled_masks(masks + t * row, nearby->count);
    size_t end = batch->lists.count;
    FOR_EACH_BIT (t, targets) {
        size_t start = (end + GATHER_UNIT - 1) / GATHER_UNIT * GATHER_UNIT;
        LIST_RESERVE(&batch->lists, start + (nearby->count + 1) * LANES);
        const LaneBits *own = masks + t * row;
        uint32_t *list = append_candidates(nearby, own, 0, filled[t], batch->lists.items + start);
        for (size_t k = MASKS_IN_WORD; k < nearby->count; k += MASKS_IN_WORD)
            list =
                append_candidates(nearby, own, k, filled_masks(own + k, nearby->count - k), list);
        end = (size_t)(list - batch->lists.items);
        batch->list_start[t] = (uint32_t)(start / GATHER_UNIT);
        batch->list_length[t] = (uint32_t)(end - start);
    }
    batch->lists.count = end;
}

static void sift(Batch *batch, const Probe *probe, const SearchRule *rule, const IndexList *found)
{
    const Grid grid =
        grid_around(probe, rule, farthest_neighbor(batch->leaves, found, probe, rule));
    Nearby nearby = room_for_nearby(batch, found->count);
    LaneBits *near = room_for_masks(batch, found->count * PIECES_IN_LEAF + 1);
    if (rule->mutual)
        place_on_grid(batch->leaves, found, probe, &grid, true, &nearby, near);
    else
        place_on_grid(batch->leaves, found, probe, &grid, false, &nearby, near);
    drop_far_pieces(batch->first_record, found, near, &nearby);

    Targets16 targets;
    place_targets(&batch->targets, &grid, &targets);
    const size_t row = (nearby.count / MASKS_IN_WORD + 1) * MASKS_IN_WORD;
    LaneBits *masks = room_for_masks(batch, row * LEAF_SIZE);
    if (rule->mutual || grid.wraps)
        compare_targets(&targets, probe->targets, &nearby, true, masks, row);
    else
        compare_targets(&targets, probe->targets, &nearby, false, masks, row);
    list_candidates(batch, probe->targets, &nearby, masks, row);
}

const Sifting LANES_NAME(sifting) = {sift};
