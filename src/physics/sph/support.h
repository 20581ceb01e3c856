/* The support radius and the density, solved together; for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_SPH_SUPPORT_H
#define ASPHODEL_PHYSICS_SPH_SUPPORT_H

#include "physics/sph/kernel_shape.h"
#include "physics/sph/record.h"

/* One round of the density pass, kept in the group's scratch for the loops that follow. */
typedef struct {
    Vector separation;
    Lanes distance, mass;
} KeptPair;

_Static_assert(sizeof(KeptPair) == SCRATCH_PER_ROUND * sizeof(Lanes), "a round's scratch");

INLINE void keep_separations(const Targets *targets, Mask needs, bool any_needs, KeptPair *kept)
{
    for (int round = 0, rounds = targets->group->rounds; round < rounds; round++) {
        const Place other = gather_place(targets->records, candidates_of(targets->group, round));
        kept[round].separation = quick_separation_of(targets, other, needs, any_needs);
        kept[round].distance = vector_length(kept[round].separation);
        kept[round].mass = listed_mass(targets, round, &other);
    }
}

INLINE const KeptPair *keep_pairs(const Targets *targets)
{
    KeptPair *kept = targets->group->scratch;
    const Mask needs = need_fractions(targets);
    if (mask_bits(needs))
        keep_separations(targets, needs, true, kept);
    else
        keep_separations(targets, needs, false, kept);
    return kept;
}

/* The sums of m w and of -m q dw/dq; the second is the first's derivative by ln H. */
typedef struct {
    Lanes weight, growth;
} KernelSums;

INLINE KernelSums sum_kernel(const Kernel *kernel, const KeptPair *kept, int rounds,
                             Lanes inverse_support)
{
    KernelSums sums = {{0}, {0}};
    for (const KeptPair *pair = kept; pair < kept + rounds; pair++) {
        Lanes q = pair->distance * inverse_support;
        Shape shape = kernel_shape(kernel, q);
        sums.weight = lanes_fma(pair->mass, shape.value, sums.weight);
        sums.growth = lanes_fma(pair->mass * q, shape.slope, sums.growth);
    }
    return sums;
}

/* Newton's method on the weight, which rises with H, kept within a bracket. */
typedef struct {
    Lanes support, lower, upper;
    Lanes limit;     /* beyond which the candidates may be incomplete */
    Mask open_above; /* `upper` is only the limit */
    Mask searching, at_limit;
} Iteration;

INLINE void iterate(Iteration *it, const KernelSums *sums, Lanes wanted, float tolerance,
                    bool bisect)
{
    Lanes excess = sums->weight - wanted;
    Mask too_small = lanes_less(excess, lanes_all(0));
    it->searching &= lanes_less(tolerance * wanted, lanes_abs(excess));
    it->at_limit |= it->searching & too_small & lanes_at_most(it->limit, it->support);
    it->lower = lanes_select(too_small, it->support, it->lower);
    it->upper = lanes_select(too_small, it->upper, it->support);
    it->open_above &= too_small;
    Mask room = lanes_less(it->lower, 0.999999F * it->upper) | it->open_above;
    it->searching &= room & ~it->at_limit;

    Lanes newton = it->support - it->support * excess / sums->growth;
    Mask inside = lanes_less(it->lower, newton) & lanes_less(newton, it->upper);
    Lanes safe = lanes_select(it->open_above, it->upper, (it->lower + it->upper) / 2);
    it->support = lanes_select(it->searching, bisect ? safe : lanes_select(inside, newton, safe),
                               it->support);
}

typedef struct {
    Lanes inverse_support, density, grad_h;
    Mask repeats; /* the targets that come back in another launch */
} Solution;

/* Stores the targets' support, density and grad_h, and flags how each search ended. A target that
 * needs more than its margin gets a larger support to start from, and comes back in another launch.
 */
INLINE Solution solve_support_with(const Kernel kernel, const State *state, const Hydro *hydro,
                                   const Targets *targets)
{
    /* Newton's method can cycle where a clump sits at the edge of the support. */
    enum { NEWTON_ONLY = 6 };
    const Group *group = targets->group;
    const KeptPair *kept = keep_pairs(targets);
    Lanes inverse_support = targets->place.inverse_support;
    KernelSums sums = sum_kernel(&kernel, kept, group->rounds, inverse_support);

    Lanes largest = lanes_all(state->support_law.largest);
    Lanes smallest = lanes_all(0x1p-16F * targets->cell[0]);
    Lanes wanted = targets->place.mass *
                   (float)(hydro->neighbors / (unit_ball_volume(kernel.dimension) * kernel.norm));
    Iteration it = {.support = load_column(state->particles.support, group),
                    .open_above = mask_from_bits(ALL_LANES),
                    .searching = mask_from_bits(supports_are_fixed(state) ? 0 : ALL_LANES)};
    it.limit = it.upper = lanes_min(it.support * SUPPORT_MARGIN, largest);
    for (int count = 0;; count++) {
        it.searching &= lanes_less(smallest, it.support);
        iterate(&it, &sums, wanted, hydro->tolerance, count >= NEWTON_ONLY && count % 2 == 0);
        if (!mask_bits(it.searching))
            break;
        inverse_support = 1 / it.support;
        sums = sum_kernel(&kernel, kept, group->rounds, inverse_support);
    }

    Mask outgrown = it.at_limit & lanes_less(it.support, largest);
    /* It has shrunk so far that the fractions of cells, which it left out, matter. */
    Mask too_rough = ~need_fractions(targets) &
                     lanes_less(it.support, lanes_all(0x1p22F * widest_cell(targets)));
    it.support =
        lanes_select(too_rough, lanes_max(it.support, lanes_all(widest_cell(targets))), it.support);
    Lanes wider = 1 + lanes_min((wanted - sums.weight) / sums.growth, lanes_all(0.5F));
    store_column(state->particles.support, group,
                 lanes_select(outgrown, lanes_min(it.support * wider, largest), it.support));
    Solution solution = {inverse_support,
                         sums.weight * kernel_value_scale(&kernel, inverse_support), lanes_all(1),
                         outgrown | too_rough};
    /* Springel & Hernquist (2002). A support at its cap no longer follows the density. */
    if (hydro->corrects_grad_h && !supports_are_fixed(state))
        solution.grad_h =
            lanes_select(~it.at_limit & lanes_less(lanes_all(0), sums.growth),
                         (float)kernel.dimension * sums.weight / sums.growth, solution.grad_h);
    store_field(state, hydro->summed_density, group, solution.density);
    store_field(state, hydro->grad_h, group, solution.grad_h);

    unsigned at_limit = mask_bits(it.at_limit), repeats = mask_bits(solution.repeats);
    unsigned collapsed = mask_bits(lanes_at_most(it.support, smallest));
    for (int l = 0; l < group->count; l++)
        state->particles.flags[group->target[l]] = collapsed >> l & 1  ? SUPPORT_NONE
                                                   : repeats >> l & 1  ? FLAG_REPEAT
                                                   : at_limit >> l & 1 ? SUPPORT_CAPPED
                                                                       : 0;
    return solution;
}

INLINE Solution solve_support(const State *state, const Hydro *hydro, const Targets *targets)
{
    return WITH_KERNEL(hydro->kernel, solve_support_with, state, hydro, targets);
}

#endif
