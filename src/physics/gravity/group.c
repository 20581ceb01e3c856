#include "physics/gravity/group.h"

#include <float.h>
#include <math.h>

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
static void set_offsets(const GroupRules *rules, const Box *box, TargetGroup *group)
{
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
        (rules->reach > 0 && group->horizon > MAX(rules->reach, rules->most_softening));
    group->compact = sees_far_enough && widest < widest_compact_group * group->least_softening;
}

/* Around the box of the targets. */
static void set_sphere(const Box *box, TargetGroup *group)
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
    group->radius = sqrtf(most) + 2 * box_cell(box, 0);
}

static void load_partner_bounds(const GroupRules *rules, const State *state, TargetGroup *group)
{
    const Particles *particles = &state->particles;
    const float *ambient_pull = float_column(state, rules->ambient_pull, 0);
    group->most_mass = group->most_per_ambient = 0;
    for (int t = 0; t < group->count; t++) {
        uint32_t i = group->index[t];
        group->points.mass[t] = particles->mass[i];
        group->partner_above[t] =
            particles->type[i] == TYPE_GAS ? least_host_of_gas * particles->mass[i] : 0;
        /* It is zero for a lone particle, and after a checkpoint that lacks it. */
        float ambient = ambient_pull ? ambient_pull[i] : 0;
        group->per_ambient[t] = ambient >= FLT_MIN ? 1 / ambient : 0;
        group->most_mass = MAX(group->most_mass, group->points.mass[t]);
        group->most_per_ambient = MAX(group->most_per_ambient, group->per_ambient[t]);
    }
}

void group_load(const GroupRules *rules, const State *state, uint32_t leaf,
                const MassPoints *points, const Moments *own, TargetGroup *group)
{
    const Particles *particles = &state->particles;
    const uint32_t first = leaf * LEAF_SIZE;
    float pull = INFINITY, least = INFINITY, most = 0;
    int count = 0;
    for (uint32_t k = 0; k < MIN(particles->count - first, LEAF_SIZE); k++) {
        if (rules->only_active ? !is_active(state, first + k)
                               : particles->type[first + k] == TYPE_NONE)
            continue;
        for (int axis = 0; axis < 3; axis++) {
            group->points.cell[axis][count] = points->cell[axis][k];
            group->points.fraction[axis][count] = points->fraction[axis][k];
        }
        group->points.softening[count] = points->softening[k];
        group->index[count++] = first + k;
        pull = MIN(pull, float_column(state, rules->last_acceleration, 0)[first + k]);
        least = MIN(least, points->softening[k]);
        most = MAX(most, points->softening[k]);
    }
    double edge = MAX(own->radius, own->most_softening);
    pull = MAX(pull, least_pull_of_leaf * (float)(own->mass / (edge * edge)));
    group->count = count;
    group->needs_depth = rules->needs_depth;
    group->least_softening = least;
    group->most_softening = most;
    group->allowed_error = rules->tolerance * pull;
    group->allowed_mass_error = share_of_total_mass * rules->tolerance * (float)rules->total_mass;
    /* A series would blur the exact field of a star. Nodes so heavy are too few to cost time. */
    group->heaviest_in_series = (float)rules->total_mass / 16;
    load_partner_bounds(rules, state, group);
    set_offsets(rules, &state->box, group);
    set_sphere(&state->box, group);
    /* The series knows only Newton's force, without images and without a mesh. */
    group->expands = count >= FEWEST_FOR_SERIES && !state->box.periodic[0];
}
