/* Where ranks write together, HDF5 answers a failed write by skipping collective calls, and all
 * wait for ever, the failed rank too. The guard ends the job before HDF5 learns of the failure. */
#ifndef ASPHODEL_IO_HDF5_WRITE_GUARD_H
#define ASPHODEL_IO_HDF5_WRITE_GUARD_H

#include "io/hdf5/file.h"

/* From now on, a failed write abandons `file`. With NULL, HDF5 gets to report it. */
void write_guard_set(const Hdf5File *file);

#endif
