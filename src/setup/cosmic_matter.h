/* What the universe of a cosmological run says about its particles. */
#ifndef ASPHODEL_SETUP_COSMIC_MATTER_H
#define ASPHODEL_SETUP_COSMIC_MATTER_H

#include "base/error.h"
#include "particles/particle_set.h"

/* In kelvin, of gas at the mean density before any star has heated it. */
double cosmic_gas_temperature(double a);

/* Collective. For particles in the run's units. With self-gravity in an expanding box, refuses
 * masses that contradict cosmology.omega_matter. */
bool cosmic_matter_check(MPI_Comm comm, const Params *params, const ParticleSet *set, Error *error);

#endif
