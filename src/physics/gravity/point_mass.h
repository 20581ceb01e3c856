/* An external point mass swallows the gas that reaches it, and keeps its own mass. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_POINT_MASS_H
#define ASPHODEL_PHYSICS_GRAVITY_POINT_MASS_H

#include "engine/plan.h"

void point_masses_plan(Plan *plan);

#endif
