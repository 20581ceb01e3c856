/* The constants and the kernel of the bounce. */
#ifndef ASPHODEL_PHYSICS_WALLS_WALLS_H
#define ASPHODEL_PHYSICS_WALLS_WALLS_H

#include "engine/pass.h"

typedef struct {
    Faces faces;
    double restitution;
} Walls;

/* Brings back a particle that has ended its step behind a wall. The tree's boxes rely on the
 * predicted motion, so that cannot happen earlier. */
DECLARE_KERNEL(ParticleKernel, walls_reflect);

#endif
