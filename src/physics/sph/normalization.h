/* The corrections of normalization.mode, for *.lanes.c files.
 *
 * A scheme calls sum_partition in a pass in which its neighbors' densities are final. The corrected
 * gradient G_ij is not -G_ji, so a force conserves momentum only in the form A_i G_ij - A_j G_ji,
 * for which a record has to carry its particle's Normalization. */
#ifndef ASPHODEL_PHYSICS_SPH_NORMALIZATION_H
#define ASPHODEL_PHYSICS_SPH_NORMALIZATION_H

#include "physics/sph/kernel_shape.h"
#include "physics/sph/record.h"

/* S_i = sum V_j W_ij, and sum V_j grad W_ij, both with the target's support. */
typedef struct {
    Lanes sum;
    Vector gradient;
} Partition;

/* V_j = m_j / rho_j; zero past the end of a list. */
INLINE Lanes candidate_volume(const Targets *targets, int round, const Pair *pair)
{
    Lanes f[4];
    lanes_gather4(targets->records + RECORD_VELOCITY, candidates_of(targets->group, round), f);
    return pair->mass / f[RECORD_DENSITY - RECORD_VELOCITY];
}

/* W and its gradient by the target's position. */
typedef struct {
    Lanes value;
    Vector gradient;
} KernelSample;

/* `inverse_support` may be the target's or the candidate's. */
INLINE KernelSample kernel_sample(const Kernel *kernel, const Pair *pair, Lanes inverse_support)
{
    Shape shape = kernel_shape(kernel, pair->distance * inverse_support);
    Lanes scale = kernel_value_scale(kernel, inverse_support);
    Lanes factor = -shape.slope * (scale * inverse_support) * inverse_distance(pair->distance);
    const Vector *r = &pair->separation;
    return (KernelSample){shape.value * scale, {factor * r->x, factor * r->y, factor * r->z}};
}

INLINE void add_to_partition(Partition *partition, Lanes volume, const KernelSample *sample)
{
    partition->sum += volume * sample->value;
    partition->gradient = vector_add_scaled(partition->gradient, volume, sample->gradient);
}

INLINE Partition sum_partition(const Kernel kernel, const Targets *targets)
{
    Partition partition = {.sum = {0}};
    for (int round = 0; round < targets->group->rounds; round++) {
        const Pair pair = pair_of(targets, round);
        KernelSample sample = kernel_sample(&kernel, &pair, targets->place.inverse_support);
        add_to_partition(&partition, candidate_volume(targets, round, &pair), &sample);
    }
    return partition;
}

/* 1 / S_i and beta_i, or 1 and 0 where the mode does without. */
typedef struct {
    Lanes factor;
    Vector beta;
} Normalization;

INLINE Normalization normalization_of(NormalizationMode mode, const Partition *partition)
{
    Normalization normalization = {.factor = lanes_all(1)};
    if (mode != NORMALIZATION_NONE)
        normalization.factor = 1 / partition->sum;
    if (mode == NORMALIZATION_GRADIENT)
        normalization.beta =
            vector_add_scaled(normalization.beta, normalization.factor, partition->gradient);
    return normalization;
}

/* Stores the targets' 1 / S and beta, and returns the S of the density's kernel. */
INLINE Lanes find_normalization(const State *state, const Hydro *hydro, const Group *group)
{
    const Targets targets = targets_of(state, group);
    const Partition of_density = sum_partition(hydro->kernel, &targets);
    const Partition of_gradient = hydro->gradient_kernel.form == hydro->kernel.form
                                      ? of_density
                                      : sum_partition(hydro->gradient_kernel, &targets);
    Normalization normalization = normalization_of(hydro->normalization, &of_gradient);
    store_field(state, hydro->gradient_factor, group, normalization.factor);
    store_vector(state, hydro->gradient_beta, group, normalization.beta);
    return of_density.sum;
}

/* W_ij / S_i, and G_ij = (grad W_ij - beta_i W_ij) / S_i. */
INLINE KernelSample normalize(const Normalization *normalization, const KernelSample *sample)
{
    Vector g = vector_add_scaled(sample->gradient, -sample->value, normalization->beta);
    Lanes factor = normalization->factor;
    return (KernelSample){factor * sample->value, {factor * g.x, factor * g.y, factor * g.z}};
}

#endif
