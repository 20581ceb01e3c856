/* Keeps a command from writing over what it reads. */
#ifndef ASPHODEL_CLI_OUTPUT_GUARD_H
#define ASPHODEL_CLI_OUTPUT_GUARD_H

#include "base/error.h"

/* NULL where there is none. */
typedef struct {
    const char *particles; /* with every file that belongs to it */
    const char *plain[2];
} CommandInputs;

/* Collective. Refuses an output that is an input under any name, or whose temporary file or XDMF
 * side file is one. */
bool output_guard(MPI_Comm comm, const char *output, bool has_side_file,
                  const CommandInputs *inputs, Error *error);

#endif
