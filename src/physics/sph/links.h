/* The pairs of a gas scheme's force pass; for *.lanes.c files.
 *
 * A processor overlaps only about a hundred vector operations, and one pair takes several hundred,
 * in a long chain. In one loop, it would mostly wait. So the rounds are taken a stretch at a time,
 * and each stretch goes through several short loops, whose rounds do overlap. */
#ifndef ASPHODEL_PHYSICS_SPH_LINKS_H
#define ASPHODEL_PHYSICS_SPH_LINKS_H

#include "physics/sph/forces.h"
#include "physics/sph/kernel_shape.h"

/* Rounds; few enough for their links to stay in the first cache. */
enum { STRETCH = ON_DEVICE ? 1 : 16 }; /* a GPU keeps a single one in registers */

/* Each target with one of its candidates. Past the end of a list that is the target itself, which
 * has no direction, and so adds exactly zero. */
typedef struct {
    Vector direction; /* from the candidate to the target */
    Lanes distance, per_distance;
    Lanes nearness;
    /* The candidate's mass times -dW/dr, with the support of each. */
    Lanes own_slope, other_slope;
    Lanes other_inverse_support;
} Link;

INLINE int rounds_in_stretch(const Group *group, int first)
{
    return MIN(group->rounds - first, STRETCH);
}

/* Leaves the separation in the place of the direction. */
INLINE void place_stretch(const Targets *targets, int first, Mask needs, bool any_needs,
                          Link *links, Lanes *masses)
{
    for (int k = 0, count = rounds_in_stretch(targets->group, first); k < count; k++) {
        const Place other =
            gather_place(targets->records, candidates_of(targets->group, first + k));
        links[k].direction = quick_separation_of(targets, other, needs, any_needs);
        links[k].distance = vector_length(links[k].direction);
        links[k].other_inverse_support = other.inverse_support;
        masses[k] = other.mass;
    }
}

INLINE void weigh_stretch(const Kernel kernel, const Targets *targets, int count,
                          const Lanes *masses, Link *restrict links)
{
    for (int k = 0; k < count; k++) {
        Link *link = &links[k];
        const Pair pair = {.distance = link->distance,
                           .inverse_support = link->other_inverse_support};
        link->per_distance = capped_inverse(pair.distance);
        link->direction = vector_scaled(link->per_distance, link->direction);
        link->nearness = nearness_of(targets, &pair, link->per_distance);
        link->own_slope =
            masses[k] * kernel_slope(&kernel, pair.distance, targets->place.inverse_support);
        link->other_slope = masses[k] * kernel_slope(&kernel, pair.distance, pair.inverse_support);
    }
}

/* Fills the links of the stretch that begins with round `first`. All that depends on the kernel's
 * form is in here, so a scheme needs no copy of its own loops for each. */
static inline void link_stretch(const Kernel *kernel, const Targets *targets, int first,
                                Link *restrict links)
{
    Lanes masses[STRETCH];
    const Mask needs = need_fractions(targets);
    if (mask_bits(needs))
        place_stretch(targets, first, needs, true, links, masses);
    else
        place_stretch(targets, first, needs, false, links, masses);
    WITH_KERNEL(*kernel, weigh_stretch, targets, rounds_in_stretch(targets->group, first), masses,
                links);
}

#endif
