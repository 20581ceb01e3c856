#include "base/error.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/comm.h"

bool error_set(Error *error, Status status, const char *format, ...)
{
    if (error->status != STATUS_OK)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    return false;
}

bool error_agree(MPI_Comm comm, Error *error)
{
    int first = error->status == STATUS_OK ? INT_MAX : comm_rank(comm);
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm);
    if (first == INT_MAX)
        return true;
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first, comm);
    return false;
}

void error_abort(const char *format, ...)
{
    char message[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "asphodel: %s\n", message);
    fflush(NULL);
    /* The launcher ends the other ranks when one exits with a failure, as after MPI_Abort, which
     * only the main thread may call. */
    _Exit(STATUS_FAILED);
}
