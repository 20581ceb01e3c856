#include "physics/diagnostics/diagnostics.h"
#include "physics/sph/normalization.h"

INLINE Mask in_support(const Targets *targets, const Pair *pair)
{
    return lanes_less(lanes_all(0), pair->mass) &
           lanes_less(pair->distance * targets->place.inverse_support, lanes_all(1));
}

INLINE Mask is_near_wall(const Faces *walls, const Targets *targets)
{
    Mask near = mask_from_bits(0);
    for (const Face *wall = walls->items; wall < walls->items + walls->count; wall++) {
        Lanes clearance = rough_clearance(targets, &targets->place, wall);
        near |= lanes_less(clearance * targets->place.inverse_support, lanes_all(1));
    }
    return near;
}

/* Whether a neighbor lies within 60 degrees of `outward`. Any does if that is zero. */
INLINE Mask is_covered(const Targets *targets, Vector outward)
{
    Lanes half_length = 0.5F * vector_length(outward);
    Mask covered = mask_from_bits(0);
    for (int round = 0; round < targets->group->rounds; round++) {
        const Pair pair = pair_of(targets, round);
        covered |=
            in_support(targets, &pair) & lanes_less(lanes_all(0), pair.distance) &
            lanes_at_most(half_length * pair.distance, -vector_dot(outward, pair.separation));
    }
    return covered;
}

INLINE Lanes gradient_of_unity(const Hydro *hydro, const Targets *targets)
{
    const Kernel kernel = hydro->gradient_kernel;
    Partition plain = sum_partition(kernel, targets), corrected = {.sum = {0}};
    Normalization normalization = normalization_of(hydro->normalization, &plain);
    for (int round = 0; round < targets->group->rounds; round++) {
        const Pair pair = pair_of(targets, round);
        KernelSample sample = kernel_sample(&kernel, &pair, targets->place.inverse_support);
        sample = normalize(&normalization, &sample);
        add_to_partition(&corrected, candidate_volume(targets, round, &pair), &sample);
    }
    return vector_length(corrected.gradient) / targets->place.inverse_support;
}

void LANES_NAME(diagnostics_sum)(const State *state, const void *constants, const Group *group)
{
    const Diagnostics *found = constants;
    const Kernel kernel = found->hydro.kernel;
    const Targets targets = targets_of(state, group);
    const Lanes inverse_support = targets.place.inverse_support;
    Lanes partition = {0}, neighbors = {0};
    Vector outward = {{0}, {0}, {0}};
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        Lanes counts = lanes_or_zero(in_support(&targets, &pair), lanes_all(1));
        partition += candidate_volume(&targets, round, &pair) *
                     kernel_value(&kernel, pair.distance, inverse_support);
        neighbors += counts;
        outward = vector_add_scaled(outward, counts, pair.separation);
    }
    Lanes per_volume = per_support_volume((float)(1 / unit_ball_volume(kernel.dimension)),
                                          kernel.dimension, inverse_support);
    Lanes density = gather_flow(targets.records, group->own_offset).density;
    store_field(state, found->partition, group, partition);
    store_field(state, found->gradient, group, gradient_of_unity(&found->hydro, &targets));
    store_field(state, found->neighbors, group, neighbors);
    store_field(state, found->expected, group, density / per_volume / targets.place.mass);

    Mask near_wall = is_near_wall(&found->walls, &targets);
    store_field(state, found->region, group,
                lanes_select(near_wall, lanes_all(REGION_WALL), lanes_all(REGION_INTERIOR)));
    store_field(state, found->lopsided, group,
                lanes_or_zero(~near_wall & ~is_covered(&targets, outward), lanes_all(1)));
}

void LANES_NAME(diagnostics_find_surface)(const State *state, const void *constants,
                                          const Group *group)
{
    const Diagnostics *found = constants;
    const Targets targets = targets_of(state, group);
    Mask near = mask_from_bits(0);
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        Lanes f[4];
        gather_fields(targets.records, candidates_of(group, round), 0, f);
        near |= in_support(&targets, &pair) & lanes_less(lanes_all(0), f[0]);
    }
    Lanes region = load_field(state, found->region, group);
    Mask interior = lanes_at_most(region, lanes_all(REGION_INTERIOR));
    store_field(state, found->region, group,
                lanes_select(near & interior, lanes_all(REGION_SURFACE), region));
}
