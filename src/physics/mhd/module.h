/* How a gas scheme and later modules reach the magnetic field. */
#ifndef ASPHODEL_PHYSICS_MHD_MODULE_H
#define ASPHODEL_PHYSICS_MHD_MODULE_H

#include "engine/plan.h"
#include "physics/mhd/magnetic.h"

/* For the plan of a gas scheme. Returns whether the run has a field. The module then fills these
 * constants, and the scheme has to add the magnetic terms. */
bool mhd_attach(Plan *plan, Magnetic *magnetic);

/* For the modules after this one. NULL in a run without a field. */
const Magnetic *mhd_constants(const Plan *plan);

#endif
