/* The field that the key mhd.field gives to gas. */
#ifndef ASPHODEL_PHYSICS_MHD_INITIAL_FIELD_H
#define ASPHODEL_PHYSICS_MHD_INITIAL_FIELD_H

#include "base/error.h"
#include "particles/particle_set.h"

bool initial_field_is_given(const Params *params);

/* Once the units are settled. Refuses what cannot be read. */
bool initial_field_check(const Params *params, Error *error);

/* Collective. Gives the gas of `set`, which is in the run's units, that field in place of any
 * other. Refuses a particle for which a formula has no value. */
bool initial_field_apply(MPI_Comm comm, const Params *params, ParticleSet *set, Error *error);

#endif
