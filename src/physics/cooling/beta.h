/* The constants and the kernel of cooling in a fixed number of orbits (Gammie 2001). */
#ifndef ASPHODEL_PHYSICS_COOLING_BETA_H
#define ASPHODEL_PHYSICS_COOLING_BETA_H

#include "physics/disk/centers.h"

typedef struct {
    Centers centers;
    double beta, time_unit;
    Field energy;
    Field radiated; /* so far, per unit mass */
} BetaCooling;

DECLARE_KERNEL(ParticleKernel, cool_by_beta);

#endif
