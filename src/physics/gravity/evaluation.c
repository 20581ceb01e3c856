#include "physics/gravity/evaluation.h"

#include <math.h>

#include "base/geometry.h"
#include "base/threads.h"
#include "engine/stride.h"
#include "physics/cosmology/settings.h"
#include "physics/gravity/orbit_step.h"
#include "physics/gravity/settings.h"
#include "physics/gravity/targets.h"

/* What a source costs, in the pair interactions of SPH. */
static const float work_of_particle = 0.1F, work_of_node = 0.2F, work_of_images = 0.6F;
/* The targets of a group share this. */
static const float work_of_expanding = 0.9F;

/* Where forces cancel, as in a lattice or the center of a star, the pull that the whole mass has at
 * its typical distance takes the place of the particle's own. */
static float ambient_pull(const MassTree *tree, float pull, double depth)
{
    const Box *box = &tree->state->box;
    double mass = mass_tree_total_mass(tree);
    double nearness = box->periodic[0] ? 1 / box_extent(box) : depth / mass;
    return fmaxf(pull, (float)(mass * nearness * nearness));
}

static void limit_own_step(const SelfGravity *gravity, size_t i, float plummer,
                           const float sums[SUM_COUNT])
{
    const State *state = gravity->tree.state;
    float *last_step = &float_column(state, gravity->last_step, 0)[i];
    bool is_gas = state->particles.type[i] == TYPE_GAS;
    double pull = float_column(state, gravity->last_acceleration, 0)[i];
    /* A periodic potential has no zero to count its depth from. */
    if (!is_gas && !state->box.periodic[0])
        pull = orbit_smooth_pull(pull, sums[SUM_DEPTH],
                                 &float_column(state, gravity->steepness, 0)[i]);
    const Surroundings here = {.is_gas = is_gas,
                               .plummer_length = plummer,
                               .pull = gravity->constant * pull,
                               .frequency_squared = gravity->constant * sums[SUM_FREQUENCY]};
    double step = orbit_step_among_particles(&here, gravity->step_accuracy);
    /* Gas without a partner is on no orbit, and has no trend to follow. */
    if (is_gas && here.frequency_squared == 0)
        *last_step = 0;
    limit_step_symmetrically(state, i, step, gravity->criterion, last_step);
}

static void apply(const SelfGravity *gravity, Purpose purpose, size_t i, float softening,
                  const float sums[SUM_COUNT])
{
    const State *state = gravity->tree.state;
    const Particles *particles = &state->particles;
    const double constant = gravity->constant, a[3] = {sums[0], sums[1], sums[2]};
    if (purpose != FOR_POTENTIAL) {
        double all[3] = {a[0], a[1], a[2]};
        for (int axis = 0; axis < 3 && gravity->mesh_depth; axis++)
            all[axis] += float_column(state, gravity->mesh.acceleration, axis)[i] / constant;
        float pull = (float)vector_length(all);
        float_column(state, gravity->last_acceleration, 0)[i] = pull;
        float_column(state, gravity->ambient_pull, 0)[i] =
            ambient_pull(&gravity->tree, pull, sums[SUM_DEPTH]);
    }
    /* A particle's own well counts only where it changes, as in Price & Monaghan (2007). */
    bool adaptive = softening_follows_support(&gravity->tree.softening, particles->type[i]);
    float plummer = softening / (float)SPLINE_PER_PLUMMER;
    float own_well = adaptive ? particles->mass[i] / plummer : 0;
    float depth = sums[SUM_DEPTH] + (gravity->mesh_depth ? gravity->mesh_depth[i] : 0);
    float_column(state, gravity->potential, 0)[i] = (float)(-constant * (own_well + depth));
    if (purpose != FOR_FORCES)
        return;
    for (int axis = 0; axis < 3; axis++)
        particles->next_acceleration[axis][i] += (float)(constant * a[axis]);
    if (adaptive)
        adaptive_set_term(state, &gravity->adaptive, i,
                          constant * (own_well / softening + sums[SUM_SLOPE]));
    limit_own_step(gravity, i, plummer, sums);
}

/* Returns the number of interactions. A node in the series counts once. */
static size_t attract_group(SelfGravity *gravity, const TargetSet *targets, uint32_t leaf,
                            Purpose purpose)
{
    TargetGroup group;
    targets_load(targets, leaf, &group);
    if (group.count == 0)
        return 0;
    Sources sources = walk_for_sources(&gravity->walkers.items[omp_get_thread_num()], &group);
    float sums[LEAF_SIZE][SUM_COUNT];
    const TreeArrays arrays = mass_tree_arrays(&gravity->tree);
    ISA_PICK(gravity->isa, attraction_loop)->sum(&arrays, &gravity->ewald, &group, &sources, sums);

    size_t points = sources.leaves.count * LEAF_SIZE;
    size_t nodes = sources.nodes.count + sources.close_nodes.count;
    size_t images = sources.imaged_nodes.count + sources.imaged_leaves.count * LEAF_SIZE;
    float work = work_of_particle * (float)points + work_of_node * (float)nodes +
                 work_of_images * (float)images +
                 work_of_expanding * (float)sources.distant_nodes.count / (float)group.count;
    for (int t = 0; t < group.count; t++) {
        apply(gravity, purpose, group.index[t], group.points.softening[t], sums[t]);
        if (purpose == FOR_FORCES)
            gravity->tree.state->particles.work[group.index[t]] += work;
    }
    return (size_t)group.count * (points + nodes) + sources.distant_nodes.count;
}

size_t evaluate_gravity(SelfGravity *gravity, Simulation *sim, const IndexList *leaves,
                        Purpose purpose)
{
    const TargetSet targets = {
        &gravity->tree, leaves, purpose != FOR_POTENTIAL,
        purpose == FOR_POTENTIAL || stride_ends(sim) || !run_is_cosmological(sim->params),
        (float)gravity_settings(sim->params)->tolerance,
        float_column(&sim->state, gravity->last_acceleration, 0),
        /* The particles of a cosmological box only sample a fluid. */
        run_is_cosmological(sim->params) ? NULL
                                         : float_column(&sim->state, gravity->ambient_pull, 0)};
    double start = MPI_Wtime();
    targets_import_sources(&targets, gravity->walkers.items);
    if (purpose == FOR_FORCES && gravity->tree.domain->exchange.size > 1)
        sim->backend->counters.halo_seconds += MPI_Wtime() - start;
    size_t interactions = 0;
#pragma omp parallel for schedule(dynamic, threads_chunk(leaves->count, 16)) reduction(+ : interactions) if (leaves->count > 1)
    for (size_t k = 0; k < leaves->count; k++)
        interactions += attract_group(gravity, &targets, leaves->items[k], purpose);
    return interactions;
}
