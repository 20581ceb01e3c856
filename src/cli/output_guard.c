#include "cli/output_guard.h"

#include <unistd.h>

#include "base/comm.h"
#include "base/memory.h"
#include "io/staged_file.h"
#include "io/write/xdmf.h"

static void check_path(const char *path, const InputFiles *inputs, Error *error)
{
    const char *input = input_files_match(inputs, path);
    if (input)
        error_set(error, STATUS_BAD_INPUT,
                  "%s is the input %s, or a part of it, and is never written over; name another "
                  "output",
                  path, input);
}

static void check_staged(const char *path, const InputFiles *inputs, Error *error)
{
    char *temporary = staged_name(path);
    check_path(path, inputs, error);
    check_path(temporary, inputs, error);
    free(temporary);
}

bool output_guard(MPI_Comm comm, const char *output, bool has_side_file, const InputNames *names,
                  Error *error)
{
    char *side = xdmf_path(output);
    if (comm_rank(comm) == 0) {
        InputFiles inputs = input_files_find(names);
        check_staged(output, &inputs, error);
        if (has_side_file)
            check_staged(side, &inputs, error);
        LIST_FREE(&inputs);
    }
    free(side);
    return error_agree(comm, error);
}

bool output_check_absent(const char *path, Error *error)
{
    return access(path, F_OK) != 0 ||
           error_set(error, STATUS_BAD_INPUT, "%s exists; give --overwrite to replace it", path);
}
