#include "base/lanes.h"
#include "physics/gravity/orbit_step.h"
#include "physics/gravity/wells.h"

/* Adds what a spherical field does at `position`, in the user's units. A particle right at the
 * center is pulled in no direction. */
static void attract(const State *state, const External *external, const ExternalField *field,
                    const double position[3], double acceleration[3], Passage *passage)
{
    const Box *box = &state->box;
    double offset[3], r = offset_from_center(field, box, position, offset);
    double distance = r + core_radius(field);
    if (distance == 0)
        return;
    double mass = external->constant * field->mass;
    Well well = well_of(field, r);
    double pull = r > 0 ? mass * well.pull : 0;
    for (int axis = 0; axis < box->dimension; axis++)
        acceleration[axis] -= pull * offset[axis];
    passage->potential += mass * well.potential;
    passage->frequency_squared = MAX(passage->frequency_squared, pull);
    passage->nearness = MAX(passage->nearness, 1 / distance);
}

/* Returns a passage through no field yet. */
static Passage locate(const State *state, const External *external, size_t i, double position[3])
{
    const Box *box = &state->box;
    const float *potential = float_column(state, external->self_potential, 0);
    Passage passage = {.is_gas = state->particles.type[i] == TYPE_GAS,
                       .potential = potential ? potential[i] * external->potential_unit : 0};
    double elapsed = time_since_update(state, i);
    for (int axis = 0; axis < box->dimension; axis++) {
        uint64_t fixed =
            predict_position(&state->particles, axis, i, elapsed, box_resolution(box, axis));
        position[axis] = box_decode(box, axis, fixed, state->time);
        double velocity =
            predict_velocity(&state->particles, axis, i, elapsed) * box->scales.velocity +
            box->drift[axis];
        passage.speed_squared += velocity * velocity;
    }
    return passage;
}

static void attract_by_spheres(const State *state, const External *external, size_t i,
                               double acceleration[3])
{
    const ExternalField *fields = external->fields;
    double position[3];
    Passage passage = locate(state, external, i, position);
    for (size_t f = 0; f < external->count; f++)
        if (fields[f].type != EXTERNAL_UNIFORM)
            attract(state, external, &fields[f], position, acceleration, &passage);
    double step = orbit_step_in_fields(&passage, external->step_accuracy);
    limit_step_symmetrically(state, i, step / external->time_unit, external->criterion,
                             &float_column(state, external->last_step, 0)[i]);
}

void LANES_NAME(external_accelerate)(const State *state, const void *constants, size_t i)
{
    const External *external = constants;
    const ExternalField *fields = external->fields;
    int dimension = state->box.dimension;
    double acceleration[3] = {0};
    for (size_t f = 0; f < external->count; f++)
        for (int axis = 0; axis < dimension && fields[f].type == EXTERNAL_UNIFORM; axis++)
            acceleration[axis] += fields[f].acceleration[axis];
    if (external->last_step.column)
        attract_by_spheres(state, external, i, acceleration);
    for (int axis = 0; axis < dimension; axis++)
        state->particles.next_acceleration[axis][i] +=
            (float)(acceleration[axis] / external->acceleration_unit);
}
