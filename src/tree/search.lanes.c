#include "tree/search.h"

#include "base/lanes.h"

/* A probe is split while it would gather more than this many times the candidates of its most
 * compact target. A leaf of uniform gas gathers about five times as many. */
static const float most_waste = 14;

/* The largest of sign * values, over the chosen `bits` of a leaf. */
INLINE float largest_of(const float *values, float sign, unsigned bits)
{
    Lanes largest = lanes_all(-INFINITY);
    for (int l = 0; l < LEAF_SIZE; l += LANES) {
        Lanes candidates = lanes_max(sign * lanes_load(values + l), largest);
        largest = lanes_select(mask_from_bits(bits >> l), candidates, largest);
    }
    return lanes_largest(largest);
}

/* The interval around the chosen cells; also each one's `offsets` from its center. */
INLINE void enclose(const uint32_t *cells, unsigned bits, uint32_t *center, float *half,
                    float offsets[LEAF_SIZE])
{
    uint32_t anchor = cells[__builtin_ctz(bits)];
    for (int l = 0; l < LEAF_SIZE; l += LANES)
        lanes_store(offsets + l, lanes_from_int(lanes_load_int(cells + l) - anchor));
    float high = largest_of(offsets, 1, bits), low = -largest_of(offsets, -1, bits);
    int32_t middle = (int32_t)((low + high) / 2);
    for (int l = 0; l < LEAF_SIZE; l += LANES)
        lanes_store(offsets + l, lanes_load(offsets + l) - (float)middle);
    *center = anchor + (uint32_t)middle;
    *half = padded_half((high - low) / 2);
}

static Summary measure(const void *context, size_t leaf)
{
    const State *state = context;
    const Particles *particles = &state->particles;
    size_t first = leaf * LEAF_SIZE;
    Summary summary = summary_empty();
    for (size_t i = first; i < MIN(first + LEAF_SIZE, particles->count); i++)
        summary.next = MIN(summary.next, particles->step_end[i]);
    unsigned gas = gas_in_leaf(particles, leaf);
    if (!gas)
        return summary;

    double elapsed[LEAF_SIZE], whole[LEAF_SIZE];
    float reach[LEAF_SIZE];
#pragma omp simd
    for (size_t k = 0; k < LEAF_SIZE; k++) {
        size_t i = first + k;
        elapsed[k] = time_since_update(state, i);
        whole[k] =
            ticks_as_double(particles->step_end[i] - particles->step_begin[i]) * state->clock.tick;
        float support_now = predict_support(state, i, time_asleep(state, i));
        float support_later = predict_support(state, i, (float)whole[k]);
        reach[k] = reach_of_support(&state->box, MAX(support_now, support_later)) * SUPPORT_MARGIN;
    }
    for (int axis = 0; axis < 3; axis++) {
        double resolution = box_resolution(&state->box, axis);
        float per_length = (float)(resolution * 0x1p-32);
        double per_speed = resolution * 0x1p-32 * state->clock.tick;
        uint32_t cells[LEAF_SIZE];
        float slowest[LEAF_SIZE], fastest[LEAF_SIZE], offsets[LEAF_SIZE];
#pragma omp simd
        for (size_t k = 0; k < LEAF_SIZE; k++) {
            size_t i = first + k;
            cells[k] = predict_position(particles, axis, i, elapsed[k], resolution) >> 32;
            /* The mean velocity from now until any time in the step lies between these. */
            double midway = (elapsed[k] + whole[k]) / 2;
            float early = (float)(predict_velocity(particles, axis, i, elapsed[k]) * per_speed);
            float late = (float)(predict_velocity(particles, axis, i, midway) * per_speed);
            slowest[k] = MIN(early, late);
            fastest[k] = MAX(early, late);
        }
        Bounds *bounds = &summary.bounds;
        enclose(cells, gas, &bounds->center[axis], &bounds->half[axis], offsets);
        for (int l = 0; l < LEAF_SIZE; l += LANES)
            lanes_store(offsets + l,
                        lanes_abs(lanes_load(offsets + l)) + lanes_load(reach + l) * per_length);
        bounds->reach[axis] = padded_half(largest_of(offsets, 1, gas));
        summary_set_velocities(&summary, axis, -largest_of(slowest, -1, gas),
                               largest_of(fastest, 1, gas));
    }
    return summary;
}

static void probe_targets(Batch *batch, const SearchRule *rule, int first, int count)
{
    Probe probe = {.targets = ((1U << count) - 1) << first};
    probe.radius = rule->margin * largest_of(batch->targets.reach, 1, probe.targets);
    float shortest = -rule->margin * largest_of(batch->targets.reach, -1, probe.targets);
    float waste = 1;
    for (int axis = 0; axis < 3; axis++) {
        float offsets[LEAF_SIZE];
        enclose(batch->targets.cell[axis], probe.targets, &probe.center[axis], &probe.half[axis],
                offsets);
        if (rule->cell[axis] > 0)
            waste *= (probe.half[axis] * rule->cell[axis] + probe.radius) / shortest;
    }
    if (count > 1 && waste > most_waste) {
        probe_targets(batch, rule, first, count / 2);
        probe_targets(batch, rule, first + count / 2, count - count / 2);
    } else {
        batch->probes[batch->probe_count++] = probe;
    }
}

static void make_probes(Batch *batch, const SearchRule *rule)
{
    batch->probe_count = 0;
    batch->lists.count = 0;
    probe_targets(batch, rule, 0, batch->count);
}

INLINE unsigned children_in_range(const Node *node, const Probe *probe, const SearchRule *rule)
{
    float elapsed = (float)(rule->now - node->tick);
    unsigned bits = 0;
    for (int l = 0; l < TREE_WIDTH; l += LANES) {
        Lanes gap_squared = {0}, beyond_reach = lanes_all(-INFINITY);
        for (int axis = 0; axis < 3; axis++) {
            IntLanes center = lanes_load_int(node->center[axis] + l) +
                              lanes_truncate(lanes_load(node->velocity[axis] + l) * elapsed);
            Lanes apart = lanes_abs(lanes_from_int(center - probe->center[axis])) * 0.999999F -
                          lanes_rough_fma(lanes_load(node->spread[axis] + l), lanes_all(elapsed),
                                          lanes_all(probe->half[axis]));
            Lanes gap =
                lanes_positive_part(apart - lanes_load(node->half[axis] + l)) * rule->cell[axis];
            gap_squared = lanes_rough_fma(gap, gap, gap_squared);
            beyond_reach = lanes_max(beyond_reach, apart - lanes_load(node->reach[axis] + l));
        }
        Mask near = lanes_at_most(gap_squared, lanes_all(probe->radius * probe->radius));
        if (rule->mutual)
            near |= lanes_at_most(beyond_reach, lanes_all(0));
        bits |= mask_bits(near) << l;
    }
    return bits;
}

static void descend(const Tree *tree, int level, uint32_t index, const Probe *probe,
                    const SearchRule *rule, IndexList *found)
{
    unsigned children = children_in_range(tree_node(tree, level, index), probe, rule);
    if (level > 0) {
        FOR_EACH_BIT (child, children)
            descend(tree, level - 1, index * TREE_WIDTH + child, probe, rule, found);
        return;
    }
    LIST_RESERVE(found, found->count + TREE_WIDTH);
    for (int l = 0; l < TREE_WIDTH; l += LANES) {
        unsigned bits = children >> l & ALL_LANES;
        IntLanes leaves = lanes_count_up() + (index * TREE_WIDTH + (uint32_t)l);
        lanes_store(found->items + found->count, lanes_pack(bits, (Lanes)leaves));
        found->count += (size_t)__builtin_popcount(bits);
    }
}

static void walk(const Tree *tree, const Probe *probe, const SearchRule *rule, IndexList *found)
{
    if (tree->leaf_count > 0)
        descend(tree, tree->levels - 1, 0, probe, rule, found);
}

/* The particles near a probe, measured from its center.
 *
 * Both filters below first find all their masks, and only then pack. Where a store's address hangs
 * on a comparison, processors that do not speculate past stores run one iteration at a time. */
typedef struct {
    float *at[3];
    float *reach_squared; /* within which they claim a target as a neighbor */
    float *offset;
    size_t count;
} Nearby;

INLINE Lanes cells_from(const Probe *probe, const Leaf *leaf, int axis, size_t l)
{
    return lanes_from_int(lanes_load_int(leaf->cell[axis] + l) - probe->center[axis]);
}

INLINE unsigned near_probe(const Probe *probe, const SearchRule *rule, const Leaf *leaf, size_t l)
{
    Lanes gap_squared = {0};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        Lanes beyond = lanes_abs(cells_from(probe, leaf, axis, l)) - probe->half[axis];
        Lanes gap = lanes_positive_part(beyond) * rule->cell[axis];
        gap_squared = lanes_rough_fma(gap, gap, gap_squared);
    }
    Lanes reach = lanes_load(leaf->reach + l), radius = lanes_all(probe->radius);
    if (rule->mutual)
        radius = lanes_max(reach, radius);
    return mask_bits(lanes_at_most(gap_squared, radius * radius) & lanes_less(lanes_all(0), reach));
}

INLINE Nearby collect_nearby(Batch *batch, const Probe *given, const SearchRule *given_rule,
                             const Leaf *leaves, const IndexList *found)
{
    const Probe probe = *given;
    const SearchRule rule = *given_rule;
    size_t room = (found->count + 1) * LEAF_SIZE, pieces = 0;
    LIST_RESERVE(&batch->nearby, 5 * room);
    LIST_RESERVE(&batch->pieces, room / LANES);
    LIST_RESERVE(&batch->masks, room / LANES);
    uint32_t *firsts = batch->pieces.items;
    uint16_t *masks = batch->masks.items;
    for (const uint32_t *next = found->items, *end = next + found->count; next < end; next++)
        for (uint32_t l = 0; l < LEAF_SIZE; l += LANES, pieces++) {
            firsts[pieces] = *next * LEAF_SIZE + l;
            masks[pieces] = (uint16_t)near_probe(&probe, &rule, &leaves[*next], l);
        }
    size_t kept = 0;
    for (size_t k = 0; k < pieces; k++) {
        uint16_t bits = masks[kept] = masks[k];
        firsts[kept] = firsts[k];
        kept += bits != 0;
    }

    float *buffer = batch->nearby.items;
    Nearby nearby = {
        {buffer, buffer + room, buffer + 2 * room}, buffer + 3 * room, buffer + 4 * room, 0};
    const Lanes unambiguous =
        lanes_all(0x1.fffp30F - MAX(probe.half[0], MAX(probe.half[1], probe.half[2])));
    const uint32_t stride = batch->record_offset;
    for (size_t k = 0; k < kept; k++) {
        const Leaf *leaf = &leaves[firsts[k] / LEAF_SIZE];
        size_t l = firsts[k] % LEAF_SIZE;
        unsigned bits = masks[k];
        Lanes farthest = {0};
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            Lanes cells = cells_from(&probe, leaf, axis, l);
            farthest = lanes_max(farthest, lanes_abs(cells));
            lanes_store(nearby.at[axis] + nearby.count, lanes_pack(bits, cells * rule.cell[axis]));
        }
        Lanes reach = rule.mutual ? lanes_load(leaf->reach + l) : lanes_all(0);
        /* Half a box away, some targets are nearer to another image: all take these. */
        reach = lanes_select(lanes_less(farthest, unambiguous), reach, lanes_all(INFINITY));
        lanes_store(nearby.reach_squared + nearby.count, lanes_pack(bits, reach * reach));
        IntLanes offset = lanes_count_up() * stride + firsts[k] * stride;
        lanes_store(nearby.offset + nearby.count, lanes_pack(bits, (Lanes)offset));
        nearby.count += (size_t)__builtin_popcount(bits);
    }
    /* What fills the last vector compares as nobody's neighbor. */
    lanes_store(nearby.at[0] + nearby.count, lanes_all(NAN));
    return nearby;
}

/* Sets masks[k * LEAF_SIZE + t] to which of the k-th vector of `nearby` are candidates of target t.
 * The squared distance is expanded, so that a pair costs three multiply-adds; shrinking the squares
 * makes up for the rounding. */
INLINE void compare_targets(const Batch *batch, const Probe *probe, const SearchRule *rule,
                            const Nearby *nearby, uint16_t *masks)
{
    const float shrink = 0.999998F;
    float twice_at[3][LEAF_SIZE], own_squared[LEAF_SIZE], radius_squared[LEAF_SIZE];
    for (size_t l = 0; l < LEAF_SIZE; l += LANES) {
        Lanes squared = {0};
        for (int axis = 0; axis < 3; axis++) {
            Lanes at = cells_from(probe, &batch->targets, axis, l) * rule->cell[axis];
            lanes_store(twice_at[axis] + l, -2 * at);
            squared += at * at;
        }
        Lanes radius = rule->margin * lanes_load(batch->targets.reach + l);
        lanes_store(own_squared + l, shrink * squared);
        lanes_store(radius_squared + l, radius * radius);
    }
    enum { TOGETHER = 4 };
    for (int first = 0; first < LEAF_SIZE; first += TOGETHER) {
        if (!(probe->targets >> first & ((1U << TOGETHER) - 1)))
            continue;
        for (size_t k = 0; k * LANES < nearby->count; k++) {
            Lanes x = lanes_load(nearby->at[0] + k * LANES),
                  y = lanes_load(nearby->at[1] + k * LANES),
                  z = lanes_load(nearby->at[2] + k * LANES);
            Lanes claim = lanes_load(nearby->reach_squared + k * LANES);
            Lanes squared = shrink * lanes_rough_fma(z, z, lanes_rough_fma(y, y, x * x));
#pragma GCC unroll 4
            for (int t = first; t < first + TOGETHER; t++) {
                Lanes apart = lanes_rough_fma(x, lanes_all(twice_at[0][t]), squared);
                apart = lanes_rough_fma(y, lanes_all(twice_at[1][t]), apart);
                apart = lanes_rough_fma(z, lanes_all(twice_at[2][t]), apart);
                Lanes limit = lanes_max(claim, lanes_all(radius_squared[t])) - own_squared[t];
                masks[k * LEAF_SIZE + (size_t)t] = (uint16_t)mask_bits(lanes_at_most(apart, limit));
            }
        }
    }
}

static void sift(Batch *batch, const Probe *probe, const SearchRule *rule, const Leaf *leaves,
                 const IndexList *found)
{
    const Nearby nearby = collect_nearby(batch, probe, rule, leaves, found);
    size_t vectors = (nearby.count + LANES - 1) / LANES;
    LIST_RESERVE(&batch->masks, vectors * LEAF_SIZE);
    const uint16_t *masks = batch->masks.items;
    compare_targets(batch, probe, rule, &nearby, batch->masks.items);
    FOR_EACH_BIT (t, probe->targets) {
        size_t start = (batch->lists.count + GATHER_UNIT - 1) / GATHER_UNIT * GATHER_UNIT;
        LIST_RESERVE(&batch->lists, start + nearby.count + LEAF_SIZE);
        uint32_t *list = batch->lists.items + start;
        size_t length = 0;
        for (size_t k = 0; k < vectors; k++) {
            unsigned bits = masks[k * LEAF_SIZE + t];
            lanes_store(list + length, lanes_pack(bits, lanes_load(nearby.offset + k * LANES)));
            length += (size_t)__builtin_popcount(bits);
        }
        batch->list_start[t] = (uint32_t)(start / GATHER_UNIT);
        batch->list_length[t] = (uint32_t)length;
        batch->lists.count = start + length;
    }
}

static void visit(Batch *batch, GroupWork *work, const void *context)
{
    for (int t = batch->count; t < LEAF_SIZE; t++) {
        batch->target[t] = batch->target[t / LANES * LANES];
        batch->list_start[t] = batch->list_start[t / LANES * LANES];
        batch->list_length[t] = batch->list_length[t / LANES * LANES];
    }
    for (int first = 0; first < batch->count; first += LANES) {
        Lanes length = lanes_from_int(lanes_load_int(batch->list_length + first));
        IntLanes own = lanes_load_int(batch->target + first) * batch->record_offset;
        size_t rounds = (size_t)lanes_largest(length);
        LIST_RESERVE(&batch->lists, batch->lists.count + rounds + 4);
        LIST_RESERVE(&batch->offsets, (rounds + 4) * LANES);
        LIST_RESERVE(&batch->scratch, rounds * SCRATCH_PER_ROUND * LANES);
        uint32_t *offsets = batch->offsets.items;
        for (size_t k = 0; k < rounds; k += 4) {
            Lanes rows[4];
            lanes_gather4((const float *)batch->lists.items + k, batch->list_start + first, rows);
#pragma GCC unroll 4
            for (size_t r = 0; r < 4; r++) {
                Mask listed = lanes_less(lanes_all((float)(k + r)), length);
                lanes_store(offsets + (k + r) * LANES, lanes_select(listed, rows[r], (Lanes)own));
            }
        }
        uint32_t own_offset[LANES];
        lanes_store(own_offset, (Lanes)own);
        const uint32_t *target = batch->target + first;
        work(context, &(Group){.count = MIN(batch->count - first, LANES),
                               .consecutive = target[LANES - 1] - target[0] == LANES - 1,
                               .target = target,
                               .own_offset = own_offset,
                               .list_length = batch->list_length + first,
                               .offsets = offsets,
                               .rounds = (int)rounds,
                               .scratch = batch->scratch.items,
                               .records = batch->records});
    }
}

const Search LANES_NAME(search) = {measure, make_probes, walk, sift, visit};
