#include <inttypes.h>

#include "base/log.h"
#include "cli/info.h"
#include "job/checkpoint.h"

bool info_is_checkpoint(MPI_Comm comm, const char *path)
{
    return comm_any(comm, comm_rank(comm) == 0 && checkpoint_recognizes(path));
}

bool info_print_checkpoint(MPI_Comm comm, const char *path, Error *error)
{
    Checkpoint checkpoint;
    bool sound = checkpoint_read(comm, path, &checkpoint, error);
    if (sound) {
        log_info(comm, "format:      Asphodel checkpoint, format %d, written by %s",
                 checkpoint.format, checkpoint.version);
        log_info(comm, "checksums:   all correct");
        log_info(comm, "time:        %.4g", checkpoint.time);
        log_info(comm, "step:        %" PRId64, checkpoint.history.step);
        log_info(comm, "snapshots:   %" PRId64 " written", checkpoint.outputs.snapshots);
        log_info(comm, "dimension:   %d", checkpoint.box.dimension);
        for (int type = 0; type < PARTICLE_TYPES; type++)
            checkpoint.counts[type] += checkpoint.body_counts[type];
        info_print_counts(comm, checkpoint.counts);
        log_info(comm, "\n%.*s", (int)strlen(checkpoint.parameters) - 1, checkpoint.parameters);
    }
    checkpoint_free(&checkpoint);
    return sound;
}
