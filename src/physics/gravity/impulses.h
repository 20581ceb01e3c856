/* How the mesh's force acts: as two impulses, at the ends of each stride, which keeps the whole
 * step symplectic (Springel 2005). With global steps it is a force like any other. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_IMPULSES_H
#define ASPHODEL_PHYSICS_GRAVITY_IMPULSES_H

#include "engine/plan.h"

/* After the task that sets `acceleration` wherever a stride ends. */
void impulses_plan(Plan *plan, Field acceleration);

#endif
