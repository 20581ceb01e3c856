#include "physics/gravity/self_gravity.h"

#include <math.h>
#include <omp.h>

#include "base/threads.h"
#include "params/read.h"
#include "physics/gravity/adaptive.h"
#include "physics/gravity/orbit_step.h"
#include "physics/gravity/targets.h"

/* What a source costs, in the pair interactions of SPH. */
static const float work_of_particle = 0.1F, work_of_node = 0.2F, work_of_images = 0.6F;

bool self_gravity_check_params(const Params *params, Error *error)
{
    if (!params->gravity.self)
        return !params->gravity.adaptive_softening ||
               params_refuse(params, "gravity.adaptive_softening", error,
                             "gravity.adaptive_softening needs gravity.self");
    if (params->kernel.dim != 3)
        return params_refuse(params, "gravity.self", error,
                             "self-gravity needs three dimensions, and this run has %d",
                             (int)params->kernel.dim);
    int periodic = 0;
    for (int axis = 0; axis < 3; axis++)
        periodic += params->box.boundaries[axis] == BOUNDARY_PERIODIC;
    if (periodic == 0)
        return true;
    if (periodic < 3)
        return params_refuse(params, "box.boundaries", error,
                             "self-gravity needs a box that is periodic along all axes or none");
    const double *size = params->box.size;
    double shortest = fmin(size[0], fmin(size[1], size[2]));
    if (fmax(size[0], fmax(size[1], size[2])) > EWALD_MOST_ASPECT * shortest)
        return params_refuse(params, "box.size", error,
                             "with self-gravity, no side of a periodic box may be more than %d "
                             "times as long as another",
                             EWALD_MOST_ASPECT);
    for (int type = 0; type < PARTICLE_TYPES; type++)
        if (2 * SPLINE_PER_PLUMMER * params->gravity.softening[type] > shortest)
            return params_refuse(params, "gravity.softening", error,
                                 "a softening of %.4g reaches beyond half the periodic box; the "
                                 "limit is %.4g",
                                 params->gravity.softening[type],
                                 shortest / (2 * SPLINE_PER_PLUMMER));
    return true;
}

unsigned self_gravity_field_groups(const Params *params, bool has_gas)
{
    if (!params->gravity.self)
        return 0;
    return FIELDS_GRAVITY | (has_gas && params->gravity.adaptive_softening ? FIELDS_SOFTENING : 0);
}

SelfGravity self_gravity_create(const Params *params, Isa isa, Hydro *hydro)
{
    return (SelfGravity){.params = params,
                         .hydro = hydro,
                         .isa = isa,
                         .tree = {.domain = hydro->neighborhood->domain,
                                  .state = hydro->state,
                                  .place = ISA_PICK(isa, opening)->place}};
}

void self_gravity_free(SelfGravity *gravity)
{
    for (size_t k = 0; k < gravity->walkers.count; k++)
        walker_free(&gravity->walkers.items[k]);
    LIST_FREE(&gravity->walkers);
    LIST_FREE(&gravity->kicked);
    mass_tree_free(&gravity->tree);
    ewald_free(&gravity->ewald);
}

static Softening softening_of(const Params *params, const State *state)
{
    /* The cube of its inverse, times a mass, has to fit a float. */
    const double least = 0x1p-30;
    Softening softening = {.of_type[TYPE_NONE] = (float)least,
                           .adaptive = state->particles.groups & FIELDS_SOFTENING};
    for (int type = 0; type < PARTICLE_TYPES; type++)
        softening.of_type[type] = (float)fmax(
            SPLINE_PER_PLUMMER * params->gravity.softening[type] / state->box.scales.length, least);
    return softening;
}

static void merge_into(IndexList *merged, const IndexList *a, const IndexList *b)
{
    LIST_RESERVE(merged, a->count + b->count);
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        uint32_t of_a = i < a->count ? a->items[i] : UINT32_MAX;
        uint32_t of_b = j < b->count ? b->items[j] : UINT32_MAX;
        merged->items[merged->count++] = MIN(of_a, of_b);
        i += of_a <= of_b;
        j += of_b <= of_a;
    }
}

static IndexList all_leaves(const MassTree *tree)
{
    IndexList all = {0};
    for (uint32_t leaf = 0; leaf < tree->leaf_nodes.count; leaf++)
        LIST_APPEND(&all, leaf);
    return all;
}

/* Collective. `leaves` are the active ones. */
static void update_tree(SelfGravity *gravity, const IndexList *leaves)
{
    MassTree *tree = &gravity->tree;
    IndexList changed = {0};
    if (gravity->rebuilds != gravity->hydro->neighborhood->rebuilds) {
        gravity->rebuilds = gravity->hydro->neighborhood->rebuilds;
        tree->softening = softening_of(gravity->params, tree->state);
        gravity->constant =
            gravity->params->gravity.constant / scales_unit(&tree->state->box.scales, 3, -1, -2);
        mass_tree_build(tree);
        changed = all_leaves(tree);
    } else {
        merge_into(&changed, &gravity->kicked, leaves);
    }
    mass_tree_update(tree, &changed);
    LIST_FREE(&changed);
    LIST_RESIZE(&gravity->kicked, leaves->count);
    for (size_t k = 0; k < leaves->count; k++)
        gravity->kicked.items[k] = leaves->items[k];

    if (tree->state->box.periodic[0] && !gravity->ewald.terms)
        gravity->ewald = ewald_create(&tree->state->box);
    while (gravity->walkers.count < (size_t)omp_get_max_threads())
        LIST_APPEND(&gravity->walkers,
                    (Walker){.tree = tree, .opening = ISA_PICK(gravity->isa, opening)});
}

/* What an evaluation is for. */
typedef enum { FOR_PULL, FOR_FORCES, FOR_POTENTIAL } Purpose;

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
    State *state = gravity->hydro->state;
    Particles *particles = &state->particles;
    bool is_gas = particles->type[i] == TYPE_GAS;
    double pull = particles->gravity_pull[i];
    /* A periodic potential has no zero to count its depth from. */
    if (!is_gas && !state->box.periodic[0])
        pull = orbit_smooth_pull(pull, sums[SUM_DEPTH], &particles->steepness[i]);
    const Surroundings here = {.is_gas = is_gas,
                               .plummer_length = plummer,
                               .pull = gravity->constant * pull,
                               .frequency_squared = gravity->constant * sums[SUM_FREQUENCY]};
    double step = orbit_step_among_particles(&here, gravity->params->gravity.step_accuracy);
    /* Gas without a partner is on no orbit, and has no trend to follow. */
    if (is_gas && here.frequency_squared == 0)
        particles->self_gravity_step[i] = 0;
    limit_step_symmetrically(state, i, step, &particles->self_gravity_step[i]);
}

static void apply(const SelfGravity *gravity, Purpose purpose, size_t i, float softening,
                  const float sums[SUM_COUNT])
{
    Particles *particles = &gravity->hydro->state->particles;
    const double constant = gravity->constant, a[3] = {sums[0], sums[1], sums[2]};
    if (purpose != FOR_POTENTIAL) {
        float pull = (float)sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
        particles->gravity_pull[i] = pull;
        particles->ambient_pull[i] = ambient_pull(&gravity->tree, pull, sums[SUM_DEPTH]);
    }
    /* A particle's own well counts only where it changes, as in Price & Monaghan (2007). */
    bool adaptive = softening_follows_support(&gravity->tree.softening, particles->type[i]);
    float plummer = softening / (float)SPLINE_PER_PLUMMER;
    float own_well = adaptive ? particles->mass[i] / plummer : 0;
    particles->potential[i] = (float)(-constant * (own_well + sums[SUM_DEPTH]));
    if (purpose != FOR_FORCES)
        return;
    for (int axis = 0; axis < 3; axis++)
        particles->next_acceleration[axis][i] += (float)(constant * a[axis]);
    if (adaptive)
        adaptive_set_term(gravity->hydro->state, i,
                          constant * (own_well / softening + sums[SUM_SLOPE]));
    limit_own_step(gravity, i, plummer, sums);
}

/* Returns the number of interactions. */
static size_t attract_group(SelfGravity *gravity, const TargetSet *targets, uint32_t leaf,
                            Purpose purpose)
{
    TargetGroup group;
    targets_load(targets, leaf, &group);
    Sources sources = walk_for_sources(&gravity->walkers.items[omp_get_thread_num()], &group);
    float sums[LEAF_SIZE][SUM_COUNT];
    ISA_PICK(gravity->isa, attraction_loop)
        ->sum(&gravity->tree, &gravity->ewald, &group, &sources, sums);

    size_t points = sources.leaves.count * LEAF_SIZE;
    size_t nodes = sources.nodes.count + sources.close_nodes.count;
    size_t images = sources.imaged_nodes.count + sources.imaged_leaves.count * LEAF_SIZE;
    float work = work_of_particle * (float)points + work_of_node * (float)nodes +
                 work_of_images * (float)images;
    for (int t = 0; t < group.count; t++) {
        apply(gravity, purpose, group.index[t], group.points.softening[t], sums[t]);
        if (purpose == FOR_FORCES)
            gravity->hydro->state->particles.work[group.index[t]] += work;
    }
    return (size_t)group.count * (points + nodes);
}

/* Collective. The tree is up to date. */
static size_t attract_all(SelfGravity *gravity, const IndexList *leaves, Purpose purpose)
{
    const TargetSet targets = {&gravity->tree, leaves, purpose != FOR_POTENTIAL,
                               (float)gravity->params->gravity.tolerance};
    double start = MPI_Wtime();
    targets_import_sources(&targets, gravity->walkers.items);
    if (purpose == FOR_FORCES && gravity->tree.domain->exchange.size > 1)
        gravity->hydro->neighborhood->halo_seconds += MPI_Wtime() - start;
    size_t interactions = 0;
#pragma omp parallel for schedule(dynamic, threads_chunk(leaves->count, 16)) reduction(+ : interactions) if (leaves->count > 1)
    for (size_t k = 0; k < leaves->count; k++)
        interactions += attract_group(gravity, &targets, leaves->items[k], purpose);
    return interactions;
}

void self_gravity_prime(SelfGravity *gravity, const IndexList *leaves)
{
    /* The first pass goes by the angle alone. Where forces cancel, it finds mostly its own error.
     */
    enum { PASSES = 2 };
    Particles *particles = &gravity->hydro->state->particles;
    for (size_t i = 0; i < particles->count; i++)
        particles->gravity_pull[i] = particles->ambient_pull[i] = INFINITY;
    update_tree(gravity, leaves);
    for (int pass = 0; pass < PASSES; pass++)
        attract_all(gravity, leaves, FOR_PULL);
}

void self_gravity_accelerate(SelfGravity *gravity, const IndexList *leaves, const IndexList *gas)
{
    update_tree(gravity, leaves);
    gravity->interactions += (int64_t)attract_all(gravity, leaves, FOR_FORCES);
    if (gravity->tree.softening.adaptive)
        adaptive_accelerate(gravity->hydro, gravity->isa, gas);
}

void self_gravity_find_potentials(SelfGravity *gravity, const IndexList *leaves)
{
    update_tree(gravity, leaves);
    IndexList all = all_leaves(&gravity->tree);
    attract_all(gravity, &all, FOR_POTENTIAL);
    LIST_FREE(&all);
}

double self_gravity_potential(const State *state, size_t i)
{
    const float *potential = state->particles.potential;
    return potential ? potential[i] * scales_unit(&state->box.scales, 2, 0, -2) : 0;
}
