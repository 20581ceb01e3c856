/* Two particles exchange their scalars only when both are active, and then for the longer of their
 * steps. What one gains, the other loses at once, so the totals hold on individual steps too. */
#include "physics/scalars/diffusion.h"

#include "engine/pairs.h"
#include "physics/sph/kernel_shape.h"

/* A step lets a particle exchange the first share of its content. If its neighbors' steps or a
 * sudden shear ask for more than the second, all its transfers shrink, so no value overshoots. */
static const float usual_share = 0.5F, largest_share = 0.9F;

typedef struct {
    Vector velocity;
    Lanes ending_step;
    Lanes fields[4]; /* see MIXED_DENSITY */
} Side;

INLINE Side gather_side(const float *records, const uint32_t *offsets)
{
    Lanes f[8];
    lanes_gather8(records + RECORD_VELOCITY, offsets, f);
    return (Side){{f[0], f[1], f[2]}, f[3], {f[4], f[5], f[6], f[7]}};
}

/* What the target's value gains per unit of time and of the difference (Cleary & Monaghan 1999).
 * But for the candidate's mass, it is the same from both sides. */
INLINE Lanes transfer_rate(const Diffusion *diffusion, const Targets *targets, const Pair *pair,
                           const Side *own, const Side *other)
{
    const Kernel *kernel = &diffusion->kernel;
    /* Neither rigid rotation nor even expansion mixes. */
    Lanes expansion = (own->fields[MIXED_EXPANSION] + other->fields[MIXED_EXPANSION]) /
                      (float)(2 * kernel->dimension);
    Lanes shear = vector_dot(vector_difference(own->velocity, other->velocity), pair->separation) -
                  expansion * (pair->distance * pair->distance);
    Lanes diffusivity = diffusion->diffusivity + diffusion->turbulence * lanes_abs(shear);
    Lanes slopes = kernel_slope(kernel, pair->distance, targets->place.inverse_support) +
                   kernel_slope(kernel, pair->distance, pair->inverse_support);
    return pair->mass * (2 * diffusivity * slopes * inverse_distance(pair->distance) /
                         (own->fields[MIXED_DENSITY] + other->fields[MIXED_DENSITY]));
}

INLINE Lanes transfer_time(const Side *own, const Side *other)
{
    return lanes_or_zero(lanes_less(lanes_all(0), other->ending_step),
                         lanes_max(own->ending_step, other->ending_step));
}

void LANES_NAME(diffusion_note_expansion)(const State *state, const void *constants, size_t i)
{
    const Diffusion *diffusion = constants;
    float_column(state, diffusion->expansion, 0)[i] = state->particles.expansion[i];
}

void LANES_NAME(diffusion_sum_shares)(const State *state, const void *constants, const Group *group)
{
    const Diffusion *diffusion = constants;
    const Targets targets = targets_of(state, group);
    const Side own = gather_side(targets.records, group->own_offset);
    Lanes rates = {0}, share = {0};
    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        const Side other = gather_side(targets.records, candidates_of(group, round));
        Lanes rate = transfer_rate(diffusion, &targets, &pair, &own, &other);
        rates += rate;
        share += rate * transfer_time(&own, &other);
    }
    store_field(state, diffusion->share, group, share);
    /* A rate that has overflowed allows no step. */
    limit_steps(state, group,
                lanes_or_zero(lanes_less(rates, lanes_all(INFINITY)), usual_share / rates),
                diffusion->criterion);
    for (int l = 0; l < group->count; l++)
        state->particles.flags[group->target[l]] = share[l] > largest_share ? FLAG_OVERSHOOTS : 0;
}

/* `gains` has the components of a record's fields. */
INLINE void add_gains(const State *state, const Diffusion *diffusion, const Group *group,
                      const Lanes *gains)
{
    const Lanes *gain = gains + MIXED_SCALARS;
    for (int s = 0; s < diffusion->count; s++)
        for (int k = 0; k < diffusion->scalars[s].components; k++, gain++)
            for (int l = 0; l < group->count; l++)
                double_column(state, diffusion->scalars[s], k)[group->target[l]] += (*gain)[l];
}

void LANES_NAME(diffusion_transfer)(const State *state, const void *constants, const Group *group)
{
    enum { ROOM = (MIXED_SCALARS + MOST_SCALAR_COMPONENTS + 3) / 4 * 4 };
    const Diffusion *diffusion = constants;
    const Targets targets = targets_of(state, group);
    const Side own = gather_side(targets.records, group->own_offset);
    int components = MIXED_SCALARS;
    for (int s = 0; s < diffusion->count; s++)
        components += diffusion->scalars[s].components;
    Lanes ours[ROOM], gains[ROOM] = {{0}};
    for (int first = 0; first < components; first += 4)
        gather_fields(targets.records, group->own_offset, first, ours + first);

    for (int round = 0; round < group->rounds; round++) {
        const Pair pair = pair_of(&targets, round);
        const uint32_t *candidates = candidates_of(group, round);
        const Side other = gather_side(targets.records, candidates);
        Lanes excess =
            lanes_max(own.fields[MIXED_SHARE], other.fields[MIXED_SHARE]) / largest_share;
        Lanes share = transfer_rate(diffusion, &targets, &pair, &own, &other) *
                      transfer_time(&own, &other) / lanes_max(excess, lanes_all(1));
        for (int first = 0; first < components; first += 4) {
            Lanes theirs[4];
            gather_fields(targets.records, candidates, first, theirs);
            for (int k = 0; k < 4; k++)
                gains[first + k] += share * (theirs[k] - ours[first + k]);
        }
    }
    add_gains(state, diffusion, group, gains);
}
