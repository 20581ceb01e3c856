/* Fixed fields that act on all particles. In a periodic box a particle feels the nearest image of a
 * field's center, and a uniform field has no potential along a periodic axis. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_EXTERNAL_H
#define ASPHODEL_PHYSICS_GRAVITY_EXTERNAL_H

#include "engine/pass.h"

typedef enum {
    EXTERNAL_UNIFORM,
    EXTERNAL_POINT_MASS,
    EXTERNAL_PLUMMER,
    EXTERNAL_HERNQUIST,
    EXTERNAL_NFW
} ExternalType;

typedef struct {
    ExternalType type;
    double acceleration[3];
    double mass, radius, center[3];
    double accretion_radius; /* of a point mass */
} ExternalField;

/* In the user's units. */
typedef struct {
    const ExternalField *fields;
    size_t count;
    double constant, step_accuracy;
    double time_unit, acceleration_unit, potential_unit;
    Field self_potential; /* if there is self-gravity */
    Field last_step;      /* what the fields allowed at the last update, if any has a mass */
    int criterion;
} External;

/* Adds to next_acceleration, and limits the step. Self-gravity comes first, as the step depends on
 * its potential. */
DECLARE_KERNEL(ParticleKernel, external_accelerate);

/* Removes gas within the accretion radius. Its constants are the ExternalField. */
DECLARE_KERNEL(ParticleKernel, point_mass_accrete);

#endif
