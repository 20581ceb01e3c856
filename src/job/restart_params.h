/* The settings of a run that goes on: the user's present ones, held against the checkpoint's. */
#ifndef ASPHODEL_JOB_RESTART_PARAMS_H
#define ASPHODEL_JOB_RESTART_PARAMS_H

#include "job/checkpoint.h"
#include "setup/setup.h"

/* The keys that the user has given, each between spaces. Call before anything is suggested to
 * `params`. A checkpoint keeps them, to tell a deleted line from a default that has changed between
 * releases. The caller frees the text. */
char *restart_given_keys(const Params *params);

/* Collective. In place of setup_resolve, and without the initial conditions. Refuses a change to a
 * key that may not change, unless it is forced and the saved particles still make sense. */
bool restart_resolve(MPI_Comm comm, Params *params, const Checkpoint *checkpoint, bool force,
                     Setup *setup, Error *error);

#endif
