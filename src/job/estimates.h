/* What a dry run says of the memory and the disk that the real one would take. */
#ifndef ASPHODEL_JOB_ESTIMATES_H
#define ASPHODEL_JOB_ESTIMATES_H

#include "engine/simulation.h"

/* Needs the plan and the counts, but no particles. */
void estimates_log(const Simulation *sim);

#endif
