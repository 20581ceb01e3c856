/* Attributes of HDF5 objects. Writing is collective, with the same values on every rank, and
 * creates `object` as a group if it is absent. `type` is a native type such as H5T_NATIVE_INT. */
#ifndef ASPHODEL_IO_HDF5_ATTRIBUTE_H
#define ASPHODEL_IO_HDF5_ATTRIBUTE_H

#include "io/hdf5/file.h"

/* As a count: one value that is no array. Readers of snapshots differ in which they want. */
enum { HDF5_SCALAR = 0 };

/* On the root of a checkpoint, which tells it from the other files. */
#define CHECKPOINT_ATTRIBUTE "AsphodelCheckpointFormat"

void hdf5_set(Hdf5File *file, const char *object, const char *name, hid_t type, size_t count,
              const void *values);
/* A string of fixed length. */
void hdf5_set_text(Hdf5File *file, const char *object, const char *name, const char *text);

bool hdf5_has_attribute(const Hdf5File *file, const char *object, const char *name);

/* Converts the first `capacity` values and returns how many the attribute has: 0, and no error,
 * if it is absent or not numeric. */
size_t hdf5_get(const Hdf5File *file, const char *object, const char *name, hid_t type,
                size_t capacity, void *values);
/* The first value, or `fallback` if there is none. */
double hdf5_get_real(const Hdf5File *file, const char *object, const char *name, double fallback);
/* A string for the caller to free; NULL if the attribute is absent or no single string. */
char *hdf5_get_text(const Hdf5File *file, const char *object, const char *name);

#endif
