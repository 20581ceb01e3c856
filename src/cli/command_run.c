#include "cli/command.h"
#include "job/job.h"
#include "params/read.h"

bool command_run(MPI_Comm comm, const Arguments *arguments, Error *error)
{
    if (arguments->restart && arguments->overwrite)
        return error_set(error, STATUS_BAD_INPUT,
                         "--restart continues a run and --overwrite replaces it; give one of them");
    if (arguments->force && !arguments->restart)
        return error_set(error, STATUS_BAD_INPUT,
                         "--force goes with --restart; --overwrite replaces a run");
    Params params;
    JobOptions options = {.restart = arguments->restart,
                          .force = arguments->force,
                          .overwrite = arguments->overwrite,
                          .dry_run = arguments->dry_run};
    bool ok = arguments_load_params(comm, arguments, &params, error) &&
              job_run(comm, &params, &options, error);
    params_free(&params);
    return ok;
}
