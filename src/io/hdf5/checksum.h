/* Checksums of HDF5 files that do not depend on which rank wrote what.
 *
 * The checksum of an array is the sum, modulo 2^64, of a hash of each value and its place. That of
 * a dataset is kept as an attribute of the group "Checksums", under the dataset's name. */
#ifndef ASPHODEL_IO_HDF5_CHECKSUM_H
#define ASPHODEL_IO_HDF5_CHECKSUM_H

#include "io/hdf5/dataset.h"

/* Collective. Like hdf5_write, for the one-dimensional dataset "Particles/<name>". */
void checksum_write_column(Hdf5File *file, const char *name, Hdf5Shape shape, const Span *spans,
                           size_t span_count, const void *values);

/* Collective. Seals the attributes that `group` has by now. */
void checksum_write_attributes(Hdf5File *file, const char *group);

/* On this rank alone. */
bool checksum_verify_attributes(const Hdf5File *file, const char *group);

/* Collective. Reads every dataset that has a checksum, in little memory. Each must have `rows`. */
bool checksum_verify_columns(MPI_Comm comm, const Hdf5File *file, int64_t rows);

#endif
