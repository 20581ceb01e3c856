/* A run's output directory, followed by its descriptor, so that a job stays with its own files if
 * the directory is renamed. Only the first rank changes anything here. */
#ifndef ASPHODEL_JOB_DIRECTORY_H
#define ASPHODEL_JOB_DIRECTORY_H

#include "base/error.h"
#include "params/params.h"

/* Starts as {0}. */
typedef struct {
    const char *name; /* as the user gave it, for the log */
    char *anchor;     /* what paths begin with */
    int descriptor;
    char *earlier; /* the subdirectory for what this job has put aside, or NULL */
} Directory;

/* Collective, unlike all that follows. A directory that does not exist counts as empty. */
bool directory_open(MPI_Comm comm, const Params *params, Directory *directory, Error *error);
void directory_close(Directory *directory);

/* Holds only on this rank. The caller frees it. */
char *directory_path(const Directory *directory, const char *name);

bool directory_has(const Directory *directory, const char *name);

/* For these, a file that is absent is no error. */
bool directory_remove(const Directory *directory, const char *name, Error *error);
bool directory_rename(const Directory *directory, const char *from, const char *to, Error *error);
/* Moves a file into a subdirectory earlier_N that is new with this job. */
bool directory_put_aside(Directory *directory, const char *name, Error *error);
/* The same with a copy of a text file. */
bool directory_copy_aside(Directory *directory, const char *name, Error *error);

/* Replaces a small file in one step. */
bool directory_write(const Directory *directory, const char *name, const char *text, Error *error);

/* The text of a file, for the caller to free; empty if it cannot be read. */
char *directory_read(const Directory *directory, const char *name);

#endif
