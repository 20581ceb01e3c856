/* A run's output directory. Only the first rank touches it here, and nothing is collective. */
#ifndef ASPHODEL_RUN_DIRECTORY_H
#define ASPHODEL_RUN_DIRECTORY_H

#include "base/error.h"
#include "params/params.h"

/* The caller frees the path. */
char *directory_path(const Params *params, const char *name);

/* Refuses a directory that holds a run, unless that may be overwritten. Changes nothing. */
bool directory_check(const Params *params, bool overwrite, Error *error);

/* Creates the directory, or removes what a run has left there, and nothing else. */
bool directory_prepare(const Params *params, Error *error);

/* Replaces a small file in one step. */
bool directory_write(const Params *params, const char *name, const char *text, Error *error);

#endif
