#include "physics/gravity/targets.h"

#include <float.h>
#include <math.h>
#include <omp.h>

/* Where forces cancel, as in a lattice, errors are weighed against this share of the attraction at
 * the edge of the targets' leaf. Otherwise the walk would end in a direct sum. */
static const float least_pull_of_leaf = 0.02F;

/* The error of a node counts as that of a mass at its place, and may be this share of the tolerance
 * times the mass of all. The errors of many light nodes cancel. That of a heavy one is the same for
 * a whole region, so it works on the orbits of galaxies and on the spin of a cloud. */
static const float share_of_total_mass = 0.1F;

/* Gas flows with its like, and orbits only what has more than this many times its mass. */
static const float least_host_of_gas = 8;

/* In softening radii. Rounding then moves a particle by less than 1e-4 of them. */
static const float widest_compact_group = 512;

/* A node's series costs about as much as its force on this many targets. */
enum { FEWEST_FOR_SERIES = 6 };

/* A target's offset is rounded as its separation as a source is, so that the two cancel. */
static void set_offsets(const MassTree *tree, TargetGroup *group)
{
    const Box *box = &tree->state->box;
    const MassPoints *points = &group->points;
    float widest = 0;
    memset(group->offset, 0, sizeof group->offset);
    for (int axis = 0; axis < 3; axis++)
        for (int t = 0; t < group->count; t++) {
            float cells = (float)(int32_t)(points->cell[axis][t] - points->cell[axis][0]) +
                          (points->fraction[axis][t] - points->fraction[axis][0]);
            group->offset[axis][t] = cells * box_cell(box, axis);
            widest = MAX(widest, fabsf(group->offset[axis][t]));
        }
    /* In a periodic box, each target has nearest images of its own. They are the first target's as
     * far as `horizon`, and with a mesh, nothing beyond matters. */
    group->horizon = (float)box_periodic_limit(box) - widest;
    bool sees_far_enough =
        !box->periodic[0] ||
        (tree->reach > 0 &&
         group->horizon > MAX(tree->reach, tree->moments[NODE_ROOT].most_softening));
    group->compact = sees_far_enough && widest < widest_compact_group * group->least_softening;
}

/* Around the box of the targets. */
static void set_sphere(const MassTree *tree, TargetGroup *group)
{
    float squared[LEAF_SIZE] = {0}, most = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float *offset = group->offset[axis];
        float low = 0, high = 0;
        for (int t = 0; t < LEAF_SIZE; t++) {
            low = MIN(low, offset[t]);
            high = MAX(high, offset[t]);
        }
        const float middle = group->middle[axis] = (low + high) / 2;
        group->half_width[axis] = (high - low) / 2;
        for (int t = 0; t < LEAF_SIZE; t++)
            squared[t] += (offset[t] - middle) * (offset[t] - middle);
    }
    for (int t = 0; t < LEAF_SIZE; t++)
        most = MAX(most, squared[t]);
    /* The walk measures distances in whole cells. */
    group->radius = sqrtf(most) + 2 * box_cell(&tree->state->box, 0);
}

static void load_partner_bounds(const TargetSet *targets, TargetGroup *group)
{
    const Particles *particles = &targets->tree->state->particles;
    group->most_mass = group->most_per_ambient = 0;
    for (int t = 0; t < group->count; t++) {
        uint32_t i = group->index[t];
        group->points.mass[t] = particles->mass[i];
        group->partner_above[t] =
            particles->type[i] == TYPE_GAS ? least_host_of_gas * particles->mass[i] : 0;
        /* It is zero for a lone particle, and after a checkpoint that lacks it. */
        float ambient = targets->ambient_pull ? targets->ambient_pull[i] : 0;
        group->per_ambient[t] = ambient >= FLT_MIN ? 1 / ambient : 0;
        group->most_mass = MAX(group->most_mass, group->points.mass[t]);
        group->most_per_ambient = MAX(group->most_per_ambient, group->per_ambient[t]);
    }
}

void targets_load(const TargetSet *targets, uint32_t leaf, TargetGroup *group)
{
    MassTree *tree = targets->tree;
    const Particles *particles = &tree->state->particles;
    uint32_t node = tree->leaf_nodes.items[leaf], first = leaf * LEAF_SIZE;
    const PointSupply supply = mass_tree_points(tree);
    const MassPoints *points = points_of_leaf(&supply, leaf);
    float pull = INFINITY, least = INFINITY, most = 0;
    int count = 0;
    for (uint32_t k = 0; k < MIN(particles->count - first, LEAF_SIZE); k++) {
        if (targets->only_active ? !is_active(tree->state, first + k)
                                 : particles->type[first + k] == TYPE_NONE)
            continue;
        for (int axis = 0; axis < 3; axis++) {
            group->points.cell[axis][count] = points->cell[axis][k];
            group->points.fraction[axis][count] = points->fraction[axis][k];
        }
        group->points.softening[count] = points->softening[k];
        group->index[count++] = first + k;
        pull = MIN(pull, targets->last_acceleration[first + k]);
        least = MIN(least, points->softening[k]);
        most = MAX(most, points->softening[k]);
    }
    const Moments *own = &tree->moments[node];
    double edge = MAX(own->radius, own->most_softening);
    pull = MAX(pull, least_pull_of_leaf * (float)(own->mass / (edge * edge)));
    group->count = count;
    group->needs_depth = targets->needs_depth;
    group->least_softening = least;
    group->most_softening = most;
    group->allowed_error = targets->tolerance * pull;
    group->allowed_mass_error =
        share_of_total_mass * targets->tolerance * (float)mass_tree_total_mass(tree);
    /* A series would blur the exact field of a star. Nodes so heavy are too few to cost time. */
    group->heaviest_in_series = (float)mass_tree_total_mass(tree) / 16;
    load_partner_bounds(targets, group);
    set_offsets(tree, group);
    set_sphere(tree, group);
    /* The series knows only Newton's force, without images and without a mesh. */
    group->expands = count >= FEWEST_FOR_SERIES && !tree->state->box.periodic[0];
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
static Frontier push_frontier(const TargetSet *targets, Walker *walkers, Frontier from)
{
    Frontier next = {0};
#pragma omp parallel if (from.halts.count > 8)
    {
        Frontier mine = {0};
#pragma omp for schedule(dynamic, 8) nowait
        for (size_t k = 0; k < from.halts.count; k++) {
            const Halt *halt = &from.halts.items[k];
            TargetGroup group;
            targets_load(targets, halt->leaf, &group);
            if (group.count == 0)
                continue;
            size_t first = mine.nodes.count;
            walk_for_imports(&walkers[omp_get_thread_num()], &group, from.nodes.items + halt->first,
                             halt->count, &mine.nodes);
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

void targets_import_sources(const TargetSet *targets, Walker *walkers)
{
    if (targets->tree->nodes.items[NODE_ROOT].owner != OWNER_SHARED)
        return;
    Frontier frontier = {0};
    LIST_APPEND(&frontier.nodes, NODE_ROOT);
    for (size_t k = 0; k < targets->leaves->count; k++)
        LIST_APPEND(&frontier.halts, (Halt){targets->leaves->items[k], 0, 1});
    do
        frontier = push_frontier(targets, walkers, frontier);
    while (mass_tree_import(targets->tree, &frontier.nodes));
}
