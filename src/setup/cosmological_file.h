/* How a file starts a cosmological run: its universe, its scale factor and its conventions. */
#ifndef ASPHODEL_SETUP_COSMOLOGICAL_FILE_H
#define ASPHODEL_SETUP_COSMOLOGICAL_FILE_H

#include "base/error.h"
#include "particles/particle_set.h"

/* Collective. For a file's header, before the units are resolved. Decides whether the run expands.
 * If so, it suggests the cosmology and GADGET's units, and refuses what is missing or in doubt. */
bool setup_follow_cosmology(MPI_Comm comm, Params *params, const SetHeader *source, Error *error);

/* The header of a file as a cosmological run takes it: with h inside its units, and with the powers
 * of the scale factor that its values have. Any other run takes it as it is. */
SetHeader setup_comoving_source(const Params *params, SetHeader source);

/* Brings the values of a set with such a header to the powers that the run has. */
void setup_apply_scale_factor(const Params *params, ParticleSet *set);

#endif
