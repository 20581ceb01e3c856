#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/anchor.h"
#include "base/comm.h"
#include "base/log.h"

bool error_set(Error *error, Status status, const char *format, ...)
{
    if (error->status != STATUS_OK)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    anchor_reveal(error->message, sizeof error->message);
    error->status = status;
    return false;
}

bool error_agree(MPI_Comm comm, Error *error)
{
    int first = error->status == STATUS_OK ? INT_MAX : comm_rank(comm);
    comm_reduce(comm, &first, 1, MPI_INT, MPI_MIN);
    if (first == INT_MAX)
        return true;
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first, comm);
    return false;
}

bool overwrite_in_place(const char *path, const char *text)
{
    int descriptor = open(path, O_WRONLY | O_CREAT, 0666);
    if (descriptor < 0)
        return false;
    ssize_t length = (ssize_t)strlen(text);
    bool ok = write(descriptor, text, (size_t)length) == length &&
              ftruncate(descriptor, length) == 0 && fsync(descriptor) == 0;
    return close(descriptor) == 0 && ok;
}

/* Like a signal, an abort belongs to the whole process. */
static struct {
    const char *marker, *status;
    atomic_flag begun;
} aborting = {.begun = ATOMIC_FLAG_INIT};

void error_prepare_abort(const char *marker, const char *status)
{
    aborting.marker = marker;
    aborting.status = status;
}

/* Not every launcher ends the other ranks when one exits. MPI_Abort is meant for the main thread,
 * which may be the one that hangs; should it not return from another, the alarm ends this rank. */
_Noreturn static void end_all_ranks(void)
{
    enum { SECONDS_TO_ABORT = 10 };
    int initialized, finalized;
    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    if (initialized && !finalized && comm_size(MPI_COMM_WORLD) > 1) {
        alarm(SECONDS_TO_ABORT);
        MPI_Abort(MPI_COMM_WORLD, STATUS_FAILED);
    }
    _Exit(STATUS_FAILED);
}

/* Returns only in the first thread of the first rank to come. The others must not end the job
 * before that one has printed its message. */
static void yield_to_first_abort(void)
{
    enum { PATIENCE_SECONDS = 10 };
    if (!atomic_flag_test_and_set(&aborting.begun) &&
        (!aborting.marker || open(aborting.marker, O_WRONLY | O_CREAT | O_EXCL, 0666) >= 0 ||
         errno != EEXIST))
        return;
    sleep(PATIENCE_SECONDS);
    end_all_ranks();
}

void error_abort(const char *format, ...)
{
    yield_to_first_abort();
    char message[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log_error(message);
    fflush(NULL);
    if (aborting.status)
        overwrite_in_place(aborting.status, "failed\n");
    end_all_ranks();
}
