/* Errors travel up as values and are printed once, by whoever called the library. */
#ifndef ASPHODEL_BASE_ERROR_H
#define ASPHODEL_BASE_ERROR_H

#include <mpi.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Also the exit status of the program. */
typedef enum { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_BAD_INPUT = 2 } Status;

enum { ERROR_MESSAGE_SIZE = 2048 };

/* Starts as {0}. The message says where, what and what to do, without the program's name. */
typedef struct {
    Status status;
    char message[ERROR_MESSAGE_SIZE];
} Error;

/* Keeps the first error only. Returns false, so that `return error_set(...)` reports failure. */
PRINTF_LIKE(3) bool error_set(Error *error, Status status, const char *format, ...);

/* Collective. Gives every rank the error of the lowest rank that has one; true if none has. */
bool error_agree(MPI_Comm comm, Error *error);

/* For a failure that one rank cannot hand to the others: prints it and ends all ranks. */
PRINTF_LIKE(1) _Noreturn void error_abort(const char *format, ...);

/* Lets error_abort say its message once, however many ranks fail: only the rank that creates the
 * file `marker` prints, and it writes "failed" into the file `status`. Either may be NULL. The
 * texts must last until the next call. */
void error_prepare_abort(const char *marker, const char *status);

/* Writes a short text over a file's own. That needs no memory, nor room on the disk. */
bool overwrite_in_place(const char *path, const char *text);

#endif
