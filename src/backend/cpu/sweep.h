/* Runs a pair loop over a list of targets, wherever their neighbors are.
 *
 * Nothing is prepared in advance. A sweep asks the other ranks for the leaves that its own targets
 * reach, and a leaf is drifted when a search first touches it, so that the cost follows the number
 * of targets. */
#ifndef ASPHODEL_BACKEND_CPU_SWEEP_H
#define ASPHODEL_BACKEND_CPU_SWEEP_H

#include "backend/cpu/neighborhood.h"

/* Collective. Calls `work` from several threads, once for each group of `targets`, which are gas.
 * Of the pass, it takes only what says how to search. The halo stays until the next sweep. */
void sweep_pairs(Neighborhood *neighborhood, const Pass *pass, const IndexList *targets,
                 GroupWork *work, const void *context);

#endif
