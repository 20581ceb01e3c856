/* The lists of plan_saved_rows in a checkpoint: a dataset for each member, and none for an empty
 * list. */
#ifndef ASPHODEL_JOB_CHECKPOINT_ROWS_H
#define ASPHODEL_JOB_CHECKPOINT_ROWS_H

#include "engine/plan.h"
#include "io/hdf5/file.h"

hid_t checkpoint_native_type(FieldType type);

/* Collective. */
void checkpoint_rows_write(Hdf5File *file, const SavedRows *saved);
/* Collective. */
bool checkpoint_rows_verify(MPI_Comm comm, const Hdf5File *file);
/* On this rank alone. */
void checkpoint_rows_load(const Hdf5File *file, const SavedRows *saved);

#endif
