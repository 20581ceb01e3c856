/* One sink, as the host and kernels see it. */
#ifndef ASPHODEL_PHYSICS_SINKS_SINK_H
#define ASPHODEL_PHYSICS_SINKS_SINK_H

#include "particles/body.h"
#include "particles/motion.h"

/* Within this share of its accretion radius, a sink takes all gas. */
static const double CERTAIN_SHARE = 0.8;

/* Each member has a row in physics/sinks/module.c. */
typedef struct {
    Body body;
    double residual[3]; /* what rounding has left out of the position */
    double radius, formation_time;
    double potential;
    double force[3];              /* of all particles, each as of its last update */
    double image_acceleration[3]; /* from the further images of the sinks, at the last step */
    /* A new sink takes all gas within this radius, until this time. */
    double birth_radius, birth_end;
    double accreted_since_row, time_of_row; /* of sinks.csv */
    int64_t slot;
} Sink;

/* A particle may be within a sink's reach, or it has passed through the core of one in its step. */
enum { CONTACT_NONE, CONTACT_NEAR, CONTACT_FIRST_SINK };

static inline int32_t *contacts_in(const State *state, Field contact)
{
    return state->particles.of_modules[contact.column];
}

#endif
