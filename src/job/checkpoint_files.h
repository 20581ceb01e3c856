/* The checkpoints of an output directory: the newest, the one before, and one on its way in.
 * A job may die between any two of the operations on them. */
#ifndef ASPHODEL_JOB_CHECKPOINT_FILES_H
#define ASPHODEL_JOB_CHECKPOINT_FILES_H

#include "job/checkpoint.h"

/* From the newest to the oldest. */
typedef enum { SLOT_INCOMING, SLOT_CURRENT, SLOT_PREVIOUS, SLOT_NONE } Slot;

extern const char *const slot_names[SLOT_NONE];

/* Collective. Writes a checkpoint, and keeps the last one as the previous. */
bool checkpoints_add(const Directory *directory, Simulation *sim, const OutputCounts *outputs,
                     const char *given_keys, Error *error);

/* Collective. Reads the newest that is sound, with a warning for each damaged one. If there is no
 * file, `slot` is SLOT_NONE; if all are damaged, that is an error. Changes nothing. */
bool checkpoints_find(MPI_Comm comm, const Directory *directory, Checkpoint *checkpoint, Slot *slot,
                      Error *error);

/* The caller frees the path. */
char *checkpoints_path(const Directory *directory, Slot slot);

/* For the first rank. Puts aside those newer than `slot`, which are damaged. */
bool checkpoints_discard_newer(const Directory *directory, Slot slot, Error *error);
/* For the first rank. Makes the one in `slot` the current. */
bool checkpoints_promote(const Directory *directory, Slot slot, Error *error);

#endif
