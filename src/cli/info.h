/* What a file says of itself, for `asphodel info` and the commands that read files. */
#ifndef ASPHODEL_CLI_INFO_H
#define ASPHODEL_CLI_INFO_H

#include "base/error.h"
#include "particles/particles.h"

void info_print_counts(MPI_Comm comm, const int64_t counts[PARTICLE_TYPES]);

/* Both are collective. The second verifies the whole file. */
bool info_is_checkpoint(MPI_Comm comm, const char *path);
bool info_print_checkpoint(MPI_Comm comm, const char *path, Error *error);

/* On this rank alone. The settings of the run that wrote a snapshot, as YAML for the caller to
 * free; NULL for any other file. */
char *info_recorded_parameters(const char *path);

#endif
