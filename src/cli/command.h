/* The subcommands. Each is collective, and on failure leaves the same error on every rank. */
#ifndef ASPHODEL_CLI_COMMAND_H
#define ASPHODEL_CLI_COMMAND_H

#include "base/error.h"
#include "params/params.h"

typedef struct {
    const char *operands[2];  /* NULL where an optional one is absent */
    const char **assignments; /* of --set */
    size_t assignment_count;
    const char *format; /* of --format, or NULL */
    bool restart, overwrite, dry_run, force;
} Arguments;

/* Collective. Initializes `params`, reads the first operand and applies every --set. The caller
 * frees `params`, also after a failure. */
bool arguments_load_params(MPI_Comm comm, const Arguments *arguments, Params *params, Error *error);

bool command_run(MPI_Comm comm, const Arguments *arguments, Error *error);
bool command_kernel(MPI_Comm comm, const Arguments *arguments, Error *error);
bool command_ic(MPI_Comm comm, const Arguments *arguments, Error *error);
bool command_info(MPI_Comm comm, const Arguments *arguments, Error *error);
bool command_convert(MPI_Comm comm, const Arguments *arguments, Error *error);
bool command_power(MPI_Comm comm, const Arguments *arguments, Error *error);
bool command_groups(MPI_Comm comm, const Arguments *arguments, Error *error);

/* Whether `convert` would write something other than HDF5 to a file of this name. */
bool name_implies_other_format(const char *path);

/* Only prints, and needs no MPI. */
bool command_params(const Arguments *arguments, Error *error);

#endif
