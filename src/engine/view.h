/* A simulation's particles now, in the user's units and coordinates. */
#ifndef ASPHODEL_ENGINE_VIEW_H
#define ASPHODEL_ENGINE_VIEW_H

#include "engine/simulation.h"

/* What simulation_view offers; needs no particles. */
QuantitySet simulation_quantities(const Simulation *sim);

/* Holds until the next step. Away from an output time, most values are predictions. */
ParticleView simulation_view(const Simulation *sim);

#endif
