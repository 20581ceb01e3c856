/* Reads particles from a file of any supported format. */
#ifndef ASPHODEL_IO_INITIAL_CONDITIONS_H
#define ASPHODEL_IO_INITIAL_CONDITIONS_H

#include "base/error.h"
#include "particles/particle_set.h"

/* Collective. Reads no particles. `needs_energy` is whether the pressure will depend on it. */
bool initial_conditions_describe(MPI_Comm comm, const char *path, bool needs_energy,
                                 SetHeader *header, int64_t counts[PARTICLE_TYPES], Error *error);

/* Collective. Each rank reads its share, in the file's own units. On success there is at least one
 * particle, every value is finite, masses are positive and internal energies are not negative.
 * Those stay 0 unless `needs_energy`. Missing IDs are made up, with a warning. Densities are read
 * unchecked, for a liquid. Smoothing lengths are not read: a run solves for them, which makes every
 * code's convention and every bad guess harmless. */
bool initial_conditions_read(MPI_Comm comm, const char *path, bool needs_energy, ParticleSet *set,
                             Error *error);

#endif
