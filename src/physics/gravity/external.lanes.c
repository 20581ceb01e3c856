#include "base/lanes.h"
#include "physics/gravity/wells.h"

void LANES_NAME(external_accelerate)(const State *state, const void *constants, size_t i)
{
    const External *external = constants;
    const float *potential = float_column(state, external->self_potential, 0);
    Passage passage = {.is_gas = state->particles.type[i] == TYPE_GAS,
                       .potential = potential ? potential[i] * external->potential_unit : 0};
    double position[3] = {0}, velocity[3] = {0}, acceleration[3] = {0};
    if (external->last_step.column)
        predict_for_user(state, i, position, velocity);
    for (int axis = 0; axis < 3; axis++)
        passage.speed_squared += velocity[axis] * velocity[axis];
    external_attract(external, &state->box, position, acceleration, &passage);
    for (int axis = 0; axis < state->box.dimension; axis++)
        state->particles.next_acceleration[axis][i] +=
            (float)(acceleration[axis] / external->acceleration_unit);
    if (!external->last_step.column)
        return;
    double step = orbit_step_in_fields(&passage, external->step_accuracy);
    limit_step_symmetrically(state, i, step / external->time_unit, external->criterion,
                             &float_column(state, external->last_step, 0)[i]);
}

void LANES_NAME(point_mass_accrete)(const State *state, const void *constants, size_t i)
{
    const ExternalField *field = constants;
    double position[3], velocity[3], offset[3];
    predict_for_user(state, i, position, velocity);
    /* The first snapshot shows all of the initial conditions. */
    if (state->time != state->box.start &&
        offset_from_center(field, &state->box, position, offset) < field->accretion_radius)
        state->particles.flags[i] |= FLAG_REMOVE | FLAG_ACCRETED;
}
