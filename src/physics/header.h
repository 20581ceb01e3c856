/* What the header of a file says about the physics of a run. */
#ifndef ASPHODEL_PHYSICS_HEADER_H
#define ASPHODEL_PHYSICS_HEADER_H

#include "particles/particle_set.h"

/* Sets the adiabatic index, the gas law, G, the stated run and the magnetism to those of a run. */
void header_state_physics(SetHeader *header, const Params *params);

#endif
