/* Puts radiative cooling into a run. */
#ifndef ASPHODEL_PHYSICS_COOLING_RADIATIVE_RUN_H
#define ASPHODEL_PHYSICS_COOLING_RADIATIVE_RUN_H

#include "engine/plan.h"
#include "physics/cooling/radiative.h"

typedef struct {
    Radiative constants;
    const double *temperatures; /* of the curve's nodes */
    bool is_at_start;
} RadiativeRun;

/* Declares the fields and passes. `self` starts as zero, and has to last as long as the plan. */
void radiative_plan(RadiativeRun *self, Plan *plan, Metallicity metals, Field radiated);

#endif
