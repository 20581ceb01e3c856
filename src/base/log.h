/* Lines for the user. Only the first rank of `comm` prints, so every rank may call these. */
#ifndef ASPHODEL_BASE_LOG_H
#define ASPHODEL_BASE_LOG_H

#include "base/error.h"

/* Whether standard output reaches a terminal, so that a line can be redrawn. */
bool log_is_on_terminal(void);

PRINTF_LIKE(2) void log_info(MPI_Comm comm, const char *format, ...);
PRINTF_LIKE(2) void log_warning(MPI_Comm comm, const char *format, ...);

/* On whichever rank calls it. Allocates nothing. */
void log_error(const char *message);

#endif
