/* The acceleration and the potential that lists of sources give a group of targets. */
#include "physics/gravity/images.h"
#include "physics/gravity/partner.h"
#include "physics/gravity/sieve.h"

/* A vector of sources, as a group sees it. */
typedef struct {
    const TargetGroup *group;
    Source source;
    Vector cell, from_first;
    bool compact, split, adaptive;
    float per_reach;
} Encounter;

INLINE Encounter encounter(const TreeArrays *tree, const TargetGroup *group, Source source,
                           bool compact, bool split)
{
    /* What only fills up the vector is moved out of the way. */
    source.fraction[0] =
        lanes_select(lanes_less(lanes_all(0), source.mass), source.fraction[0], lanes_all(0x1p32F));
    Vector cell = cell_lengths(tree);
    return (Encounter){
        group,   source, cell,           separation_from(group, 0, &source, cell, true),
        compact, split,  tree->adaptive, split ? 1 / tree->reach : 0};
}

INLINE Vector separation(const Encounter *meeting, int t)
{
    return meeting->compact
               ? quick_separation(meeting->group, t, meeting->from_first)
               : separation_from(meeting->group, t, &meeting->source, meeting->cell, true);
}

INLINE Vector times_symmetric(const Lanes q[SYMMETRIC], Vector a)
{
    return (Vector){vector_dot((Vector){q[XX], q[XY], q[XZ]}, a),
                    vector_dot((Vector){q[XY], q[YY], q[YZ]}, a),
                    vector_dot((Vector){q[XZ], q[YZ], q[ZZ]}, a)};
}

/* The tree's part of Newton's force, in units of the distance. */
INLINE Radial unsoftened_radial(const Encounter *meeting, Lanes distance)
{
    Lanes x = lanes_min(distance * meeting->per_reach, lanes_all(1));
    return meeting->split ? short_range(newton_radial(), x, x) : newton_radial();
}

/* Of any radial shape. `inverse` is that of its unit of length. */
INLINE void add_multipole(Slot slot, const Source *nodes, Vector apart, Lanes inverse,
                          Radial radial)
{
    const Lanes *g = radial.g;
    Vector u = vector_scaled(inverse, apart), qu = times_symmetric(nodes->second, u);
    Lanes uqu = vector_dot(qu, u), squared = inverse * inverse, half = 0.5F * squared;
    Lanes along = nodes->mass * g[1] + half * (uqu * g[3] - nodes->trace * g[2]);
    Lanes depth = nodes->mass * g[0] + half * (uqu * g[2] - nodes->trace * g[1]);
    add_field(slot,
              vector_add_scaled(vector_scaled(along * squared, u), -g[2] * squared * squared, qu),
              depth * inverse);
}

INLINE void attract_by_nodes_in_reach(Encounter meeting, Slot slot)
{
    for (int t = 0, count = meeting.group->count; t < count; t++, slot.sums++) {
        Vector apart = separation(&meeting, t);
        Lanes squared = vector_dot(apart, apart), inverse = inverse_root(squared);
        add_multipole(slot, &meeting.source, apart, inverse,
                      unsoftened_radial(&meeting, squared * inverse));
    }
}

/* Outside the softening, only the traceless part of the second moments acts. */
INLINE void attract_by_nodes(Encounter meeting, Slot slot)
{
    const Source *nodes = &meeting.source;
    Lanes traceless[SYMMETRIC];
#pragma GCC unroll 6
    for (int k = 0; k < SYMMETRIC; k++)
        traceless[k] = k < XY ? 3 * nodes->second[k] - nodes->trace : 3 * nodes->second[k];
    for (int t = 0, count = meeting.group->count; t < count; t++, slot.sums++) {
        Vector apart = separation(&meeting, t);
        Lanes inverse = inverse_root(vector_dot(apart, apart)), squared = inverse * inverse;
        Vector e = vector_scaled(squared, apart), qe = times_symmetric(traceless, e);
        Lanes eqe = vector_dot(qe, e);
        Vector along = vector_scaled(inverse * (nodes->mass + 2.5F * eqe), e);
        add_field(slot, vector_difference(along, vector_scaled(inverse * squared, qe)),
                  inverse * (nodes->mass + 0.5F * eqe));
    }
}

/* A target and the sources, some of which may be within their softening. */
typedef struct {
    Mask softened;
    Lanes inverse; /* of the unit of length of `radial` */
    Lanes distance, u;
    Radial radial, of_tree; /* the second leaves out what a mesh does */
} SoftPair;

INLINE SoftPair soft_pair(const Encounter *meeting, int t, Lanes squared)
{
    Lanes softening = pair_softening(meeting->group->points.softening[t],
                                     meeting->source.most_softening, meeting->adaptive);
    Mask softened = lanes_less(squared, softening * softening);
    Lanes per_distance = inverse_root(lanes_max(squared, 1e-8F * softening * softening));
    Lanes inverse = lanes_select(softened, 1 / softening, per_distance);
    Lanes distance = squared * per_distance, u = distance * inverse;
    Radial radial = spline_radial(softened, u, softening * per_distance);
    Lanes x = lanes_min(distance * meeting->per_reach, lanes_all(1));
    Lanes unit = lanes_select(
        softened, softening * lanes_min(per_distance, lanes_all(meeting->per_reach)), x);
    return (SoftPair){softened, inverse, distance,
                      u,        radial,  meeting->split ? short_range(radial, x, unit) : radial};
}

INLINE void note_partners(const Encounter *meeting, int t, Lanes mass, const SoftPair *pair,
                          Slot slot)
{
    Lanes reach = partner_reach_squared(meeting->group, meeting->source.mass);
    if (__builtin_expect(!mask_bits(lanes_less(pair->distance * pair->distance, reach)), true))
        return;
    Lanes pull = pair->radial.g[1] * pair->u * (pair->inverse * pair->inverse);
    Lanes squared = partner_frequency_squared(meeting->group, t, mass, pull, pair->inverse);
    float *place = slot.sums->of[SUM_FREQUENCY] + slot.first;
    lanes_store(place, lanes_max(lanes_load(place), squared));
}

INLINE void attract_by_close_nodes(Encounter meeting, Slot slot)
{
    const Source *nodes = &meeting.source;
    for (int t = 0, count = meeting.group->count; t < count; t++, slot.sums++) {
        Vector apart = separation(&meeting, t);
        const SoftPair pair = soft_pair(&meeting, t, vector_dot(apart, apart));
        add_multipole(slot, nodes, apart, pair.inverse, pair.of_tree);
        note_partners(&meeting, t, partner_mass_of_node(nodes, pair.distance), &pair, slot);
    }
}

INLINE void add_monopole(Slot slot, Lanes mass, Vector apart, Lanes inverse, Radial radial)
{
    Lanes depth = mass * inverse;
    add_field(slot, vector_scaled(depth * radial.g[1] * (inverse * inverse), apart),
              depth * radial.g[0]);
}

/* A lane that is neither softened nor a partner gets the same bits on either branch. The sources
 * are numbered from `first`, as the targets are. */
INLINE void attract_by_points(Encounter meeting, uint32_t first, Slot slot)
{
    Lanes close = close_reach_squared(meeting.group, &meeting.source, meeting.adaptive);
    for (int t = 0, count = meeting.group->count; t < count; t++, slot.sums++) {
        Vector apart = separation(&meeting, t);
        Lanes squared = vector_dot(apart, apart);
        if (__builtin_expect(!mask_bits(lanes_less(squared, close)), true)) {
            Lanes inverse = inverse_root(squared);
            add_monopole(slot, meeting.source.mass, apart, inverse,
                         unsoftened_radial(&meeting, squared * inverse));
            continue;
        }
        const SoftPair pair = soft_pair(&meeting, t, squared);
        const Lanes *g = pair.radial.g;
        Lanes from_target = lanes_from_int(lanes_count_up() + (first - meeting.group->index[t]));
        Lanes mass =
            lanes_or_zero(lanes_less(lanes_all(0), lanes_abs(from_target)), meeting.source.mass);
        add_monopole(slot, mass, apart, pair.inverse, pair.of_tree);
        note_partners(&meeting, t, mass, &pair, slot);
        if (meeting.adaptive)
            add_to(slot, SUM_SLOPE,
                   lanes_or_zero(pair.softened, mass * pair.inverse * pair.inverse *
                                                    (g[0] - pair.u * pair.u * g[1])));
    }
}

static void attract_images(const Ewald *ewald, const TargetGroup *group, const Source *source,
                           Vector cell, Slot slot)
{
    cell = vector_scaled(lanes_all(1 / ewald->unit), cell);
    for (int t = 0; t < group->count; t++, slot.sums++) {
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
                                   .per_reach = 1 / tree->reach};
        attract_by_points(meeting, stranger, (Slot){sums, k % LEAF_SIZE});
    }
    near->count = 0;
}

INLINE void attract_by_leaf(const TreeArrays *tree, const TargetGroup *group, uint32_t leaf,
                            bool compact, bool split, PartialSums *sums)
{
    const MassPoints *points = points_of_leaf(&tree->points, leaf);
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
    const Sieve sieve = sieve_for(tree, group);
    Sifted near, far;
    near.count = far.count = 0;
    for (size_t k = 0; k < leaves->count; k++) {
        uint32_t leaf = leaves->items[k];
        if (leaf == group->index[0] / LEAF_SIZE)
            attract_by_leaf(tree, group, leaf, true, true, sums);
        else
            sift_leaf(&sieve, points_of_leaf(&tree->points, leaf), &near, &far);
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
        attract_images(ewald, group, &source, cell, (Slot){sums, k % LEAF_SIZE});
    }
    for (size_t k = 0; k < sources->imaged_leaves.count; k++)
        for (int l = 0; l < LEAF_SIZE; l += LANES) {
            const Source source =
                source_of_points(points_of_leaf(&tree->points, sources->imaged_leaves.items[k]), l);
            attract_images(ewald, group, &source, cell, (Slot){sums, (size_t)l});
        }
}

INLINE float folded(const float partial[LEAF_SIZE])
{
    float quarter[4];
    for (int l = 0; l < 4; l++)
        quarter[l] = (partial[l] + partial[l + 8]) + (partial[l + 4] + partial[l + 12]);
    return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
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
    PartialSums partial[LEAF_SIZE];
    memset(partial, 0, (size_t)group->count * sizeof *partial);
    if (tree->reach > 0 && group->compact)
        sum_nearest(tree, group, sources, true, true, partial);
    else if (tree->reach > 0)
        sum_nearest(tree, group, sources, false, true, partial);
    else if (group->compact)
        sum_nearest(tree, group, sources, true, false, partial);
    else
        sum_nearest(tree, group, sources, false, false, partial);
    sum_images(tree, ewald, group, sources, partial);
    for (int t = 0; t < group->count; t++)
        for (int k = 0; k < SUM_COUNT; k++)
            sums[t][k] = k == SUM_FREQUENCY ? largest(partial[t].of[k]) : folded(partial[t].of[k]);
}

const AttractionLoop LANES_NAME(attraction_loop) = {sum};
