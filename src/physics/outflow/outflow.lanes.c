#include "physics/outflow/outflow.h"

#include "base/lanes.h"

void LANES_NAME(outflow_flag)(const State *state, const void *constants, size_t i)
{
    const Outflow *outflow = constants;
    const Box *box = &state->box;
    /* The first snapshot shows all of the initial conditions. */
    if (state->time == box->start)
        return;
    double position[3];
    for (int axis = 0; axis < box->dimension; axis++)
        position[axis] = box_decode(box, axis, state->particles.position[axis][i], state->time);
    bool has_left = is_beyond_radius(outflow, box->dimension, box->periodic, position);
    const Faces *faces = &outflow->faces;
    for (const Face *face = faces->items; face < faces->items + faces->count; face++)
        has_left |= face_clearance(face, state->particles.position[face->axis][i]) < 0;
    if (has_left)
        state->particles.flags[i] |= FLAG_REMOVE;
}
