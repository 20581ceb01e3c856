/* Fixed fields that act on all particles. In a periodic box a particle feels the nearest image of a
 * field's center, and a uniform field has no potential along a periodic axis. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_EXTERNAL_H
#define ASPHODEL_PHYSICS_GRAVITY_EXTERNAL_H

#include "particles/motion.h"

/* Refuses a key that its field would ignore. */
bool external_check_params(const Params *params, Error *error);

/* Whether any of them depends on G. */
bool external_has_mass(const Params *params);

/* Adds to next_acceleration of the `active` particles, and limits their steps. `time` is the
 * user's. Self-gravity comes first, as the steps depend on its potential. */
void external_accelerate(State *state, const Params *params, const IndexList *active, double time);

/* Of all fields together, in the user's units and coordinates. */
double external_potential(const Params *params, const Box *box, const double position[3]);

#endif
