#include "gravity/self_gravity.h"

#include <math.h>
#include <omp.h>

#include "gravity/adaptive.h"
#include "params/read.h"

/* What a source costs, in the pair interactions of SPH. */
static const float work_of_particle = 0.1F, work_of_node = 0.2F, work_of_images = 0.6F;

/* Where forces cancel, as in a lattice, errors are weighed against this share of the attraction at
 * the edge of the targets' leaf. Otherwise the walk would end in a direct sum. */
static const float least_pull_of_leaf = 0.02F;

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
    const Boundary *boundaries = params->box.boundaries;
    for (int axis = 0; axis < 3; axis++)
        if (boundaries[axis] != boundaries[0] ||
            (boundaries[axis] != BOUNDARY_OPEN && boundaries[axis] != BOUNDARY_PERIODIC))
            return params_refuse(
                params, "box.boundaries", error,
                "self-gravity needs box.boundaries to be all open or all periodic");
    if (boundaries[0] == BOUNDARY_OPEN)
        return true;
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

static void update_tree(SelfGravity *gravity, const IndexList *leaves)
{
    MassTree *tree = &gravity->tree;
    IndexList changed = {0};
    if (gravity->rebuilds != gravity->hydro->neighborhood->rebuilds) {
        gravity->rebuilds = gravity->hydro->neighborhood->rebuilds;
        tree->softening = softening_of(gravity->params, tree->state);
        mass_tree_build(tree);
        for (uint32_t leaf = 0; leaf < tree->leaf_nodes.count; leaf++)
            LIST_APPEND(&changed, leaf);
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

static void load_group(SelfGravity *gravity, uint32_t leaf, TargetGroup *group)
{
    MassTree *tree = &gravity->tree;
    const Particles *particles = &tree->state->particles;
    uint32_t node = tree->leaf_nodes.items[leaf], first = leaf * LEAF_SIZE;
    mass_tree_touch(tree, node);
    const MassPoints *points = &tree->points.items[leaf];
    float pull = INFINITY, least = INFINITY, most = 0;
    int count = 0;
    for (uint32_t k = 0; k < MIN(particles->count - first, LEAF_SIZE); k++) {
        if (particles->step_end[first + k] != tree->state->clock.now)
            continue;
        for (int axis = 0; axis < 3; axis++) {
            group->points.cell[axis][count] = points->cell[axis][k];
            group->points.fraction[axis][count] = points->fraction[axis][k];
        }
        group->points.softening[count] = points->softening[k];
        group->index[count++] = first + k;
        pull = MIN(pull, particles->gravity_pull[first + k]);
        least = MIN(least, points->softening[k]);
        most = MAX(most, points->softening[k]);
    }
    const Moments *own = &tree->moments[node];
    double edge = MAX(own->radius, own->most_softening);
    pull = MAX(pull, least_pull_of_leaf * (float)(own->mass / (edge * edge)));
    group->count = count;
    group->least_softening = least;
    group->most_softening = most;
    group->allowed_error = (float)gravity->params->gravity.tolerance * pull;
}

/* Where the walks of some groups have stopped for want of imports. */
typedef struct {
    uint32_t leaf;
    size_t first, count; /* among the nodes */
} Halt;

typedef struct {
    LIST_OF(Halt) halts;
    IndexList nodes;
} Frontier;

static void frontier_take(Frontier *frontier, Frontier *more)
{
    for (size_t k = 0; k < more->halts.count; k++) {
        more->halts.items[k].first += frontier->nodes.count;
        LIST_APPEND(&frontier->halts, more->halts.items[k]);
    }
    for (size_t k = 0; k < more->nodes.count; k++)
        LIST_APPEND(&frontier->nodes, more->nodes.items[k]);
    LIST_FREE(&more->halts);
    LIST_FREE(&more->nodes);
}

/* Frees `from`. */
static Frontier push_frontier(SelfGravity *gravity, Frontier from)
{
    Frontier next = {0};
#pragma omp parallel if (from.halts.count > 8)
    {
        Frontier mine = {0};
#pragma omp for schedule(dynamic, 8) nowait
        for (size_t k = 0; k < from.halts.count; k++) {
            const Halt *halt = &from.halts.items[k];
            TargetGroup group;
            load_group(gravity, halt->leaf, &group);
            size_t first = mine.nodes.count;
            walk_for_imports(&gravity->walkers.items[omp_get_thread_num()], &group,
                             from.nodes.items + halt->first, halt->count, &mine.nodes);
            if (mine.nodes.count > first)
                LIST_APPEND(&mine.halts, (Halt){halt->leaf, first, mine.nodes.count - first});
        }
#pragma omp critical
        frontier_take(&next, &mine);
    }
    LIST_FREE(&from.halts);
    LIST_FREE(&from.nodes);
    return next;
}

/* Collective. Fetches all that the groups will open, by the very test of their walks. */
static void import_sources(SelfGravity *gravity, const IndexList *leaves)
{
    if (gravity->tree.nodes.items[NODE_ROOT].owner != OWNER_SHARED)
        return;
    double start = MPI_Wtime();
    Frontier frontier = {0};
    LIST_APPEND(&frontier.nodes, NODE_ROOT);
    for (size_t k = 0; k < leaves->count; k++)
        LIST_APPEND(&frontier.halts, (Halt){leaves->items[k], 0, 1});
    do
        frontier = push_frontier(gravity, frontier);
    while (mass_tree_import(&gravity->tree, &frontier.nodes));
    gravity->hydro->neighborhood->halo_seconds += MPI_Wtime() - start;
}

/* `constant` is G in internal units. */
static void apply(const SelfGravity *gravity, size_t i, double constant, float softening,
                  const float sums[SUM_COUNT])
{
    Particles *particles = &gravity->hydro->state->particles;
    for (int axis = 0; axis < 3; axis++)
        particles->next_acceleration[axis][i] += (float)(constant * sums[SUM_ACCELERATION + axis]);
    float plummer = softening / (float)SPLINE_PER_PLUMMER, depth = sums[SUM_DEPTH];
    /* A particle's own well counts only where it changes, as in Price & Monaghan (2007). */
    if (softening_follows_support(&gravity->tree.softening, particles->type[i]))
        adaptive_set_term(gravity->hydro->state, i, constant * sums[SUM_SLOPE]);
    else
        depth -= particles->mass[i] / plummer;
    particles->potential[i] = (float)(-constant * depth);
    double step = sqrt(2 * gravity->params->gravity.step_accuracy * plummer /
                       (constant * particles->gravity_pull[i]));
    limit_step(particles, i, (float)step, CRITERION_GRAVITY);
}

/* Returns the number of interactions. */
static size_t attract_group(SelfGravity *gravity, uint32_t leaf, double constant, bool only_pull)
{
    Particles *particles = &gravity->hydro->state->particles;
    TargetGroup group;
    load_group(gravity, leaf, &group);
    Sources sources = walk_for_sources(&gravity->walkers.items[omp_get_thread_num()], &group);
    float sums[LEAF_SIZE][SUM_COUNT];
    ISA_PICK(gravity->isa, attraction_loop)
        ->sum(&gravity->tree, &gravity->ewald, &group, &sources, sums);

    size_t points = sources.leaves.count * LEAF_SIZE;
    size_t images = sources.imaged_nodes.count + sources.imaged_leaves.count * LEAF_SIZE;
    float work = work_of_particle * (float)points + work_of_node * (float)sources.nodes.count +
                 work_of_images * (float)images;
    for (int t = 0; t < group.count; t++) {
        size_t i = group.index[t];
        const double a[3] = {sums[t][0], sums[t][1], sums[t][2]};
        particles->gravity_pull[i] = (float)sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
        if (only_pull)
            continue;
        apply(gravity, i, constant, group.points.softening[t], sums[t]);
        particles->work[i] += work;
    }
    return (size_t)group.count * (points + sources.nodes.count);
}

static size_t attract_all(SelfGravity *gravity, const IndexList *leaves, bool only_pull)
{
    update_tree(gravity, leaves);
    import_sources(gravity, leaves);
    double constant = gravity->params->gravity.constant /
                      scales_unit(&gravity->tree.state->box.scales, 3, -1, -2);
    size_t interactions = 0;
    size_t chunk = MIN(leaves->count / (size_t)omp_get_max_threads() / 16 + 1, 16);
#pragma omp parallel for schedule(dynamic, chunk) reduction(+ : interactions) if (leaves->count > 1)
    for (size_t k = 0; k < leaves->count; k++)
        interactions += attract_group(gravity, leaves->items[k], constant, only_pull);
    return interactions;
}

void self_gravity_prime(SelfGravity *gravity, const IndexList *leaves)
{
    /* The first pass goes by the angle alone. Where forces cancel, it finds mostly its own error.
     */
    enum { PASSES = 2 };
    Particles *particles = &gravity->hydro->state->particles;
    for (size_t i = 0; i < particles->count; i++)
        particles->gravity_pull[i] = INFINITY;
    for (int pass = 0; pass < PASSES; pass++)
        attract_all(gravity, leaves, true);
}

void self_gravity_accelerate(SelfGravity *gravity, const IndexList *leaves, const IndexList *gas)
{
    gravity->interactions += (int64_t)attract_all(gravity, leaves, false);
    if (gravity->tree.softening.adaptive)
        adaptive_accelerate(gravity->hydro, gravity->isa, gas);
}

double self_gravity_potential(const State *state, size_t i)
{
    const float *potential = state->particles.potential;
    return potential ? potential[i] * scales_unit(&state->box.scales, 2, 0, -2) : 0;
}
