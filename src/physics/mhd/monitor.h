/* What a run says about its field: the divergence error, and the field's strength at the start. */
#ifndef ASPHODEL_PHYSICS_MHD_MONITOR_H
#define ASPHODEL_PHYSICS_MHD_MONITOR_H

#include "engine/plan.h"
#include "physics/mhd/gas_field.h"

void monitor_plan(Plan *plan, const MagnetizedGas *of);

#endif
