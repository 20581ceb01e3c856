/* The steps that orbits need. docs/gravity.md gives the formulas and their reasons. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_ORBIT_STEP_H
#define ASPHODEL_PHYSICS_GRAVITY_ORBIT_STEP_H

#include "particles/motion.h"

/* A particle in the gravity of all others. */
typedef struct {
    bool is_gas;
    double plummer_length;
    double pull;              /* the length of the acceleration, or orbit_smooth_pull */
    double frequency_squared; /* with its fastest partner; see physics/gravity/partner.h */
} Surroundings;

double orbit_step_among_particles(const Surroundings *here, double accuracy);

/* A stand-in for the `pull` that changes as smoothly as the `depth` of the potential does.
 * `steepness` is the particle's mean of pull / depth^2, or 0 at first, and is brought up to date.
 */
double orbit_smooth_pull(double pull, double depth, float *steepness);

/* A particle in fixed spherical fields. Each rate is that of the field in which it is highest. */
typedef struct {
    bool is_gas;
    double speed_squared;
    double potential;         /* of all these fields, and of self-gravity */
    double frequency_squared; /* of a circular orbit */
    double crossing_squared;  /* of the speed over the distance from a center or its core */
} Passage;

double orbit_step_in_fields(const Passage *here, double accuracy);

/* Limits the next step of an active particle to what a criterion will allow in the middle of that
 * step. It allows `step` now. `last` holds what it allowed at the last update, or 0, and is
 * brought up to date. */
void limit_step_symmetrically(const State *state, size_t i, double step, int criterion,
                              float *last);

#endif
