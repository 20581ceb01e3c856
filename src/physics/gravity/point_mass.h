/* An external point mass swallows the gas that reaches it, and keeps its own mass. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_POINT_MASS_H
#define ASPHODEL_PHYSICS_GRAVITY_POINT_MASS_H

#include "engine/plan.h"
#include "physics/gravity/external.h"

/* Gives those of `fields` that lack an accretion radius one, before the first forces. */
void point_masses_plan(Plan *plan, ExternalField *fields, size_t count);

#endif
