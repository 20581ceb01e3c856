/* Writes snapshots; docs/snapshots.md describes the layout. */
#ifndef ASPHODEL_IO_WRITE_SNAPSHOT_H
#define ASPHODEL_IO_WRITE_SNAPSHOT_H

#include "base/error.h"
#include "particles/quantity.h"

/* Tells a run's own snapshot from a copy, and from another run's. {0} for any other file. */
typedef struct {
    const char *name;
    uint64_t run;
} PlaceInRun;

typedef struct {
    SetHeader header;
    const Params *params; /* recorded in the file; also selects fields, precision, compression */
    double kernel_gamma;  /* the support radius in units of SWIFT's h */
    PlaceInRun place;
} SnapshotInfo;

/* Collective. Refuses, with `advice`, a path at which a snapshot would replace a file. */
bool snapshot_check_absent(MPI_Comm comm, const char *path, const char *advice, Error *error);

/* Refuses names in output.fields that no snapshot has. `extras` may be NULL, also below. */
bool snapshot_check_params(const Params *params, const Extras *extras, Error *error);

/* The size of a snapshot before compression, given the number of particles of each type. */
double snapshot_bytes(const Params *params, QuantitySet available, const Extras *extras,
                      const int64_t counts[PARTICLE_TYPES]);

/* Collective. Each type's particles go to the file in their global order, without the removed
 * ones. The file appears under `path` only when it is complete and on disk; a failure leaves
 * nothing behind. */
bool snapshot_write(MPI_Comm comm, const char *path, const SnapshotInfo *info,
                    const ParticleView *view, Error *error);

#endif
