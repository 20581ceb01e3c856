/* One job: from the parameters to the last output. */
#ifndef ASPHODEL_JOB_JOB_H
#define ASPHODEL_JOB_JOB_H

#include "base/error.h"
#include "params/params.h"

typedef struct {
    bool restart, force, overwrite, dry_run;
} JobOptions;

/* Collective. Completes `params`. Bad input leaves the output directory as it was. */
bool job_run(MPI_Comm comm, Params *params, const JobOptions *options, Error *error);

#endif
