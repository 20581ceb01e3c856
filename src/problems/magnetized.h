/* What the problems with a magnetic field share. */
#ifndef ASPHODEL_PROBLEMS_MAGNETIZED_H
#define ASPHODEL_PROBLEMS_MAGNETIZED_H

#include "problems/definition.h"
#include "problems/mhd_state.h"

/* Turns a field from the Gaussian units in which the classic tests are stated. */
#define PER_ROOT_4_PI (M_2_SQRTPI / 4)

/* The thickness of the box, along the axes on which a flow does not depend. */
enum { SLAB_CELLS = 8 };

/* Gives a particle the velocity, the internal energy and the field of a state. */
void magnetized_shape(const Params *params, MhdState state, ProblemParticle *particle);

/* Collective. If the run is scored, prints the L1 errors of the particles between two x. */
void magnetized_score(const Report *report, MhdSolution solution, double from, double to);

/* Collective. If the run is scored, writes exact_solution.csv for x from 0 to `extent`, at this y.
 * A solution that depends on x alone has a y of NAN. */
bool magnetized_write(const Report *report, MhdSolution solution, double extent, double y,
                      Error *error);

#endif
