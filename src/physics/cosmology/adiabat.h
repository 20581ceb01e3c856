/* What the expansion does to the internal energy. The frame's units take all of it for an adiabatic
 * index of 5/3, and this adds the difference for any other. */
#ifndef ASPHODEL_PHYSICS_COSMOLOGY_ADIABAT_H
#define ASPHODEL_PHYSICS_COSMOLOGY_ADIABAT_H

#include "engine/pass.h"

typedef struct {
    Field energy;
    double gamma;
} Adiabat;

DECLARE_KERNEL(ParticleKernel, follow_adiabat);

#endif
