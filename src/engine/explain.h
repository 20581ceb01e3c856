/* Words for the particle that holds a run up. */
#ifndef ASPHODEL_ENGINE_EXPLAIN_H
#define ASPHODEL_ENGINE_EXPLAIN_H

#include "engine/simulation.h"

/* Where its last step ended, such as "(0.5, 1e+04)", in the user's units. The caller frees it. */
char *place_text(const Simulation *sim, size_t i);

/* Collective. Says which active particle needs the shortest step, where it is, and why. The caller
 * frees it. */
char *shortest_step_explain(const Simulation *sim);

/* Sets an error that says when and where a particle has failed, and the `cause`, which it frees. */
void fault_blame(const Simulation *sim, size_t i, char *cause, Error *error);

/* Collective. Sets the error for the fault in the step's report. */
void fault_explain(Simulation *sim, Error *error);

#endif
