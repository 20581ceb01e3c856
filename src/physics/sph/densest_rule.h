/* Between physics/sph/densest.c and its kernel. */
#ifndef ASPHODEL_PHYSICS_SPH_DENSEST_RULE_H
#define ASPHODEL_PHYSICS_SPH_DENSEST_RULE_H

#include "engine/pass.h"

typedef struct {
    Field density;
    double end_density; /* in internal units */
} DensityLimit;

DECLARE_KERNEL(ParticleKernel, flag_end_density);

#endif
