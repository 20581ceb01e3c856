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
        float support_now = predict_support(state, i, time_since_density(state, i));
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

/* The particles near a probe, measured from its center. */
typedef struct {
    float *at[3];
    float *reach_squared; /* within which they claim a target as a neighbor */
    float *offset;
    size_t count;
} Nearby;

INLINE Nearby collect_nearby(Batch *batch, const Probe *probe, const SearchRule *rule,
                             const Leaf *leaves, const IndexList *found)
{
    size_t room = (found->count + 1) * LEAF_SIZE;
    LIST_RESERVE(&batch->nearby, 5 * room);
    float *buffer = batch->nearby.items;
    Nearby nearby = {
        {buffer, buffer + room, buffer + 2 * room}, buffer + 3 * room, buffer + 4 * room, 0};
    const Probe box = *probe;
    const float cell[3] = {rule->cell[0], rule->cell[1], rule->cell[2]};
    const float claim = rule->mutual ? 1 : 0;
    const float widest = MAX(box.half[0], MAX(box.half[1], box.half[2]));
    const uint32_t stride = batch->record_offset;

    for (const uint32_t *next = found->items, *end = next + found->count; next < end; next++) {
        const Leaf *leaf = &leaves[*next];
        for (uint32_t l = 0; l < LEAF_SIZE; l += LANES) {
            Lanes at[3], gap_squared = {0}, farthest = {0};
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++) {
                Lanes cells =
                    lanes_from_int(lanes_load_int(leaf->cell[axis] + l) - box.center[axis]);
                Lanes gap = lanes_positive_part(lanes_abs(cells) - box.half[axis]) * cell[axis];
                gap_squared = lanes_rough_fma(gap, gap, gap_squared);
                farthest = lanes_max(farthest, lanes_abs(cells));
                at[axis] = cells * cell[axis];
            }
            Lanes reach = lanes_load(leaf->reach + l);
            Lanes reach_squared = claim * reach * reach;
            Lanes limit = lanes_max(reach_squared, lanes_all(box.radius * box.radius));
            unsigned bits =
                mask_bits(lanes_at_most(gap_squared, limit) & lanes_less(lanes_all(0), reach));
            /* Half a box away, some targets are nearer to another image: all take these. */
            reach_squared = lanes_select(lanes_less(farthest, lanes_all(0x1.fffp30F - widest)),
                                         reach_squared, lanes_all(INFINITY));
            IntLanes offset = lanes_count_up() * stride + (*next * LEAF_SIZE + l) * stride;
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++)
                lanes_store(nearby.at[axis] + nearby.count, lanes_pack(bits, at[axis]));
            lanes_store(nearby.reach_squared + nearby.count, lanes_pack(bits, reach_squared));
            lanes_store(nearby.offset + nearby.count, lanes_pack(bits, (Lanes)offset));
            nearby.count += (size_t)__builtin_popcount(bits);
        }
    }
    /* What fills the last vector compares as nobody's neighbor. */
    lanes_store(nearby.at[0] + nearby.count, lanes_all(NAN));
    return nearby;
}

static void sift(Batch *batch, const Probe *probe, const SearchRule *rule, const Leaf *leaves,
                 const IndexList *found)
{
    const Nearby nearby = collect_nearby(batch, probe, rule, leaves, found);
    FOR_EACH_BIT (t, probe->targets) {
        float at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = (float)(int32_t)(batch->targets.cell[axis][t] - probe->center[axis]) *
                       rule->cell[axis];
        float radius = rule->margin * batch->targets.reach[t];
        Lanes radius_squared = lanes_all(radius * radius);

        size_t start = (batch->lists.count + GATHER_UNIT - 1) / GATHER_UNIT * GATHER_UNIT;
        LIST_RESERVE(&batch->lists, start + nearby.count + LEAF_SIZE);
        uint32_t *list = batch->lists.items + start;
        size_t length = 0;
        for (size_t k = 0; k < nearby.count; k += LANES) {
            Lanes x = lanes_load(nearby.at[0] + k) - at[0];
            Lanes y = lanes_load(nearby.at[1] + k) - at[1];
            Lanes z = lanes_load(nearby.at[2] + k) - at[2];
            Lanes squared = lanes_rough_fma(z, z, lanes_rough_fma(y, y, x * x));
            Lanes limit = lanes_max(lanes_load(nearby.reach_squared + k), radius_squared);
            unsigned bits = mask_bits(lanes_at_most(squared, limit));
            lanes_store(list + length, lanes_pack(bits, lanes_load(nearby.offset + k)));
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
                               .place = batch->place + (size_t)first});
    }
}

const Search LANES_NAME(search) = {measure, make_probes, walk, sift, visit};
