/* What the problems with a magnetic field share. B^2 / 2 is a pressure throughout. */
#ifndef ASPHODEL_PROBLEMS_MAGNETIZED_H
#define ASPHODEL_PROBLEMS_MAGNETIZED_H

#include "problems/definition.h"

/* Turns a field from the Gaussian units in which the classic tests are stated. */
#define PER_ROOT_4_PI (M_2_SQRTPI / 4)

typedef struct {
    double density, pressure, velocity[3], field[3];
} MhdState;

/* Gives a particle the velocity, the internal energy and the field of a state. */
void magnetized_shape(const Params *params, MhdState state, ProblemParticle *particle);

/* Of flows that do not vary along the last axes. */
enum { SLAB_CELLS = 8 };

#endif
