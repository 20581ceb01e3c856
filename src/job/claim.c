#include "job/claim.h"

#include "base/comm.h"
#include "base/memory.h"
#include "io/staged_file.h"
#include "job/directory.h"

static const char abort_marker[] = ".aborted";

bool claim_take(Claim *claim, MPI_Comm comm, const Params *params, Error *error)
{
    *claim = (Claim){.comm = comm};
    Directory *directory = &claim->directory;
    bool is_first = comm_rank(comm) == 0;
    if (is_first)
        lock_take(&claim->lock, params, error);
    if (!error_agree(comm, error) || !directory_open(comm, params, directory, error))
        return false;
    claim->abort_marker = directory_path(directory, abort_marker);
    claim->status_path = directory_path(directory, "status");
    if (is_first)
        directory_remove(directory, abort_marker, error);
    if (!error_agree(comm, error))
        return false;
    /* An earlier run's status stays true for as long as its files are untouched. */
    bool has_status = comm_any(comm, is_first && directory_has(directory, "status"));
    error_prepare_abort(claim->abort_marker, has_status ? NULL : claim->status_path);
    return true;
}

/* In place, so that it works on a full disk. */
static bool set_status(const Claim *claim, const char *status, Error *error)
{
    char *line = memory_format("%s\n", status);
    bool ok =
        overwrite_in_place(claim->status_path, line) || write_failed(claim->status_path, error);
    free(line);
    return ok;
}

bool claim_begin(Claim *claim, Error *error)
{
    if (comm_rank(claim->comm) == 0)
        set_status(claim, "running", error);
    claim->has_begun = true;
    error_prepare_abort(claim->abort_marker, claim->status_path);
    return error_agree(claim->comm, error);
}

bool claim_end(Claim *claim, const char *status, Error *error)
{
    if (claim->has_begun && comm_rank(claim->comm) == 0)
        set_status(claim, status, error);
    return error_agree(claim->comm, error);
}

void claim_release(Claim *claim)
{
    error_prepare_abort(NULL, NULL);
    lock_release(&claim->lock, &claim->directory);
    directory_close(&claim->directory);
    free(claim->abort_marker);
    free(claim->status_path);
    *claim = (Claim){0};
}
