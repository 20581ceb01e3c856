/* The steps that orbits need. docs/gravity.md gives the formulas and their reasons. */
#ifndef ASPHODEL_GRAVITY_ORBIT_STEP_H
#define ASPHODEL_GRAVITY_ORBIT_STEP_H

#include "particles/motion.h"

/* A particle and the gravity of all others at its place. Masses are times G. */
typedef struct {
    double mass, plummer_length;
    bool is_gas;
    double pull;  /* the length of the acceleration */
    double depth; /* the sum of m / r */
    double tide;  /* the sum of m / r^3 */
} Surroundings;

/* The two partners of a binary get the same step, whatever their masses. */
double orbit_step_among_particles(const Surroundings *here, double accuracy);

/* A particle in a fixed spherical field. */
typedef struct {
    bool is_gas;
    double distance; /* from the center, or the size of a smooth core if that is more */
    double speed_squared, potential;
    double frequency_squared; /* of a circular orbit */
} Passage;

double orbit_step_in_field(const Passage *here, double accuracy);

/* Limits the next step of an active particle to what a criterion will allow in the middle of that
 * step. It allows `step` now. `last` holds what it allowed at the last update, or 0, and is
 * brought up to date. */
void limit_step_symmetrically(State *state, size_t i, double step, float *last);

#endif
