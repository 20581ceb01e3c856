/* A job's hold on its output directory: the lock, and the word in the status file. */
#ifndef ASPHODEL_JOB_CLAIM_H
#define ASPHODEL_JOB_CLAIM_H

#include "job/lock.h"

/* Starts as {0}. */
typedef struct {
    MPI_Comm comm;
    Directory directory;
    Lock lock; /* on the first rank */
    char *abort_marker, *status_path;
    bool has_begun;
} Claim;

/* Collective. Keeps other jobs out, and changes nothing of a run that is there. */
bool claim_take(Claim *claim, MPI_Comm comm, const Params *params, Error *error);

/* Collective. Sets the status to running. From here on, even a rank that runs out of memory leaves
 * it at failed. */
bool claim_begin(Claim *claim, Error *error);

/* Collective. Sets the status, if the run has begun. Keeps an earlier error. */
bool claim_end(Claim *claim, const char *status, Error *error);

/* Also for a claim that was never taken. */
void claim_release(Claim *claim);

#endif
