/* Initial conditions that state some units and leave others to the run. They cannot be converted,
 * so the run must have the units that they state. */
#ifndef ASPHODEL_SETUP_PARTIAL_UNITS_H
#define ASPHODEL_SETUP_PARTIAL_UNITS_H

#include "base/error.h"
#include "params/params.h"
#include "particles/particle_set.h"

/* Makes the stated units the run's, where the user gives none. */
void partial_units_suggest(Params *params, const PartialUnits *stated);

/* Refuses a run in other units. */
bool partial_units_check(const Params *params, const PartialUnits *stated, Units run, Error *error);

#endif
