/* What the cooling module offers to later modules. */
#ifndef ASPHODEL_PHYSICS_COOLING_MODULE_H
#define ASPHODEL_PHYSICS_COOLING_MODULE_H

#include "engine/plan.h"
#include "physics/cooling/radiative.h"

/* The field of the energy per unit mass that a particle has radiated, which statistics.csv sums.
 * The first call declares it. */
Field cooling_plan_radiated(Plan *plan);

/* The metallicity with which the gas cools, if it does so radiatively. */
Metallicity cooling_metallicity(const Plan *plan);

#endif
