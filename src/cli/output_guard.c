#include "cli/output_guard.h"

#include "base/comm.h"
#include "base/memory.h"
#include "io/particle_file.h"
#include "io/same_file.h"
#include "io/staged_file.h"
#include "io/xdmf.h"

static void check_path(const char *path, const CommandInputs *inputs, Error *error)
{
    const char *input = NULL;
    for (size_t i = 0; i < COUNT_OF(inputs->plain); i++)
        if (inputs->plain[i] && is_same_file(inputs->plain[i], path))
            input = inputs->plain[i];
    if (inputs->particles && particle_file_is_input(inputs->particles, path))
        input = inputs->particles;
    if (input)
        error_set(error, STATUS_BAD_INPUT,
                  "%s is the input %s, or a part of it, and is never written over; name another "
                  "output",
                  path, input);
}

static void check_staged(const char *path, const CommandInputs *inputs, Error *error)
{
    char *temporary = staged_name(path);
    check_path(path, inputs, error);
    check_path(temporary, inputs, error);
    free(temporary);
}

bool output_guard(MPI_Comm comm, const char *output, bool has_side_file,
                  const CommandInputs *inputs, Error *error)
{
    char *side = xdmf_path(output);
    if (comm_rank(comm) == 0) {
        check_staged(output, inputs, error);
        if (has_side_file)
            check_staged(side, inputs, error);
    }
    free(side);
    return error_agree(comm, error);
}
