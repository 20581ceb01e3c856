/* output.kernel_diagnostics: how good the kernel sums are. Measuring changes nothing in a run. */
#ifndef ASPHODEL_PHYSICS_DIAGNOSTICS_MODULE_H
#define ASPHODEL_PHYSICS_DIAGNOSTICS_MODULE_H

#include "physics/diagnostics/summary.h"

bool diagnostics_are_enabled(const Params *params);

/* As of the last simulation_measure of a run that has them enabled. */
const KernelStatistics *diagnostics_statistics(const Simulation *sim);

#endif
