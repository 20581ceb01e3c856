/* A simulation's particles now, in the user's units and coordinates. */
#ifndef ASPHODEL_ENGINE_VIEW_H
#define ASPHODEL_ENGINE_VIEW_H

#include "engine/simulation.h"

/* What turns an internal value of the dataset into the user's. */
double simulation_unit(const Simulation *sim, const QuantityRow *row);

/* What simulation_view offers once it is measured; needs no particles. */
QuantitySet simulation_quantities(const Simulation *sim);

/* Holds until the next step. Away from an output time, most values are predictions. */
ParticleView simulation_view(const Simulation *sim);

/* As the view does, for the local particles [first, first + count). */
void simulation_read(const Simulation *sim, Quantity quantity, size_t first, size_t count,
                     double *values);

#endif
