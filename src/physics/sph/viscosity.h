/* What the schemes' artificial viscosities share; for *.lanes.c files. */
#ifndef ASPHODEL_PHYSICS_SPH_VISCOSITY_H
#define ASPHODEL_PHYSICS_SPH_VISCOSITY_H

#include "base/lanes.h"

/* Monaghan & Gingold (1983): -mu, from the closing speed along the line between the two. */
INLINE Lanes gingold_speed(Lanes approach, Lanes distance, Lanes mean_h)
{
    return approach * distance * mean_h / (distance * distance + 0.01F * mean_h * mean_h);
}

#endif
