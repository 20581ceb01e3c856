/* HDF5 files that all ranks write together, or that each rank reads alone.
 *
 * Failures go to the file's Error, which keeps the first, so a writer makes all its calls and asks
 * only hdf5_commit. Objects are named by their path in the file, such as "Cells/Counts". */
#ifndef ASPHODEL_IO_HDF5_FILE_H
#define ASPHODEL_IO_HDF5_FILE_H

#include <hdf5.h>

#include "base/comm.h"
#include "io/staged_file.h"

typedef struct {
    hid_t id;
    const char *path; /* the caller's */
    Error *error;
    /* For writing: */
    MPI_Comm comm;
    StagedFile staged; /* on the first rank */
    int descriptor;    /* this rank's own, beside MPI's */
    int64_t reserved_bytes;
} Hdf5File;

/* For a program to call before MPI_Init. Turns off parts of Open MPI that can fail a write. */
void hdf5_prepare_mpi(void);

/* Collective. Starts a file under a temporary name. If this succeeds, end with hdf5_commit. */
bool hdf5_create(MPI_Comm comm, const char *path, Hdf5File *file, Error *error);

/* Collective. Closes the file, whose datasets must be closed. If no rank has an error, syncs and
 * renames it; otherwise removes it and gives every rank the same error. Ends the
 * program if HDF5 hangs on a failed write. */
bool hdf5_commit(Hdf5File *file);

/* For a rank whose error has left the others waiting inside HDF5. Removes the file and ends all
 * ranks. */
_Noreturn void hdf5_abandon(const Hdf5File *file);

/* Collective. Claims room on the disk for `bytes` more. False if any rank has an error. */
bool hdf5_reserve(Hdf5File *file, int64_t bytes);

/* Collective. Creates a group, in one that exists, unless it is there already. */
void hdf5_add_group(Hdf5File *file, const char *group);

/* Collective. Gives an object a second name. */
void hdf5_add_link(Hdf5File *file, const char *object, const char *name);

/* Opens a file for reading, on this rank alone. Failures to read count as bad input. */
bool hdf5_open(const char *path, Hdf5File *file, Error *error);
void hdf5_close(Hdf5File *file);

/* Whether `path` can be read and starts like an HDF5 file. */
bool hdf5_recognizes(const char *path);

bool hdf5_has(const Hdf5File *file, const char *object);

/* Call straight after an HDF5 function. If its `result` is negative, sets the file's error to the
 * library's reason and returns false. */
bool hdf5_check(const Hdf5File *file, int64_t result, const char *object);

#endif
