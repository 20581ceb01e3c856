/* Where the magnetic field of a run comes from, and the way from its source's unit to the run's. */
#ifndef ASPHODEL_SETUP_MAGNETIC_FIELD_H
#define ASPHODEL_SETUP_MAGNETIC_FIELD_H

#include "base/error.h"
#include "particles/particle_set.h"

/* Collective. For the file of a new run, once the units are settled. Suggests mhd.enabled and the
 * field's unit as the file states them. */
void setup_follow_field(MPI_Comm comm, Params *params, const SetHeader *source);

/* Collective. Takes the field out of `inputs` unless it is to be read from `path`, whose header is
 * `source`. Refuses a run that needs one and would get none. Gas that `joins` a run keeps its own
 * field in spite of mhd.field. */
bool setup_choose_field(MPI_Comm comm, const Params *params, const char *path,
                        const SetHeader *source, bool joins, Extras *inputs, Error *error);

/* Collective. Brings the field that was read, if any, from the unit of `source` into the run's. */
bool setup_convert_field(MPI_Comm comm, const Params *params, const char *path,
                         const SetHeader *source, ParticleSet *set, Error *error);

/* Collective. For a set in the run's units: gives mhd.field to it if it has no field, or if
 * `replaces`. Refuses values that no run can start from. */
bool setup_complete_field(MPI_Comm comm, const Params *params, bool replaces, ParticleSet *set,
                          Error *error);

/* Collective. Refuses gas whose Alfven speed, at that rough density, is beyond what a run can hold
 * beside the `speed` of everything else. */
bool setup_check_field_strength(MPI_Comm comm, const Params *params, const ParticleSet *set,
                                double density, double speed, Error *error);

#endif
