/* Brings the particles of a glass or of a sphere to rest at the density that they should have. */
#ifndef ASPHODEL_SETUP_RELAX_H
#define ASPHODEL_SETUP_RELAX_H

#include "problems/problem.h"

/* Collective. Checks the keys and the profile of a relaxed problem, and refuses those keys for
 * others. `problem` may be NULL. */
bool relax_check(MPI_Comm comm, const Problem *problem, const Params *params, Error *error);

/* Collective. Completes what problem_generate has made, if the problem is a relaxed one. Frees
 * `set` on failure. */
bool relax_problem(MPI_Comm comm, const Problem *problem, const Params *params, ParticleSet *set,
                   Error *error);

#endif
