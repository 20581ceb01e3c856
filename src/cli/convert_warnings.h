/* What `asphodel convert` says about all that its output cannot hold or has to assume. */
#ifndef ASPHODEL_CLI_CONVERT_WARNINGS_H
#define ASPHODEL_CLI_CONVERT_WARNINGS_H

#include "io/read/particle_file.h"

/* The formats that it writes. */
typedef enum {
    TO_ASPHODEL,
    TO_GADGET_HDF5,
    TO_GADGET,
    TO_PHANTOM,
    TO_TEXT,
    TO_CSV,
    TARGET_COUNT
} Target;

/* Of what `header` states, and the output at `path` has no place for. */
void warn_of_losses(MPI_Comm comm, const char *path, const SetHeader *header, Target target);

/* The same for the box, the boundaries and the dimension, in GADGET binary. */
void warn_of_gadget_header(MPI_Comm comm, const char *path, const SetHeader *header);

/* Collective. Reads all of the source, and fails only if it cannot. Values that are not finite are
 * no reason to refuse, because the snapshot of a failed run is there to be looked at. */
bool warn_of_values(MPI_Comm comm, const ParticleFile *source, Error *error);

/* Of a magnetic field whose unit the source leaves open. */
void warn_of_field_unit(MPI_Comm comm, const ParticleFile *source, Target target);

#endif
