#include "physics/outflow/outflow.h"

#include "base/lanes.h"

void LANES_NAME(outflow_flag)(const State *state, const void *constants, size_t i)
{
    const Outflow *outflow = constants;
    /* The first snapshot shows all of the initial conditions. */
    if (state->time == state->box.start)
        return;
    bool has_left = is_beyond_radius(outflow, state, i);
    const Faces *faces = &outflow->faces;
    for (const Face *face = faces->items; face < faces->items + faces->count; face++)
        has_left |= face_clearance(face, state->particles.position[face->axis][i]) < 0;
    if (has_left)
        state->particles.flags[i] |= FLAG_REMOVE;
}
