#include "engine/leaf_sums.h"

#include "base/exact_sum.h"
#include "engine/fetch.h"

void sum_over_leaves(const Simulation *sim, LeafTerms *terms, const void *context, size_t count,
                     double *totals)
{
    fetch_all(sim, TO_READ);
    sum_known_terms(sim, terms, context, count, totals);
}

void sum_known_terms(const Simulation *sim, LeafTerms *terms, const void *context, size_t count,
                     double *totals)
{
    const size_t particles = sim->state.particles.count;
    ExactSum *all = NEW_ZEROED(ExactSum, count);
#pragma omp parallel
    {
        ExactSum *mine = NEW_ZEROED(ExactSum, count);
#pragma omp for nowait
        for (size_t first = 0; first < particles; first += LEAF_SIZE) {
            double sums[MOST_LEAF_SUMS] = {0};
            terms(context, sim, first, MIN(particles - first, LEAF_SIZE), sums);
            for (size_t k = 0; k < count; k++)
                exact_sum_add(&mine[k], sums[k]);
        }
#pragma omp critical
        for (size_t k = 0; k < count; k++)
            exact_sum_merge(&all[k], &mine[k]);
        free(mine);
    }
    exact_sum_reduce(sim->comm, all, (int)count);
    for (size_t k = 0; k < count; k++)
        totals[k] = exact_sum_value(&all[k]);
    free(all);
}
