/* Keeps a command from writing over what it reads, or over any file unasked. */
#ifndef ASPHODEL_CLI_OUTPUT_GUARD_H
#define ASPHODEL_CLI_OUTPUT_GUARD_H

#include "base/error.h"
#include "io/read/input_files.h"

/* Collective. Refuses an output that is an input under any name, or whose temporary file or XDMF
 * side file is one. */
bool output_guard(MPI_Comm comm, const char *output, bool has_side_file, const InputNames *names,
                  Error *error);

/* On this rank alone. Refuses an output that exists, with the advice to give --overwrite. */
bool output_check_absent(const char *path, Error *error);

#endif
