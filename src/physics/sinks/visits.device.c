#include "physics/sinks/visits.h"

void visit_leaves_device(const State *state, const void *constants, size_t thread)
{
    const LeafVisits *visits = constants;
    visit_leaf(&visits->coupling, state, &visits->targets, visits->firsts[thread],
               sink_loops_device.pull,
               visits->reactions + thread * blocks_for(visits->coupling.field.count));
}

void sum_reactions_device(const State *state, const void *constants, size_t thread)
{
    (void)state;
    const LeafVisits *visits = constants;
    const size_t slots = visits->coupling.field.count, count = slots * REACTIONS;
    const size_t first = thread / count * LEAVES_IN_SUM;
    ExactSum sum = {.additions = 0};
    for (size_t leaf = first; leaf < MIN(first + LEAVES_IN_SUM, visits->leaves); leaf++)
        exact_sum_add(&sum,
                      term_of_sum(visits->reactions + leaf * blocks_for(slots), thread % count));
    visits->sums[thread] = sum;
}
