/* The constants and the kernel that tell which particles have left. */
#ifndef ASPHODEL_PHYSICS_OUTFLOW_OUTFLOW_H
#define ASPHODEL_PHYSICS_OUTFLOW_OUTFLOW_H

#include "engine/pass.h"

typedef struct {
    Faces faces;
    /* In the user's units. The radius is NaN if there is none. */
    double radius, center[3];
} Outflow;

/* Only the axes that are not periodic count. */
static inline bool is_beyond_radius(const Outflow *outflow, int dimension, const bool periodic[3],
                                    const double position[3])
{
    double squared = 0;
    for (int axis = 0; axis < dimension; axis++) {
        double offset = periodic[axis] ? 0 : position[axis] - outflow->center[axis];
        squared += offset * offset;
    }
    return squared > outflow->radius * outflow->radius;
}

DECLARE_KERNEL(ParticleKernel, outflow_flag);

#endif
