#include "job/checkpoint_files.h"

#include <errno.h>
#include <unistd.h>

#include "base/log.h"
#include "job/directory.h"

const char *const slot_names[SLOT_NONE] = {[SLOT_INCOMING] = "checkpoint_incoming.hdf5",
                                           [SLOT_CURRENT] = "checkpoint.hdf5",
                                           [SLOT_PREVIOUS] = "checkpoint_previous.hdf5"};

char *checkpoints_path(const Directory *directory, Slot slot)
{
    return directory_path(directory, slot_names[slot]);
}

bool checkpoints_discard_newer(const Directory *directory, Slot slot, Error *error)
{
    for (Slot newer = SLOT_INCOMING; newer < MIN(slot, SLOT_NONE); newer++)
        directory_rename(directory, slot_names[newer], "checkpoint_damaged.hdf5", error);
    return error->status == STATUS_OK;
}

bool checkpoints_promote(const Directory *directory, Slot slot, Error *error)
{
    const char *current = slot_names[SLOT_CURRENT];
    return (slot != SLOT_INCOMING ||
            directory_rename(directory, current, slot_names[SLOT_PREVIOUS], error)) &&
           directory_rename(directory, slot_names[slot], current, error);
}

bool checkpoints_add(const Directory *directory, Simulation *sim, const OutputCounts *outputs,
                     const char *given_keys, Error *error)
{
    char *path = checkpoints_path(directory, SLOT_INCOMING);
    if (checkpoint_write(path, sim, outputs, given_keys, error) && comm_rank(sim->comm) == 0)
        checkpoints_promote(directory, SLOT_INCOMING, error);
    free(path);
    return error_agree(sim->comm, error);
}

/* Collective. One that cannot be looked at counts too, so that it is not taken for absent. */
static bool exists(MPI_Comm comm, const char *path)
{
    return comm_any(comm, comm_rank(comm) == 0 && (access(path, F_OK) == 0 || errno != ENOENT));
}

bool checkpoints_find(MPI_Comm comm, const Directory *directory, Checkpoint *checkpoint, Slot *slot,
                      Error *error)
{
    Error damage = {0};
    for (*slot = SLOT_INCOMING; *slot < SLOT_NONE; (*slot)++) {
        char *path = checkpoints_path(directory, *slot);
        bool is_there = exists(comm, path);
        if (is_there && damage.status != STATUS_OK)
            log_warning(comm, "%s; it is damaged, so falling back to the previous checkpoint, %s",
                        damage.message, slot_names[*slot]);
        if (is_there) {
            damage = (Error){0};
            checkpoint_read(comm, path, checkpoint, &damage);
        }
        free(path);
        if (is_there && damage.status == STATUS_OK)
            return true;
        if (checkpoint->format > CHECKPOINT_FORMAT)
            return error_set(error, STATUS_BAD_INPUT, "%s", damage.message);
        checkpoint_free(checkpoint);
    }
    return damage.status == STATUS_OK ||
           error_set(error, STATUS_BAD_INPUT,
                     "%s; it is damaged, and there is no earlier checkpoint. Start a new run from "
                     "the last snapshot, or start again with --overwrite",
                     damage.message);
}
