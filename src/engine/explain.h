/* Words for the particle that holds a run up. `time` is the user's. */
#ifndef ASPHODEL_ENGINE_EXPLAIN_H
#define ASPHODEL_ENGINE_EXPLAIN_H

#include "engine/kick.h"

/* Where its last step ended, such as "(0.5, 1e+04)", in the user's units. The caller frees it. */
char *place_text(const State *state, size_t i, double time);

/* Collective. Says which active particle needs the shortest step, where it is, and why. The caller
 * frees it. */
char *shortest_step_explain(MPI_Comm comm, const State *state, const Active *active, double time);

void fault_explain(const State *state, const KickResult *news, double time, Error *error);

#endif
