#include "api/call.h"

#include <stdio.h>

#include "physics/modules.h"

_Static_assert((int)ASPHODEL_OK == STATUS_OK && (int)ASPHODEL_FAILED == STATUS_FAILED &&
                   (int)ASPHODEL_BAD_INPUT == STATUS_BAD_INPUT,
               "the public statuses are the internal ones");

const char *asphodel_version(void)
{
    return ASPHODEL_VERSION;
}

Call call_begin(void)
{
    physics_register();
    return (Call){.callers_locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0))};
}

AsphodelStatus call_end(Call *call, AsphodelError *error)
{
    freelocale(uselocale(call->callers_locale));
    if (error)
        snprintf(error->message, sizeof error->message, "%s", call->error.message);
    return (AsphodelStatus)call->error.status;
}

bool call_check_comm(MPI_Comm comm, Error *error)
{
    int initialized, finalized;
    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    if (!initialized || finalized)
        return error_set(error, STATUS_BAD_INPUT, "MPI is not running; call MPI_Init_thread first");
    return comm != MPI_COMM_NULL ||
           error_set(error, STATUS_BAD_INPUT, "the communicator is MPI_COMM_NULL");
}
