/* One job at a time in an output directory. The kernel holds the lock, so it ends with the job,
 * however that ends. Nothing here is collective. */
#ifndef ASPHODEL_JOB_LOCK_H
#define ASPHODEL_JOB_LOCK_H

#include "job/directory.h"

/* Starts as {0}. */
typedef struct {
    char *path; /* NULL unless taken */
    int descriptor;
    int created_directories;
} Lock;

/* Creates the directory if need be. Waits a little for a job that is just dying. */
bool lock_take(Lock *lock, const Params *params, Error *error);

/* Leaves no trace: the directories that it made go too, if they are still empty. */
void lock_release(Lock *lock, const Directory *directory);

#endif
