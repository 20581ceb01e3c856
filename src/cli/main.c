#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/comm.h"
#include "base/log.h"
#include "base/threads.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "io/hdf5/file.h"
#include "job/signals.h"
#include "physics/modules.h"

static bool only_prints(const Request *request)
{
    return request->query || request->wants_help || request->command->print;
}

static bool print(const Request *request, Error *error)
{
    if (request->query)
        request->query->print();
    else if (request->wants_help)
        help_print_command(request->command);
    else if (!request->command->print(&request->arguments, error))
        return false;
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           error_set(error, STATUS_FAILED, "cannot write the output: %s", strerror(errno));
}

__attribute__((section(".preinit_array"),
               used)) static void (*before_the_libraries)(void) = signals_note_inherited;

/* The first file to be opened would take the place of a closed stream, and receive the log. */
static void fill_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

/* An earlier error comes here too: only MPI can tell which rank should print it. */
static void run_with_mpi(const Request *request, Error *error)
{
    bool ok = error->status == STATUS_OK;
    bool catches_signals = ok && request->command->catches_signals;
    fill_closed_streams();
    /* Linking with fast-math, of this program or of a library, flushes small numbers to zero. */
    fesetenv(FE_DFL_ENV);
    if (catches_signals)
        signals_install();
    hdf5_prepare_mpi();
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    if (catches_signals)
        signals_install();
    if (ok) {
        threads_configure(MPI_COMM_WORLD);
        ok = request->command->run(MPI_COMM_WORLD, &request->arguments, error);
    }
    fflush(stdout);
    if (!ok && comm_rank(MPI_COMM_WORLD) == 0)
        log_error(error->message);
    MPI_Finalize();
}

int main(int argc, char **argv)
{
    Error error = {0};
    physics_register();
    Request request;
    bool parsed = request_parse(argc, argv, &request, &error);
    if (!parsed || !only_prints(&request) || !print(&request, &error))
        run_with_mpi(&request, &error);
    request_free(&request);
    return (int)error.status;
}
