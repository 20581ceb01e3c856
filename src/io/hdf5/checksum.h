/* Checksums of HDF5 files that do not depend on which rank wrote what.
 *
 * The checksum of an array is the sum, modulo 2^64, of a hash of each value and its place. That of
 * a dataset is kept as an attribute of another group, under the dataset's name. */
#ifndef ASPHODEL_IO_HDF5_CHECKSUM_H
#define ASPHODEL_IO_HDF5_CHECKSUM_H

#include "io/hdf5/dataset.h"

typedef struct {
    const char *datasets, *sums;
} CheckedGroups;

enum { ANY_ROWS = -1 };

/* Collective. Like hdf5_write, for a one-dimensional dataset in `groups`. */
void checksum_write_column(Hdf5File *file, CheckedGroups groups, const char *name, Hdf5Shape shape,
                           const Span *spans, size_t span_count, const void *values);

/* Collective. Seals the attributes that `group` has by now. */
void checksum_write_attributes(Hdf5File *file, const char *group);

/* On this rank alone. */
bool checksum_verify_attributes(const Hdf5File *file, const char *group);

/* Collective. Reads every dataset that has a checksum, in little memory. Each must have `rows`,
 * unless that is ANY_ROWS. */
bool checksum_verify_columns(MPI_Comm comm, const Hdf5File *file, CheckedGroups groups,
                             int64_t rows);

#endif
