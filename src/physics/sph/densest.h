/* The largest density: a column of statistics.csv, and time.end_density. */
#ifndef ASPHODEL_PHYSICS_SPH_DENSEST_H
#define ASPHODEL_PHYSICS_SPH_DENSEST_H

#include "engine/plan.h"
#include "physics/sph/hydro.h"

void densest_plan(Plan *plan, const Hydro *hydro);

#endif
