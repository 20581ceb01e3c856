/* The parts of a step that starting a simulation shares. */
#ifndef ASPHODEL_ENGINE_STEP_H
#define ASPHODEL_ENGINE_STEP_H

#include "engine/simulation.h"

/* Lists the particles whose step ends now, and readies them. */
void step_activate(Simulation *sim);

/* Collective. From the active particles' densities to the end of their steps. */
bool step_update_active(Simulation *sim, Error *error);

#endif
