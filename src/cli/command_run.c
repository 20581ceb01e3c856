#include "cli/command.h"
#include "params/read.h"
#include "run/run.h"

bool command_run(MPI_Comm comm, const Arguments *arguments, Error *error)
{
    Params params;
    RunOptions options = {.overwrite = arguments->overwrite, .dry_run = arguments->dry_run};
    bool ok = arguments_load_params(comm, arguments, &params, error) &&
              run_job(comm, &params, &options, error);
    params_free(&params);
    return ok;
}
