/* Reads particles from a file of any supported format. */
#ifndef ASPHODEL_IO_INITIAL_CONDITIONS_H
#define ASPHODEL_IO_INITIAL_CONDITIONS_H

#include "base/error.h"
#include "particles/particle_set.h"

/* Collective. Reads no particles. */
bool initial_conditions_describe(MPI_Comm comm, const char *path, SetHeader *header,
                                 int64_t counts[PARTICLE_TYPES], Error *error);

/* Collective. Each rank reads its share, in the file's own units. On success there is at least one
 * particle, every value is finite, masses are positive and internal energies are not negative.
 * Missing IDs are numbered from 1, with a warning. Densities are read unchecked, for a liquid.
 * Smoothing lengths are not read: a run solves for them, which makes every code's convention and
 * every bad guess harmless. */
bool initial_conditions_read(MPI_Comm comm, const char *path, ParticleSet *set, Error *error);

#endif
