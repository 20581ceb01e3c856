/* With a mesh, the particles of the opened leaves are sifted by their distance from the box around
 * the targets. They keep their order, whatever the number of lanes. For *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_SIEVE_H
#define ASPHODEL_PHYSICS_GRAVITY_SIEVE_H

#include "physics/gravity/partial_sums.h"
#include "physics/gravity/partner.h"
#include "physics/gravity/split.h"

enum { SIFTED_ROOM = 32 * LEAF_SIZE };

typedef struct {
    _Alignas(CACHE_LINE) float from_first[3][SIFTED_ROOM];
    float mass[SIFTED_ROOM], softening[SIFTED_ROOM];
    size_t count;
} Sifted;

/* Another leaf, or the padding, might not fit after the next. */
INLINE bool sifted_is_full(const Sifted *sifted)
{
    return sifted->count > SIFTED_ROOM - 3 * LEAF_SIZE;
}

/* Up to a multiple of LEAF_SIZE, with nothing, far away. */
INLINE void sifted_pad(Sifted *sifted)
{
    for (size_t k = sifted->count; k < sifted->count + LEAF_SIZE; k += LANES) {
        for (int axis = 0; axis < 3; axis++)
            lanes_store(sifted->from_first[axis] + k, lanes_all(0x1p20F));
        lanes_store(sifted->mass + k, lanes_all(0));
        lanes_store(sifted->softening + k, lanes_all(1));
    }
}

INLINE Vector sifted_separation(const Sifted *sifted, size_t k)
{
    return (Vector){lanes_load(sifted->from_first[0] + k), lanes_load(sifted->from_first[1] + k),
                    lanes_load(sifted->from_first[2] + k)};
}

INLINE void sifted_append(Sifted *sifted, unsigned bits, Vector from_first, Lanes mass)
{
    size_t count = sifted->count;
    lanes_store(sifted->from_first[0] + count, lanes_pack(bits, from_first.x));
    lanes_store(sifted->from_first[1] + count, lanes_pack(bits, from_first.y));
    lanes_store(sifted->from_first[2] + count, lanes_pack(bits, from_first.z));
    lanes_store(sifted->mass + count, lanes_pack(bits, mass));
    sifted->count = count + (size_t)__builtin_popcount(bits);
}

/* `near` gets those that may be softened or partners, and `far` the others within reach, in units
 * of that. */
INLINE void sift_leaf(const TreeArrays *tree, const TargetGroup *group, const MassPoints *points,
                      Sifted *near, Sifted *far)
{
    for (int l = 0; l < LEAF_SIZE; l += LANES) {
        const Source source = source_of_points(points, l);
        const Vector apart = separation_from(group, 0, &source, cell_lengths(tree), true);
        const Lanes along[3] = {apart.x, apart.y, apart.z};
        Lanes squared = {0};
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            Lanes gap = lanes_positive_part(lanes_abs(along[axis] - group->middle[axis]) -
                                            group->half_width[axis]);
            squared += gap * gap;
        }
        unsigned real = mask_bits(lanes_less(lanes_all(0), source.mass));
        unsigned is_near =
            real &
            mask_bits(lanes_less(squared, close_reach_squared(group, &source, tree->adaptive)));
        unsigned in_reach =
            real & mask_bits(lanes_less(squared, lanes_all(tree->reach * tree->reach)));
        sifted_append(far, in_reach & ~is_near, vector_scaled(lanes_all(1 / tree->reach), apart),
                      source.mass);
        if (is_near) {
            lanes_store(near->softening + near->count, lanes_pack(is_near, source.most_softening));
            sifted_append(near, is_near, apart, source.mass);
        }
    }
}

/* The sources from `first` on, in steps of LEAF_SIZE. */
INLINE void attract_by_far_lanes(const Sifted *far, size_t first, const float target[3],
                                 float per_reach, bool needs_depth, Slot slot)
{
    Vector acceleration = {{0}, {0}, {0}};
    Lanes depth = {0};
    for (size_t k = first; k < far->count; k += LEAF_SIZE) {
        const Vector source = sifted_separation(far, k);
        const Vector apart = {source.x - target[0], source.y - target[1], source.z - target[2]};
        Lanes mass = lanes_load(far->mass + k);
        Lanes squared = lanes_min(vector_dot(apart, apart), lanes_all(1));
        const Nearness near = nearness_at(squared);
        const Radial cloud = cloud_radial(squared);
        acceleration = vector_add_scaled(
            acceleration, mass * lanes_fma(near.inverse, near.squared, -cloud.g[1]), apart);
        if (needs_depth)
            depth = lanes_fma(mass, near.inverse - cloud.g[0], depth);
    }
    add_field(slot, vector_scaled(lanes_all(per_reach * per_reach), acceleration),
              per_reach * depth);
}

/* Empties the list. */
static inline void attract_by_far_points(const TreeArrays *tree, const TargetGroup *group,
                                         Sifted *far, PartialSums *sums)
{
    const float per_reach = 1 / tree->reach;
    sifted_pad(far);
    const TargetRange served = targets_served(tree, group);
    for (int t = served.first; t < served.end; t++, sums++) {
        const float target[3] = {group->offset[0][t] * per_reach, group->offset[1][t] * per_reach,
                                 group->offset[2][t] * per_reach};
        for (size_t first = 0; first < LEAF_SIZE; first += LANES)
            if (group->needs_depth)
                attract_by_far_lanes(far, first, target, per_reach, true, (Slot){sums, first});
            else
                attract_by_far_lanes(far, first, target, per_reach, false, (Slot){sums, first});
    }
    far->count = 0;
}

#endif
