/* The part of a step that starting a simulation shares. */
#ifndef ASPHODEL_ENGINE_STEP_H
#define ASPHODEL_ENGINE_STEP_H

#include "engine/simulation.h"

/* Collective. From the arrival of the active particles to the end of their steps. */
bool step_update_active(Simulation *sim, Error *error);

#endif
