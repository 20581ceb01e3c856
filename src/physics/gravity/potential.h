/* The potential at a particle, as outputs show it. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_POTENTIAL_H
#define ASPHODEL_PHYSICS_GRAVITY_POTENTIAL_H

#include "engine/motion_totals.h"
#include "physics/gravity/wells.h"

/* That of the external fields, and `share` of self-gravity's as last found. In the user's units. */
static inline double potential_of_fields(const External *external, const State *state, size_t i,
                                         const double position[3], double share)
{
    const float *own = float_column(state, external->self_potential, 0);
    const double scale = state->frame.scale;
    return external_potential(external, &state->box, position,
                              state->particles.type[i] == TYPE_GAS) +
           (own ? own[i] * external->potential_unit * share / (scale * scale) : 0);
}

/* Each of a pair has half of its energy, unless one takes it all away. */
static inline double share_of_pairs(const LeafSample *leaf)
{
    return leaf->are_leaving ? 1 : 0.5;
}

typedef struct {
    External external;
    MotionUnits units;
} PotentialSurvey;

DECLARE_DEVICE_KERNEL(LeafKernel, sum_potential_energy);

#endif
