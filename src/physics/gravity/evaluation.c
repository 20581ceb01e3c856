#include "physics/gravity/evaluation.h"

#include "base/threads.h"
#include "engine/stride.h"
#include "physics/cosmology/settings.h"
#include "physics/gravity/settings.h"

/* Returns the number of interactions. */
static size_t attract_group(SelfGravity *gravity, const TargetSet *targets, uint32_t leaf,
                            const Effects *effects)
{
    TargetGroup group;
    targets_load(targets, leaf, &group);
    if (group.count == 0)
        return 0;
    Sources sources = walk_for_sources(&gravity->walkers.items[omp_get_thread_num()], &group);
    float sums[LEAF_SIZE][SUM_COUNT];
    const TreeArrays arrays = mass_tree_arrays(&gravity->tree);
    ISA_PICK(gravity->isa, attraction_loop)->sum(&arrays, &gravity->ewald, &group, &sources, sums);
    for (int t = 0; t < group.count; t++)
        effects_apply(effects, gravity->tree.state, &group, &sources, t, sums[t]);
    return count_interactions(&group, &sources);
}

static GroupRules rules_of(const SelfGravity *gravity, const Simulation *sim, Purpose purpose)
{
    const bool is_cosmological = run_is_cosmological(sim->params);
    return (GroupRules){.only_active = purpose != FOR_POTENTIAL,
                        .needs_depth =
                            purpose == FOR_POTENTIAL || stride_ends(sim) || !is_cosmological,
                        .tolerance = (float)gravity_settings(sim->params)->tolerance,
                        .reach = gravity->tree.reach,
                        .last_acceleration = gravity->last_acceleration,
                        /* The particles of a cosmological box only sample a fluid. */
                        .ambient_pull = is_cosmological ? (Field){0} : gravity->ambient_pull,
                        .total_mass = mass_tree_total_mass(&gravity->tree),
                        .most_softening = gravity->tree.moments[NODE_ROOT].most_softening};
}

static Effects effects_of(const SelfGravity *gravity, Purpose purpose)
{
    return (Effects){.purpose = purpose,
                     .potential = gravity->potential,
                     .last_acceleration = gravity->last_acceleration,
                     .ambient_pull = gravity->ambient_pull,
                     .steepness = gravity->steepness,
                     .last_step = gravity->last_step,
                     .mesh_acceleration = gravity->mesh.acceleration,
                     .mesh_depth = gravity->mesh_depth,
                     .adaptive = gravity->adaptive,
                     .softening = gravity->tree.softening,
                     .constant = gravity->constant,
                     .step_accuracy = gravity->step_accuracy,
                     .total_mass = mass_tree_total_mass(&gravity->tree),
                     .criterion = gravity->criterion};
}

size_t evaluate_gravity(SelfGravity *gravity, Simulation *sim, const IndexList *leaves,
                        Purpose purpose)
{
    const TargetSet targets = {&gravity->tree, leaves, rules_of(gravity, sim, purpose)};
    const Effects effects = effects_of(gravity, purpose);
    DeviceWalks *walks = &gravity->device_walks;
    walks->tile_particles = (size_t)sim->params->parallel.tile_particles;
    double start = MPI_Wtime();
    if (gravity->tree.device)
        device_import_sources(walks, &targets);
    else
        targets_import_sources(&targets, gravity->walkers.items);
    if (purpose == FOR_FORCES && gravity->tree.domain->exchange.size > 1)
        sim->backend->counters.halo_seconds += MPI_Wtime() - start;
    if (gravity->tree.device)
        return device_attract(walks, &targets, &gravity->ewald, &effects);
    size_t interactions = 0;
#pragma omp parallel for schedule(dynamic, threads_chunk(leaves->count, 16)) reduction(+ : interactions) if (leaves->count > 1)
    for (size_t k = 0; k < leaves->count; k++)
        interactions += attract_group(gravity, &targets, leaves->items[k], &effects);
    return interactions;
}
