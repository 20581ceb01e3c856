/* HDF5 datasets of rows. A list of spans is ascending, and its rows lie end to end in memory. */
#ifndef ASPHODEL_IO_HDF5_DATASET_H
#define ASPHODEL_IO_HDF5_DATASET_H

#include "io/hdf5/file.h"

enum { HDF5_NAME_SIZE = 96 };

typedef struct {
    hid_t type; /* in memory, and in a new file: H5T_NATIVE_DOUBLE or the like */
    int64_t rows;
    int columns;     /* 1 gives a one-dimensional dataset */
    int compression; /* the gzip level, for writing */
} Hdf5Shape;

typedef struct {
    hid_t id; /* negative if it could not be created or opened; then the calls below do nothing */
    const Hdf5File *file;
    Hdf5Shape shape;
    char name[HDF5_NAME_SIZE];
} Hdf5Dataset;

/* Collective. Its group must exist. Fails on every rank if any has an error or the disk is full. */
Hdf5Dataset hdf5_dataset_create(Hdf5File *file, const char *name, Hdf5Shape shape);

/* Collective, also for a rank that has no spans or has an error. */
void hdf5_dataset_write(const Hdf5Dataset *dataset, const Span *spans, size_t span_count,
                        const void *values);

/* Collective. Creates, fills and closes a dataset in one go. */
void hdf5_write(Hdf5File *file, const char *name, Hdf5Shape shape, const Span *spans,
                size_t span_count, const void *values);

/* Opens a numeric dataset of one or two dimensions, to be read as `type`, and finds its shape. */
Hdf5Dataset hdf5_dataset_open(const Hdf5File *file, const char *name, hid_t type);

/* On this rank alone. */
bool hdf5_dataset_read(const Hdf5Dataset *dataset, const Span *spans, size_t span_count,
                       void *values);

/* Collective for a dataset that was created. */
void hdf5_dataset_close(Hdf5Dataset *dataset);

#endif
