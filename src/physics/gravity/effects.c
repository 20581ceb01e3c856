#include "physics/gravity/effects.h"

#include "base/geometry.h"
#include "physics/gravity/orbit_step.h"

/* What a source costs, in the pair interactions of SPH. */
static const float work_of_particle = 0.1F, work_of_node = 0.2F, work_of_images = 0.6F;
/* The targets of a group share this. */
static const float work_of_expanding = 0.9F;

/* Where forces cancel, as in a lattice or the center of a star, the pull that the whole mass has at
 * its typical distance takes the place of the particle's own. */
static float ambient_pull(const Box *box, double mass, float pull, double depth)
{
    double nearness = box->periodic[0] ? 1 / box_extent(box) : depth / mass;
    return fmaxf(pull, (float)(mass * nearness * nearness));
}

static void limit_own_step(const Effects *gravity, const State *state, size_t i, float plummer,
                           const float sums[SUM_COUNT])
{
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

static void apply(const Effects *gravity, const State *state, size_t i, float softening,
                  const float sums[SUM_COUNT])
{
    const Purpose purpose = gravity->purpose;
    const Particles *particles = &state->particles;
    const double constant = gravity->constant, a[3] = {sums[0], sums[1], sums[2]};
    if (purpose != FOR_POTENTIAL) {
        double all[3] = {a[0], a[1], a[2]};
        for (int axis = 0; axis < 3 && gravity->mesh_depth; axis++)
            all[axis] += float_column(state, gravity->mesh_acceleration, axis)[i] / constant;
        float pull = (float)vector_length(all);
        float_column(state, gravity->last_acceleration, 0)[i] = pull;
        float_column(state, gravity->ambient_pull, 0)[i] =
            ambient_pull(&state->box, gravity->total_mass, pull, sums[SUM_DEPTH]);
    }
    /* A particle's own well counts only where it changes, as in Price & Monaghan (2007). */
    bool adaptive = softening_follows_support(&gravity->softening, particles->type[i]);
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
    limit_own_step(gravity, state, i, plummer, sums);
}

static size_t points_among(const Sources *sources)
{
    return sources->leaves.count * LEAF_SIZE;
}

static size_t nodes_among(const Sources *sources)
{
    return sources->nodes.count + sources->close_nodes.count;
}

void effects_apply(const Effects *gravity, const State *state, const TargetGroup *group,
                   const Sources *sources, int t, const float sums[SUM_COUNT])
{
    apply(gravity, state, group->index[t], group->points.softening[t], sums);
    size_t images = sources->imaged_nodes.count + sources->imaged_leaves.count * LEAF_SIZE;
    if (gravity->purpose == FOR_FORCES)
        state->particles.work[group->index[t]] +=
            work_of_particle * (float)points_among(sources) +
            work_of_node * (float)nodes_among(sources) + work_of_images * (float)images +
            work_of_expanding * (float)sources->distant_nodes.count / (float)group->count;
}

size_t count_interactions(const TargetGroup *group, const Sources *sources)
{
    return (size_t)group->count * (points_among(sources) + nodes_among(sources)) +
           sources->distant_nodes.count;
}
