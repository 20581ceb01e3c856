/* Reads particles from a file of any supported format. */
#ifndef ASPHODEL_IO_READ_INITIAL_CONDITIONS_H
#define ASPHODEL_IO_READ_INITIAL_CONDITIONS_H

#include "base/error.h"
#include "particles/particle_set.h"

/* Collective. Reads no particles. `needs_energy` is whether the pressure will depend on it. The
 * caller frees `catalog`, which may be NULL, and is empty after a failure. */
bool initial_conditions_describe(MPI_Comm comm, const char *path, bool needs_energy,
                                 SetHeader *header, int64_t counts[PARTICLE_TYPES],
                                 Catalog *catalog, Error *error);

/* Collective. Each rank reads its share, in the file's own units. On success there is at least one
 * particle, every value is finite, masses are positive and internal energies are not negative.
 * Those stay 0 unless `needs_energy`. Missing IDs are made up, with a warning. Densities are read
 * unchecked, for a liquid. Smoothing lengths are not read: a run solves for them, which makes every
 * code's convention and every bad guess harmless.
 *
 * All gas must have the extras `wanted` (or NULL), in any letter case; the other types get 0. Their
 * names must outlive the set. */
bool initial_conditions_read(MPI_Comm comm, const char *path, bool needs_energy,
                             const Extras *wanted, ParticleSet *set, Error *error);

/* Collective. The same without energies and extras, and without a word on what is left unread. */
bool initial_conditions_read_matter(MPI_Comm comm, const char *path, ParticleSet *set,
                                    Error *error);

/* Collective. Refuses values that no run can start from. The message begins with `path`. */
bool initial_conditions_check(MPI_Comm comm, const char *path, const ParticleSet *set,
                              Error *error);

#endif
