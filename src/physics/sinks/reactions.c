#include "physics/sinks/reactions.h"

#include <omp.h>

#include "backend/gpu/device.h"
#include "base/exact_sum.h"

/* Below this many pairs of a particle and a block, starting threads costs more than it saves. */
enum { WORTH_THREADS = 256 };

/* A GPU keeps the reactions of so many blocks at once for each of parallel.tile_particles. */
enum { BLOCKS_EACH = 8 };

static void visit_on_cpu(const Sinks *sinks, const Coupling *coupling, const State *state,
                         const IndexList *list, ExactSum *sums)
{
    const size_t count = coupling->field.count * REACTIONS,
                 blocks = blocks_for(coupling->field.count);
    const Selection targets = {list->items, 0, list->count};
#pragma omp parallel if (targets.count > LEAF_SIZE && targets.count * blocks > WORTH_THREADS)
    {
        bool is_first = omp_get_thread_num() == 0;
        ExactSum *mine = is_first ? sums : NEW_ZEROED(ExactSum, count);
        ReactionBlock *reactions = NEW_ARRAY(ReactionBlock, blocks);
#pragma omp for
        for (size_t k = 0; k < targets.count; k++) {
            if (!begins_leaf(&targets, k))
                continue;
            visit_leaf(coupling, state, &targets, k, sinks->loops->pull, reactions);
            for (size_t sum = 0; sum < count; sum++)
                exact_sum_add(&mine[sum], term_of_sum(reactions, sum));
        }
        if (!is_first) {
#pragma omp critical
            for (size_t k = 0; k < count; k++)
                exact_sum_merge(&sums[k], &mine[k]);
            free(mine);
        }
        free(reactions);
    }
}

static void list_sinks(const void *constants, ConstantArray arrays[MOST_CONSTANT_ARRAYS])
{
    const LeafVisits *visits = constants;
    const Coupling *coupling = &visits->coupling;
    const size_t blocks = blocks_for(coupling->field.count);
    arrays[0] = (ConstantArray){&coupling->field.present, blocks * sizeof(PresentBlock)};
    arrays[1] = (ConstantArray){&coupling->field.past, blocks * sizeof(PastBlock)};
    arrays[2] = (ConstantArray){&coupling->sinks, coupling->sink_count * sizeof(Sink)};
    arrays[3] = (ConstantArray){&visits->firsts, visits->leaves * sizeof *visits->firsts};
}

static void visit_tile(Sinks *sinks, Device *device, LeafVisits visits, ExactSum *sums)
{
    const size_t slots = visits.coupling.field.count, count = slots * REACTIONS;
    const size_t parts = (visits.leaves + LEAVES_IN_SUM - 1) / LEAVES_IN_SUM * count;
    DEVICE_RESIZE(device, &sinks->reactions_on_device, visits.leaves * blocks_for(slots));
    visits.reactions = sinks->reactions_on_device.items;
    visits.sums = device_result(device, parts * sizeof *sums);
    device_run(device, visit_leaves_device, CONSTANTS_WITH_ARRAYS(visits, list_sinks),
               visits.leaves);
    device_run(device, sum_reactions_device, CONSTANTS(visits), parts);
    ExactSum *partial = NEW_ARRAY(ExactSum, parts);
    device_get(device, partial, visits.sums, parts * sizeof *partial);
    for (size_t k = 0; k < parts; k++)
        exact_sum_merge(&sums[k % count], &partial[k]);
    free(partial);
}

static void visit_on_device(Sinks *sinks, const Coupling *coupling, const Simulation *sim,
                            const IndexList *list, ExactSum *sums)
{
    Device *device = sim->backend->device;
    /* The other visits change no particle, and leave the host what it has fetched. */
    if (coupling->visit == VISIT_TO_ATTRACT)
        device_take_particles(device);
    else
        device_refresh_particles(device);
    LeafVisits visits = {*coupling,
                         .targets = device_select(device, list, &sinks->targets_on_device)};
    Ewald *ewald = &visits.coupling.field.periods.ewald;
    if (ewald->terms && !sinks->ewald_on_device)
        sinks->ewald_on_device = device_duplicate(device, ewald->terms, ewald_bytes(ewald));
    ewald->terms = sinks->ewald_on_device;

    const Selection targets = {list->items, 0, list->count};
    IndexList firsts = {0};
    for (uint32_t k = 0; k < list->count; k++)
        if (begins_leaf(&targets, k))
            LIST_APPEND(&firsts, k);
    const size_t most = BLOCKS_EACH * (size_t)sim->params->parallel.tile_particles /
                            blocks_for(coupling->field.count) +
                        1;
    for (size_t first = 0; first < firsts.count; first += most) {
        visits.firsts = firsts.items + first;
        visits.leaves = MIN(firsts.count - first, most);
        visit_tile(sinks, device, visits, sums);
    }
    LIST_FREE(&firsts);
}

ExactSum *sum_all_reactions(Sinks *sinks, const Coupling *coupling, const Simulation *sim,
                            const IndexList *targets)
{
    const size_t count = coupling->field.count * REACTIONS;
    ExactSum *sums = NEW_ZEROED(ExactSum, count);
    if (sim->backend->device)
        visit_on_device(sinks, coupling, sim, targets, sums);
    else
        visit_on_cpu(sinks, coupling, &sim->state, targets, sums);
    exact_sum_reduce(sim->comm, sums, (int)count);
    return sums;
}
