#include <errno.h>
#include <stdarg.h>

#include "base/comm.h"
#include "base/log.h"
#include "base/memory.h"
#include "params/document.h"
#include "params/read.h"

/* One byte more than is allowed, to tell when there is too much. */
enum { CAPACITY = DOCUMENT_MAX_BYTES + 1 };

static bool read_file(const char *path, char *text, int *length, Error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_set(error, STATUS_BAD_INPUT, "%s: %s", path, strerror(errno));
    *length = (int)fread(text, 1, CAPACITY, file);
    bool ok = !ferror(file) || error_set(error, STATUS_BAD_INPUT, "%s: %s", path, strerror(errno));
    fclose(file);
    return ok;
}

char *params_read_text(MPI_Comm comm, const char *path, size_t *length, Error *error)
{
    char *text = NEW_ARRAY(char, CAPACITY);
    int bytes = 0;
    if (comm_rank(comm) == 0)
        read_file(path, text, &bytes, error);
    if (!error_agree(comm, error)) {
        free(text);
        return NULL;
    }
    MPI_Bcast(&bytes, 1, MPI_INT, 0, comm);
    MPI_Bcast(text, bytes, MPI_CHAR, 0, comm);
    *length = (size_t)bytes;
    return text;
}

bool params_load(MPI_Comm comm, Params *params, const char *path, Error *error)
{
    size_t length;
    char *text = params_read_text(comm, path, &length, error);
    bool ok = text && params_parse(params, text, length, path, error);
    free(text);
    return ok;
}

void params_warn(MPI_Comm comm, const Params *params, const char *key, const char *format, ...)
{
    char cause[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    Error placed = {0};
    params_refuse(params, key, &placed, "%s", cause);
    log_warning(comm, "%s", placed.message);
}
