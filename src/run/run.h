/* One job: from the parameters to the last output. */
#ifndef ASPHODEL_RUN_RUN_H
#define ASPHODEL_RUN_RUN_H

#include "base/error.h"
#include "params/params.h"

typedef struct {
    bool restart, force, overwrite, dry_run;
} RunOptions;

/* Collective. Completes `params`. Bad input leaves the output directory as it was. */
bool run_job(MPI_Comm comm, Params *params, const RunOptions *options, Error *error);

#endif
