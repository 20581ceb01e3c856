/* Visits the leaves of some particles, and sums what they do to the sinks. */
#ifndef ASPHODEL_PHYSICS_SINKS_REACTIONS_H
#define ASPHODEL_PHYSICS_SINKS_REACTIONS_H

#include "physics/sinks/sinks.h"
#include "physics/sinks/visits.h"

/* Collective. Returns the REACTIONS sums of all ranks for each slot, in a new block. */
ExactSum *sum_all_reactions(Sinks *sinks, const Coupling *coupling, const Simulation *sim,
                            const IndexList *targets);

#endif
