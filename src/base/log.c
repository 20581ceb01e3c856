#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/comm.h"

static void print_line(FILE *stream, const char *prefix, const char *format, va_list arguments)
{
    /* On a terminal the progress line may be standing where this one goes. */
    if (isatty(fileno(stream)))
        fputs("\r\033[K", stream);
    fputs(prefix, stream);
    vfprintf(stream, format, arguments);
    fputc('\n', stream);
    fflush(stream);
}

void log_info(MPI_Comm comm, const char *format, ...)
{
    if (comm_rank(comm) != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line(stdout, "", format, arguments);
    va_end(arguments);
}

void log_warning(MPI_Comm comm, const char *format, ...)
{
    if (comm_rank(comm) != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line(stderr, "asphodel: warning: ", format, arguments);
    va_end(arguments);
}
