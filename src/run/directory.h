/* A run's output directory. Only the first rank touches it here, and nothing is collective. */
#ifndef ASPHODEL_RUN_DIRECTORY_H
#define ASPHODEL_RUN_DIRECTORY_H

#include "base/error.h"
#include "params/params.h"

/* The caller frees the path. */
char *directory_path(const Params *params, const char *name);

bool directory_has(const Params *params, const char *name);

/* Refuses a directory that holds a run, unless that may be overwritten. Changes nothing. */
bool directory_check(const Params *params, bool overwrite, Error *error);

/* Removes what a run has left there but its status, and nothing else. If this is cut short, no
 * checkpoint remains without the files that it counts on. */
bool directory_clear(const Params *params, Error *error);

/* Removes half-written files, what belongs to a run's end, and the snapshots from `first` on. */
bool directory_tidy(const Params *params, int64_t first, Error *error);

/* For these two, a file that is absent is no error. */
bool directory_remove(const Params *params, const char *name, Error *error);
bool directory_rename(const Params *params, const char *from, const char *to, Error *error);

/* Replaces a small file in one step. */
bool directory_write(const Params *params, const char *name, const char *text, Error *error);

/* The text of a file, for the caller to free; empty if it cannot be read. */
char *directory_read(const Params *params, const char *name);

#endif
