#include "physics/sinks/visits.h"

#include "base/geometry.h"
#include "engine/leavers.h"
#include "physics/gravity/orbit_step.h"

/* What a block of sinks costs, in the pair interactions of SPH. */
static const float work_of_block = 8;

/* Gas forgets its orbit in a few turns, as in physics/gravity/orbit_step.c. */
static const double accuracy_for_gas = 2;

/* Gas within so many supports of a sink has neighbors whose kernels reach into it. */
static const double supports_of_influence = 2;

static SinkTarget target_of(const Coupling *coupling, const State *state, size_t i)
{
    const Particles *particles = &state->particles;
    SinkTarget target = {.mass = particles->mass[i] * state->box.scales.mass,
                         .moment = moment_of(particles->step_begin[i]),
                         .elapsed = time_since_update(state, i) * coupling->time_unit,
                         .least_core = coupling->least_core[particles->type[i]]};
    target.earlier_mass = target.mass;
    predict_for_user(state, i, target.position, target.velocity);
    for (int axis = 0; axis < 3; axis++)
        target.earlier_position[axis] = box_decode(&state->box, axis, particles->position[axis][i],
                                                   state->time - target.elapsed);
    return target;
}

/* Whether the straight path of its step, as the sink saw it, has led into the sink's core and out
 * again. So no gas escapes by sleeping, however fast a sink is flung at it. */
static bool has_passed_through(const Coupling *coupling, const Box *box, const SinkTarget *target,
                               const Sink *sink)
{
    const SinkPlaces *earlier = &coupling->field.past[sink->slot / SINK_BLOCK].at[target->moment];
    int64_t k = sink->slot % SINK_BLOCK;
    double end[3], path[3];
    box_separation(box, sink->body.position, target->position, end);
    for (int axis = 0; axis < 3; axis++)
        path[axis] = box_nearest_offset(
            box, axis, end[axis] - (target->earlier_position[axis] - earlier->position[axis][k]));
    double along = vector_dot(end, path), length = vector_dot(path, path),
           core = CERTAIN_SHARE * sink->radius;
    return earlier->pull[k] > 0 && along > 0 && along < length &&
           vector_dot(end, end) - along * (along / length) < core * core;
}

static int32_t contact_of(const Coupling *coupling, const Box *box, const SinkTarget *target)
{
    for (size_t index = 0; index < coupling->sink_count; index++)
        if (has_passed_through(coupling, box, target, &coupling->sinks[index]))
            return CONTACT_FIRST_SINK + (int32_t)index;
    return CONTACT_NEAR;
}

static void attract_particle(const Coupling *coupling, const State *state, size_t i, PullLoop *loop,
                             ReactionBlock *reactions)
{
    const Particles *particles = &state->particles;
    const SinkTarget target = target_of(coupling, state, i);
    const SinkPull pull = loop(&coupling->field, &target, reactions);
    for (int axis = 0; axis < 3; axis++)
        particles->next_acceleration[axis][i] +=
            (float)(pull.acceleration[axis] / coupling->acceleration_unit);
    particles->work[i] += work_of_block * (float)blocks_for(coupling->field.count);

    const Passage passage = {.is_gas = particles->type[i] == TYPE_GAS,
                             .speed_squared = vector_dot(target.velocity, target.velocity),
                             .potential = pull.potential,
                             .frequency_squared = pull.frequency_squared,
                             .crossing_squared = pull.crossing_squared};
    double accuracy = coupling->step_accuracy * (passage.is_gas ? accuracy_for_gas : 1);
    limit_step_symmetrically(state, i,
                             orbit_step_in_fields(&passage, accuracy) / coupling->time_unit,
                             coupling->criterion, &float_column(state, coupling->last_step, 0)[i]);
    if (!passage.is_gas)
        return;
    double supports = pull.clearance / (particles->support[i] * state->box.scales.length);
    float_column(state, coupling->exposure, 0)[i] =
        (float)MIN(MAX(supports_of_influence - supports, 0), 1);
    contacts_in(state, coupling->contact)[i] =
        pull.is_near ? contact_of(coupling, &state->box, &target) : CONTACT_NONE;
}

/* A step that takes its mass away and runs backward drops its force, and gives half a kick. */
static void release_particle(const Coupling *coupling, const State *state, size_t i, PullLoop *loop,
                             ReactionBlock *reactions)
{
    SinkTarget target = target_of(coupling, state, i);
    target.mass = 0;
    target.moment = coupling->present_moment;
    target.elapsed = -2 * leaver_lead(state, i) * coupling->time_unit;
    loop(&coupling->field, &target, reactions);
}

/* A step without length, from the opposite of its mass to none, adds the force of its last update.
 */
static void introduce_particle(const Coupling *coupling, const State *state, size_t i,
                               PullLoop *loop, ReactionBlock *reactions)
{
    SinkTarget target = target_of(coupling, state, i);
    target.earlier_mass = -target.mass;
    target.mass = target.elapsed = 0;
    loop(&coupling->field, &target, reactions);
}

void visit_leaf(const Coupling *coupling, const State *state, const Selection *targets,
                size_t first, PullLoop *loop, ReactionBlock *reactions)
{
    memset(reactions, 0, blocks_for(coupling->field.count) * sizeof *reactions);
    for (size_t k = first, end = end_of_leaf(targets, first); k < end; k++)
        if (coupling->visit == VISIT_TO_ATTRACT)
            attract_particle(coupling, state, selected(targets, k), loop, reactions);
        else if (coupling->visit == VISIT_TO_RELEASE)
            release_particle(coupling, state, selected(targets, k), loop, reactions);
        else
            introduce_particle(coupling, state, selected(targets, k), loop, reactions);
}
