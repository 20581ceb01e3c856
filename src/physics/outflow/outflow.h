/* The constants and the kernel that tell which particles have left. */
#ifndef ASPHODEL_PHYSICS_OUTFLOW_OUTFLOW_H
#define ASPHODEL_PHYSICS_OUTFLOW_OUTFLOW_H

#include "engine/pass.h"

typedef struct {
    Faces faces;
    /* In the user's units. The radius is NaN if there is none. */
    double radius, center[3];
} Outflow;

/* Where its last step ended. Only the axes that are not periodic count. */
static inline bool is_beyond_radius(const Outflow *outflow, const State *state, size_t i)
{
    const Box *box = &state->box;
    double time =
        state->time - time_since_update(state, i) * (box->scales.length / box->scales.velocity);
    double squared = 0;
    for (int axis = 0; axis < box->dimension; axis++) {
        double offset =
            box_decode(box, axis, state->particles.position[axis][i], time) - outflow->center[axis];
        squared += box->periodic[axis] ? 0 : offset * offset;
    }
    return squared > outflow->radius * outflow->radius;
}

DECLARE_KERNEL(ParticleKernel, outflow_flag);

#endif
