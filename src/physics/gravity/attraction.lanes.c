/* The acceleration and the potential that lists of sources give a group of targets. */
#include "physics/gravity/encounter.h"
#include "physics/gravity/expansion.h"
#include "physics/gravity/images.h"
#include "physics/gravity/sieve.h"

static void attract_images(const Ewald *ewald, const TargetGroup *group, TargetRange served,
                           const Source *source, Vector cell, Slot slot)
{
    cell = vector_scaled(lanes_all(1 / ewald->unit), cell);
    for (int t = served.first; t < served.end; t++, slot.sums++) {
        ImageField field = field_of_images(ewald, separation_from(group, t, source, cell, true),
                                           source->mass, source->second);
        add_field(slot, field.acceleration, field.depth);
    }
}

static void attract_by_near_points(const TreeArrays *tree, const TargetGroup *group, Sifted *near,
                                   PartialSums *sums)
{
    /* No target has an index near this. */
    const uint32_t stranger = 1U << 30;
    sifted_pad(near);
    for (size_t k = 0; k < near->count; k += LANES) {
        const Encounter meeting = {.group = group,
                                   .source = {.mass = lanes_load(near->mass + k),
                                              .most_softening = lanes_load(near->softening + k)},
                                   .from_first = sifted_separation(near, k),
                                   .compact = true,
                                   .split = true,
                                   .adaptive = tree->adaptive,
                                   .per_reach = 1 / tree->reach,
                                   .served = targets_served(tree, group)};
        attract_by_points(meeting, stranger, (Slot){sums, k % LEAF_SIZE});
    }
    near->count = 0;
}

INLINE void attract_by_leaf(const TreeArrays *tree, const TargetGroup *group, uint32_t leaf,
                            bool compact, bool split, PartialSums *sums)
{
    const MassPoints *points = points_in(tree, leaf);
    for (int l = 0; l < LEAF_SIZE; l += LANES) {
        const Source source = source_of_points(points, l);
        attract_by_points(encounter(tree, group, source, compact, split),
                          leaf * LEAF_SIZE + (uint32_t)l, (Slot){sums, (size_t)l});
    }
}

/* For a compact group, with a mesh. Most particles of the opened leaves are then out of reach. */
static void attract_by_leaves_in_reach(const TreeArrays *tree, const TargetGroup *group,
                                       const IndexList *leaves, PartialSums *sums)
{
    Sifted near, far;
    near.count = far.count = 0;
    for (size_t k = 0; k < leaves->count; k++) {
        uint32_t leaf = leaves->items[k];
        if (leaf == group->index[0] / LEAF_SIZE)
            attract_by_leaf(tree, group, leaf, true, true, sums);
        else
            sift_leaf(tree, group, points_in(tree, leaf), &near, &far);
        if (sifted_is_full(&near) || k + 1 == leaves->count)
            attract_by_near_points(tree, group, &near, sums);
        if (sifted_is_full(&far) || k + 1 == leaves->count)
            attract_by_far_points(tree, group, &far, sums);
    }
}

INLINE void sum_nearest(const TreeArrays *tree, const TargetGroup *group, const Sources *sources,
                        bool compact, bool split, PartialSums *sums)
{
    for (size_t k = 0; k < sources->nodes.count; k += LANES) {
        const Source source = source_of_nodes(tree, sources->nodes.items + k);
        const Encounter meeting = encounter(tree, group, source, compact, split);
        if (split)
            attract_by_nodes_in_reach(meeting, (Slot){sums, k % LEAF_SIZE});
        else
            attract_by_nodes(meeting, (Slot){sums, k % LEAF_SIZE});
    }
    for (size_t k = 0; k < sources->close_nodes.count; k += LANES) {
        const Source source = source_of_nodes(tree, sources->close_nodes.items + k);
        attract_by_close_nodes(encounter(tree, group, source, compact, split),
                               (Slot){sums, k % LEAF_SIZE});
    }
    if (compact && split)
        attract_by_leaves_in_reach(tree, group, &sources->leaves, sums);
    else
        for (size_t k = 0; k < sources->leaves.count; k++)
            attract_by_leaf(tree, group, sources->leaves.items[k], compact, split, sums);
}

static void sum_images(const TreeArrays *tree, const Ewald *ewald, const TargetGroup *group,
                       const Sources *sources, PartialSums *sums)
{
    const Vector cell = cell_lengths(tree);
    for (size_t k = 0; k < sources->imaged_nodes.count; k += LANES) {
        const Source source = source_of_nodes(tree, sources->imaged_nodes.items + k);
        attract_images(ewald, group, targets_served(tree, group), &source, cell,
                       (Slot){sums, k % LEAF_SIZE});
    }
    for (size_t k = 0; k < sources->imaged_leaves.count; k++)
        for (int l = 0; l < LEAF_SIZE; l += LANES) {
            const Source source =
                source_of_points(points_in(tree, sources->imaged_leaves.items[k]), l);
            attract_images(ewald, group, targets_served(tree, group), &source, cell,
                           (Slot){sums, (size_t)l});
        }
}

INLINE float largest(const float partial[LEAF_SIZE])
{
    Lanes most = lanes_load(partial);
    for (int l = LANES; l < LEAF_SIZE; l += LANES)
        most = lanes_max(most, lanes_load(partial + l));
    return lanes_largest(most);
}

static void sum(const TreeArrays *tree, const Ewald *ewald, const TargetGroup *group,
                const Sources *sources, float sums[LEAF_SIZE][SUM_COUNT])
{
    const TargetRange served = targets_served(tree, group);
    PartialSums partial[MOST_TARGETS_SERVED];
    memset(partial, 0, (size_t)(served.end - served.first) * sizeof *partial);
    if (tree->reach > 0 && group->compact)
        sum_nearest(tree, group, sources, true, true, partial);
    else if (tree->reach > 0)
        sum_nearest(tree, group, sources, false, true, partial);
    else if (group->compact)
        sum_nearest(tree, group, sources, true, false, partial);
    else
        sum_nearest(tree, group, sources, false, false, partial);
    sum_images(tree, ewald, group, sources, partial);
    for (int t = served.first; t < served.end; t++)
        for (int k = 0; k < SUM_COUNT; k++) {
            const float *parts = partial[t - served.first].of[k];
            sums[t][k] = k == SUM_FREQUENCY ? largest(parts) : folded(parts);
        }
    if (!ON_DEVICE && sources->distant_nodes.count > 0)
        sum_distant(tree, group, &sources->distant_nodes, sums);
}

const AttractionLoop LANES_NAME(attraction_loop) = {sum};
