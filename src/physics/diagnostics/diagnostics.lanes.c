#include "physics/diagnostics/diagnostics.h"
#include "physics/sph/normalization.h"

/* These passes have no use for the time step, so its place in a record tells who is lopsided. */
enum { RECORD_LOPSIDED = RECORD_TICKS_LEFT };

static void describe(const void *context, size_t index, Leaf *leaf, float *records)
{
    const DiagnosticSweep *sweep = context;
    const Scheme *scheme = sweep->hydro.scheme;
    scheme->describe(&sweep->hydro, index, leaf, records);
    for (size_t k = 0; k < LEAF_SIZE; k++)
        records[k * scheme->record_floats + RECORD_LOPSIDED] =
            sweep->lopsided[index * LEAF_SIZE + k];
}

INLINE Mask in_support(const Targets *targets, const Pair *pair)
{
    return lanes_less(lanes_all(0), pair->mass) &
           lanes_less(pair->distance * targets->place.inverse_support, lanes_all(1));
}

INLINE Mask is_near_wall(const Walls *walls, const Targets *targets)
{
    Mask near = mask_from_bits(0);
    for (const Wall *wall = walls->items; wall < walls->items + walls->count; wall++) {
        IntLanes cells = targets->place.cell[wall->axis] - (uint32_t)(wall->position >> 32);
        Lanes clearance = lanes_from_int(cells) * ((float)wall->inward * targets->cell[wall->axis]);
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
    Normalization normalization = normalization_of(hydro->params->normalization.mode, &plain);
    for (int round = 0; round < targets->group->rounds; round++) {
        const Pair pair = pair_of(targets, round);
        KernelSample sample = kernel_sample(&kernel, &pair, targets->place.inverse_support);
        sample = normalize(&normalization, &sample);
        add_to_partition(&corrected, candidate_volume(targets, round, &pair), &sample);
    }
    return vector_length(corrected.gradient) / targets->place.inverse_support;
}

static void sum(const void *context, const Group *group)
{
    const DiagnosticSweep *sweep = context;
    const Kernel kernel = sweep->hydro.kernel;
    const Targets targets = targets_of(sweep->hydro.neighborhood, group);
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
    store_field(sweep->found.partition, group, partition);
    store_field(sweep->found.gradient, group, gradient_of_unity(&sweep->hydro, &targets));
    store_field(sweep->found.neighbors, group, neighbors);
    store_field(sweep->found.expected, group, density / per_volume / targets.place.mass);

    /* So far only the lopsided particles themselves are at the surface. */
    Lanes open = lanes_select(is_covered(&targets, outward), lanes_all(REGION_INTERIOR),
                              lanes_all(REGION_SURFACE));
    store_field(
        sweep->found.region, group,
        lanes_select(is_near_wall(&sweep->hydro.walls, &targets), lanes_all(REGION_WALL), open));
}

static void find_surface(const void *context, const Group *group)
{
    const DiagnosticSweep *sweep = context;
    const Targets targets = targets_of(sweep->hydro.neighborhood, group);
    Mask near = mask_from_bits(0);
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        Lanes f[4];
        lanes_gather4(targets.records + RECORD_SOUND_SPEED, candidates_of(group, round), f);
        near |= in_support(&targets, &pair) &
                lanes_less(lanes_all(0), f[RECORD_LOPSIDED - RECORD_SOUND_SPEED]);
    }
    Lanes region = load_field(sweep->found.region, group);
    Mask interior = lanes_at_most(region, lanes_all(REGION_INTERIOR));
    store_field(sweep->found.region, group,
                lanes_select(near & interior, lanes_all(REGION_SURFACE), region));
}

const DiagnosticPasses LANES_NAME(diagnostic_passes) = {describe, sum, find_surface};
